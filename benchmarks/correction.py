""" "Me, corrected" on dev clips that are given a wrong tone, or the wrong aspiration, as their prompt."""

import random
import time

import numpy as np
import parselmouth

from testbed.dev import as_take, limit, percent, print_table, sample, twin_of
from tutor import analyze
from tutor.acoustics.sound import RATE, Floats
from tutor.mandarin.syllables import SYLLABLES, TWINS
from tutor.scoring.assessment import SyllableResult, Tone
from tutor.scoring.correction import correct, target_f0_hz

AGREES_SEMITONES = 1.5


def from_target(sound: Floats, result: SyllableResult, original: Tone) -> float:
    """The median distance in semitones between Praat's pitch of the corrected final and the target contour."""
    pitch = parselmouth.Sound(sound.astype(float), RATE).to_pitch_ac(0.01, 55, pitch_ceiling=600)
    hz = pitch.selected_array["frequency"][(pitch.xs() > result.final.start_s) & (pitch.xs() < result.end_s)]
    if np.count_nonzero(hz) < 5:
        return np.inf
    hz = np.trim_zeros(hz)
    return float(np.median(np.abs(12 * np.log2(hz[hz > 0] / target_f0_hz(original, len(hz))[hz > 0]))))


def main() -> None:
    rng, count, rows = random.Random(0), limit(__doc__, 300), []
    wrong_tones = [
        (clip, clip.row["pinyin"][:-1] + rng.choice([t for t in "1234" if t != clip.row["pinyin"][-1]]))
        for clip in sample("syllables", count)
    ]
    twins = [(clip, twin_of(clip.row["pinyin"])) for clip in sample("syllables", count, TWINS)]
    for part, trials in (("tone", wrong_tones), ("initial", [t for t in twins if t[1][:-1] in SYLLABLES])):
        whole, mended, agrees, seconds = [], [], [], []
        for clip, say in trials:
            take = as_take(clip.load())
            before, started = analyze(take, RATE, say), time.perf_counter()
            sound = correct(take, RATE, before)
            seconds.append(time.perf_counter() - started)
            after = analyze(sound, RATE, say)
            whole.append(after.ok)
            mended.append(any(getattr(result, part).ok for result in after.syllables))
            if part == "tone" and after.syllables and before.syllables and before.syllables[0].tone.f0_hz:
                agrees.append(
                    from_target(sound, after.syllables[0], before.syllables[0].tone) < AGREES_SEMITONES
                )
        name = "Wrong tone" if part == "tone" else "Wrong aspiration"
        rows.append([name, len(trials), *map(percent, (whole, mended, agrees)), f"{1000 * max(seconds):.0f}"])
    header = [
        "Prompt",
        "Clips",
        "Take passes",
        "That part passes",
        "Praat within 1.5 semitones",
        "Slowest (ms)",
    ]
    print_table(header, rows)


if __name__ == "__main__":
    main()
