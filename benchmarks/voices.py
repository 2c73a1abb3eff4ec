"""Tones in voices from 70 to 400 Hz, with and without a known range, and contours that are no tone.

Praat, and not the tutor's own resynthesis, moves the dev voices' pitch and formants.
"""

from collections import defaultdict

import numpy as np

from testbed.dev import as_take, limit, percent, print_table, sample
from testbed.edits import VOICES, in_voice, with_contour
from tutor import analyze
from tutor.acoustics.sound import RATE
from tutor.scoring.settings import Speaker

NO_TONES = {"rise and fall": [-4, 0, 4, 0, -4], "wobble": [3, -3, 3, -3, 3, -3]}


def main() -> None:
    takes = [(clip.row, as_take(clip.load())) for clip in sample("syllables", limit(__doc__, 300))]
    first = [analyze(take, RATE, row["pinyin"]).syllables for row, take in takes]
    pitches = defaultdict(list)
    for (row, _), results in zip(takes, first, strict=True):
        pitches[row["speaker"]] += [np.log(s.tone.f0_hz) for s in results if s.tone.f0_hz]
    middles = {speaker: float(np.exp(np.mean(logs))) for speaker, logs in pitches.items()}

    rows = []
    for name, voice in {"as recorded": None, **VOICES}.items():
        outcomes = defaultdict(list)
        for row, take in takes:
            own_hz = middles[row["speaker"]]
            sound = in_voice(take, own_hz, *voice) if voice else take
            for speaker in (Speaker(), Speaker(voice[0] if voice else own_hz)):
                tones = [s.tone for s in analyze(sound, RATE, row["pinyin"], speaker=speaker).syllables]
                outcomes[bool(speaker.mid_f0_hz), "passed"].append(any(t.ok for t in tones))
                outcomes[bool(speaker.mid_f0_hz), "named"].append(any(t.heard == t.expected for t in tones))
        rows.append([name, *map(percent, outcomes.values())])
    print_table(["Voice", "Tone passed", "Tone named", "Passed, range known", "Named, range known"], rows)

    rows = []
    for name, semitones in NO_TONES.items():
        praised = []
        for (row, take), results in zip(takes, first, strict=True):
            if results and row["pinyin"][-1] == "1" and results[0].end_s - results[0].final.start_s > 0.3:
                line = middles[row["speaker"]] * 2 ** (np.array(semitones) / 12)
                sound = with_contour(take, results[0].final.start_s, results[0].end_s - 0.04, line)
                praised.append(any(analyze(sound, RATE, row["pinyin"][:-1] + tone).ok for tone in "1234"))
        rows.append([name, percent([not each for each in praised]), len(praised)])
    print_table(["Contour", "Passes as no tone at all", "Clips"], rows)


if __name__ == "__main__":
    main()
