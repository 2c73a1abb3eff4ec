import numpy as np
import pytest

from training.data.corpus import clips
from training.data.vot_marks import mark_word
from tutor.acoustics.pitch import track_pitch


@pytest.fixture
def few_utterances(shared):
    """Four real syllables, labelled by rule, stand in for every folder of the corpus."""
    from training.data.utterances import Label, Utterance  # It needs the training requirements.

    found = []
    for clip in clips(shared / "corpus", "train", "syllables"):
        if clip.row["path"] in [f"ndla/{name}.opus" for name in ("pa1", "ba2", "ta4", "da1")]:
            samples, pinyin = np.pad(clip.load(), 1600), clip.row["pinyin"]
            f0_hz = track_pitch(samples).clear_f0_hz()
            marks = mark_word(samples + np.random.default_rng(0).normal(0, 1e-4, len(samples)), f0_hz)
            end = int(np.flatnonzero(np.abs(samples) > 0.05 * samples.max())[-1])
            first = Label(marks.burst - 320, marks.voicing, end, pinyin[0], "a", (int(pinyin[-1]),), marks)
            labels = first, first.moved((len(f0_hz) * 160).__add__)
            twice = np.tile(np.pad(samples, (0, len(f0_hz) * 160 - len(samples))), 2)
            found += [
                Utterance(f, "ndla", samples, f0_hz, labels[:1], 160)
                for f in ("syllables", "vot", "foreign", "erhua", "other")
            ]
            found += [
                Utterance(f, "ndla", twice, np.tile(f0_hz, 2), labels, 160) for f in ("words", "sentences")
            ]
    return found
