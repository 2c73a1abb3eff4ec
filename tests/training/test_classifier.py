"""These need `training/requirements.txt`, which the app's own environment lacks."""

import numpy as np
import pytest

torch = pytest.importorskip("torch")

from training.data import targets  # noqa: E402
from training.edits.surroundings import Surroundings  # noqa: E402
from training.models import classifier  # noqa: E402
from training.models.classifier.architecture import Classifier  # noqa: E402
from training.models.classifier.examples import OnsetExamples  # noqa: E402
from training.models.network import Recipe  # noqa: E402
from training.models.restore import restore  # noqa: E402
from tutor.acoustics.mrcg import mrcg  # noqa: E402
from tutor.resources import MODELS  # noqa: E402
from tutor.scoring.evidence.classifier import AROUND_VOWEL, FILE, UNIT_FRAMES  # noqa: E402
from tutor.scoring.evidence.features import BURST, VOICING  # noqa: E402
from tutor.scoring.evidence.network import session  # noqa: E402


def test_the_shipped_weights_come_back_whole_and_agree_at_several_lengths():
    network = Classifier().eval()
    assert restore(network, MODELS / FILE) == set()
    for units in (2, 10, 24):
        samples = (
            np.random.default_rng(units).standard_normal((1, units * UNIT_FRAMES * 160), np.float32) / 10
        )
        inputs = {"samples": samples, "mrcg": mrcg(samples[0])[None]}
        own = network(*map(torch.from_numpy, inputs.values()))
        for got, wanted in zip(session(FILE).run(None, inputs), own, strict=True):
            np.testing.assert_allclose(got, wanted.detach(), atol=0.02)


def test_examples_are_labelled_as_the_shipped_classifier_hears_them(shared, few_utterances):
    examples = OnsetExamples(few_utterances, Surroundings.load(shared / "corpus", "train"), 0)
    off_steps, named = [], []
    for example in map(examples.__getitem__, range(80)):
        events = example["events"] * (example["events"] != targets.UNKNOWN)
        inputs = {name: example[name].astype(np.float32)[None] for name in ("samples", "mrcg")}
        (kinds,), (heard,) = session(FILE).run(None, inputs)
        named.append(kinds[AROUND_VOWEL].mean(0).argmax() == example["kind"][AROUND_VOWEL][0])
        if events[:, VOICING].any():
            off_steps.append((heard.argmax(0) - events.argmax(0))[[BURST, VOICING]])
    assert len(off_steps) > 40
    assert np.mean(np.abs(off_steps) <= 3) > 0.8
    assert np.mean(named) > 0.75


def test_it_learns_from_nothing(shared, few_utterances, tmp_path, monkeypatch):
    monkeypatch.setattr(classifier, "load_utterances", lambda *_: few_utterances)
    monkeypatch.setattr(classifier, "WATCHED", 4)
    recipe = Recipe(classifier_steps=48, classifier_batch=8)
    trained = classifier.train_classifier(shared / "corpus", tmp_path, recipe)
    examples = OnsetExamples(few_utterances, Surroundings.load(shared / "corpus", "train"), 1)
    batch = classifier.stacked([examples[index] for index in range(24)], torch.device("cpu"))
    before, after = (
        classifier.loss_of(*network.train()(batch["samples"].float(), batch["mrcg"].float()), batch)
        for network in (Classifier(), trained)
    )
    assert after < 0.95 * before
