"""The GMM-HMM, trained by Kaldi on a made-up language whose sounds have known edges."""

from dataclasses import replace

import numpy as np
import pytest
import soundfile
from hypothesis import given, settings
from hypothesis import strategies as st

from training.data import hmm
from training.data.hmm import kaldi, recipe
from training.data.hmm.features import PAD_FRAMES
from training.data.hmm.gop import goodness
from tutor.acoustics.filters import band_pass
from tutor.mandarin.syllables import SYLLABLES

BANDS_HZ = {"s": (5000, 7500), "sh": (2200, 3500), "a": (600, 1300), "u": (150, 450), "ai": (1400, 2000)}
BASES = ("sa", "su", "sha", "shu", "sai", "shai")

needs_kaldi = pytest.mark.skipif(not kaldi.installed(), reason="needs Kaldi's programs on PATH")


def write_corpus(corpus):
    """Each phone is a band of noise. Half the clips start right at the consonant. Returns the true phones."""
    rng, truth = np.random.default_rng(0), {}
    for folder, length in (("syllables", 1), ("words", 2), ("sentences", 4), ("erhua", 2)):
        (corpus / folder).mkdir(parents=True)
        rows = ["path\tsplit\tspeaker\tpinyin"]
        for number in range(30):
            bases, frame = rng.choice(BASES, length), 12 * (number % 2)
            sounds, phones = [np.zeros(160 * frame)], []
            for phone in (phone for base in bases for phone in SYLLABLES[base]):
                frames = int(rng.integers(10, 22))
                noise = band_pass(rng.standard_normal(160 * frames), *BANDS_HZ[phone])
                sounds.append(noise / noise.std() / 10)
                phones.append((phone, frame, frame := frame + frames))
            soundfile.write(corpus / folder / f"{number}.wav", np.concatenate(sounds), 16000)
            pinyin = "1 ".join(bases) + ("r1" if folder == "erhua" else "1")
            rows.append(f"{number}.wav\t{'dev' if number < 3 else 'train'}\tone\t{pinyin}")
            truth[f"{folder}/{number}.wav"] = phones
        (corpus / folder / "manifest.tsv").write_text("\n".join(rows))
    return truth


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("with a space")
    truth = write_corpus(folder / "corpus")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(recipe, "FLAT", replace(recipe.FLAT, passes=10, gaussians=(260, 300)))
        patch.setattr(recipe, "FULL", replace(recipe.FULL, passes=5, gaussians=(300, 400)))
        hmm.align_corpus(folder / "corpus", folder / "work")
    return folder / "corpus", folder / "work", truth


@needs_kaldi
@pytest.mark.parametrize(("split", "count"), [("train", 81), ("dev", 9), ("erhua", 27)])
def test_the_phones_are_found_where_they_are(trained, split, count):
    _, work, truth = trained
    found = hmm.read_alignments(work / hmm.ALIGNMENTS[split])
    assert len(found) == count
    pairs = [pair for key, phones in found.items() for pair in zip(phones, truth[key], strict=True)]
    assert all(phone[0] == true[0] for phone, true in pairs)
    errors = np.abs([np.subtract(phone[1:], true[1:]) for phone, true in pairs])
    assert (errors <= 3).mean() > 0.9


@needs_kaldi
def test_a_boundary_of_one_frame_lies_between_any_two_phones(trained):
    corpus, work, _ = trained
    aligned = recipe.align(hmm.utterances(corpus, work, "dev"), work / "hmm" / "boundaries").segments(
        "full.mdl"
    )
    assert len(aligned) == 9
    for segments in aligned.values():
        assert {(s.unit, s.end - s.start) for s in segments[1::2]} == {("|", 1)}


@needs_kaldi
def test_gop_singles_out_the_wrong_sound(trained):
    corpus, work, _ = trained
    true = hmm.utterances(corpus, work, "dev")[-1]
    first, *rest = true.clip.row["pinyin"].split()
    first = first.replace("sh", "s") if first.startswith("sh") else first.replace("s", "sh")
    false = replace(true, clip=replace(true.clip, row={"pinyin": " ".join([first, *rest])}))
    right, wrong = (goodness([each], work / "hmm" / "boundaries")[true.name] for each in (true, false))
    assert wrong[0].initial < right[0].initial - 5
    assert wrong[2] == right[2]


@needs_kaldi
def test_a_stopped_run_goes_on_without_training_again(trained):
    corpus, work, _ = trained
    model, path = work / "hmm" / "boundaries" / "full.mdl", work / "alignments.tsv"
    before = path.read_text(), model.stat().st_mtime_ns
    path.unlink()
    assert (hmm.align_corpus(corpus, work).read_text(), model.stat().st_mtime_ns) == before


@settings(max_examples=100, derandomize=True)
@given(st.lists(st.integers(3, 12), min_size=4, max_size=4))
def test_phones_in_the_padding_are_brought_inside_the_clip(lengths):
    lengths = [lengths[0], 1, lengths[1], 1, lengths[2], 1, lengths[3] + 6]
    ends = np.cumsum(lengths).tolist()
    units = ("sil", "|", "b", "|", "a", "|", "sil")
    segments = [recipe.Segment(*each) for each in zip(units, [0, *ends], ends, strict=False)]
    initial, final = hmm.clip_phones(segments, ends[-1])
    assert 0 <= initial[1] < initial[2] <= final[1] < final[2] <= ends[-1] - 2 * PAD_FRAMES
