"""These need `training/requirements.txt`, which the app's own environment lacks."""

import numpy as np
import pytest

torch = pytest.importorskip("torch")

from training import network as training  # noqa: E402
from training.corpus import clips  # noqa: E402
from training.export import INPUTS, export  # noqa: E402
from training.model import Network  # noqa: E402
from training.utterances import Label, Utterance  # noqa: E402
from training.vot_marks import mark_word  # noqa: E402
from tutor.acoustics.pitch import track_pitch  # noqa: E402
from tutor.scoring.network import session  # noqa: E402


def test_the_exported_network_agrees_with_pytorch_at_several_lengths(tmp_path):
    torch.manual_seed(0)
    network = Network()
    export(network, tmp_path / "network.onnx")
    exported = type(session())(tmp_path / "network.onnx")
    for frames in (8, 40, 102, 660):
        inputs = (
            torch.randn(1, 5 * frames, 64) * 10 - 30,
            torch.rand(1, frames, 2),
            torch.tensor([[2.0, 1.0]]),
        )
        outputs = exported.run(
            None, {name: value.numpy() for name, value in zip(INPUTS, inputs, strict=True)}
        )
        for got, wanted in zip(outputs, network(*inputs), strict=True):
            np.testing.assert_allclose(got, wanted.detach(), atol=5e-3)


@pytest.fixture
def few_clips(shared, monkeypatch):
    """Four real syllables, labelled by rule, stand in for every folder of the corpus."""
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
                Utterance(f, "ndla", samples, f0_hz, labels[:1], 160) for f in ("syllables", "vot", "foreign")
            ]
            found += [
                Utterance(f, "ndla", twice, np.tile(f0_hz, 2), labels, 160) for f in ("words", "sentences")
            ]
    monkeypatch.setattr(training, "load_utterances", lambda *_: found)
    return shared / "corpus"


def test_training_is_seeded_and_goes_on_from_its_checkpoint(few_clips, tmp_path):
    def trained(name, steps):
        (tmp_path / name).mkdir(exist_ok=True)
        return training.train_network(few_clips, tmp_path / name, training.Recipe(steps, batch=4, reuse=1))

    first, again = trained("first", 2), trained("again", 2)
    torch.testing.assert_close(first.state_dict(), again.state_dict())

    checkpoint = tmp_path / "first" / "checkpoint.pt"
    torch.save(
        torch.load(checkpoint) | {"step": 100, "progress": 0.9}, checkpoint
    )  # As if it had been stopped.
    (tmp_path / "first" / "network.pt").unlink()
    further = trained("first", 102)
    assert torch.load(checkpoint)["step"] == 102
    assert 0 < (further.heads.weight - first.heads.weight).abs().max() < 0.01
