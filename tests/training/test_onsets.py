"""These need `training/requirements.txt`, which the app's own environment lacks."""

import numpy as np
import pytest

torch = pytest.importorskip("torch")

from training import onsets, targets  # noqa: E402
from training.edits.surroundings import Surroundings  # noqa: E402
from training.models.export import export_onsets  # noqa: E402
from training.models.onsets.examples import OnsetExamples  # noqa: E402
from training.models.onsets.model import Onsets  # noqa: E402
from tutor.scoring.evidence.features import BURST, VOICING  # noqa: E402
from tutor.scoring.evidence.network import session  # noqa: E402
from tutor.scoring.evidence.onsets import FILE, UNIT_FRAMES  # noqa: E402


def test_the_export_agrees_with_pytorch_at_several_lengths(tmp_path):
    torch.manual_seed(0)
    network = Onsets()
    torch.nn.init.normal_(network.fine[-1].weight, std=0.1)
    export_onsets(network, tmp_path / FILE)
    exported = type(session(FILE))(tmp_path / FILE)
    for units in (1, 7, 24):
        samples = torch.randn(1, units * UNIT_FRAMES * 160) / 10
        (got,) = exported.run(None, {"samples": samples.numpy()})
        np.testing.assert_allclose(got, network(samples).detach(), atol=0.02)


def test_examples_are_labelled_where_the_shipped_network_hears_the_onsets(shared, few_utterances):
    examples = OnsetExamples(few_utterances, Surroundings.load(shared / "corpus", "train"), 0)
    off_steps = []
    for example in map(examples.__getitem__, range(80)):
        events = example["events"] * (example["events"] != targets.UNKNOWN)
        heard = session(FILE).run(None, {"samples": example["samples"].astype(np.float32)[None]})[0][0]
        if events[:, VOICING].any():
            off_steps.append((heard.argmax(0) - events.argmax(0))[[BURST, VOICING]])
    assert len(off_steps) > 40
    assert np.mean(np.abs(off_steps) <= 3) > 0.8


def test_training_is_seeded_goes_on_from_its_checkpoint_and_learns(
    shared, few_utterances, tmp_path, monkeypatch
):
    monkeypatch.setattr(onsets, "load_utterances", lambda *_: few_utterances)
    for name, value in {"EXAMPLES": 16, "NOISES": 4, "BATCH": 8, "WARM_UP_STEPS": 5}.items():
        monkeypatch.setattr(onsets, name, value)
    monkeypatch.setattr(onsets, "STEPS_PER_CHECKPOINT", 10)

    def trained(name):
        (tmp_path / name).mkdir(exist_ok=True)
        return onsets.train_onsets(shared / "corpus", tmp_path / name, steps=40)

    whole, loss_of, calls = trained("whole"), onsets.loss_of, iter(range(75))
    with monkeypatch.context() as stopping:
        stopping.setattr(onsets, "loss_of", lambda *both: loss_of(*both) + 0 * next(calls))
        with pytest.raises(StopIteration):
            trained("stopped")
    torch.testing.assert_close(trained("stopped").state_dict(), whole.state_dict())

    stored = torch.load(tmp_path / "whole" / "onset-examples.pt")
    before, after = (
        loss_of(network.train()(stored["samples"].float()), stored["events"]) for network in (Onsets(), whole)
    )
    assert after < 0.8 * before
