"""What each model adds to the verdict: it is left out, and the verdict is fitted and cross-validated again."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from training.baselines.common import percent, table
from training.data.batches import stacked
from training.data.targets import UNKNOWN
from training.data.utterances import load_utterances
from training.edits.surroundings import Surroundings
from training.models.classifier.architecture import Classifier
from training.models.classifier.examples import OnsetExamples
from training.models.restore import restore
from training.models.verdict import all_trials, cached_cases, cross_validated
from training.models.verdict.trials import UNEDITED, Trial
from tutor.resources import MODELS
from tutor.scoring.evidence import classifier

LEFT_OUT = {
    "Nothing": (),
    "The MRCG-RNN, and the VOT": ("classifier", "vot"),
    "The tone GMMs": ("gmms",),
    "The main network, with its encoder": (
        "network",
        "affricate's network",
        "behind",
        "ahead",
        "own",
        "blurred",
        *(f"{tone} against" for tone in "12345"),
    ),
}
"""The beginnings of the names of the features that each gives."""
EXAMPLES = 1200


def tables(corpus: Path, work: Path) -> dict[str, str]:
    cases = [replace(case, ranged=()) for case in cached_cases(corpus, work, MODELS)]
    trials, rows = all_trials(cases, ("aspiration", "puff", "tone", "pitch")), []
    has_pitch_trial = np.array(
        [trial.right or not trial.source.endswith(UNEDITED) for trial in trials["tone"]]
    )
    for name, prefixes in LEFT_OUT.items():
        passed = {
            question: cross_validated(question, [_without(prefixes, trial) for trial in own]) >= 0
            for question, own in trials.items()
        }
        aspiration = _errors(trials["aspiration"], passed["aspiration"] & passed["puff"])
        passed["tone"][has_pitch_trial] &= passed["pitch"]
        rows.append([name, *aspiration, *_errors(trials["tone"], passed["tone"])])
    header = [
        f"{part}: {kind}"
        for part in ("Aspiration", "Tone")
        for kind in ("right failed", "other sound passed", "edit passed")
    ]
    return {"parts": table(["Left out (%)", *header], rows), "inputs": _inputs(corpus, work)}


def _without(prefixes: tuple[str, ...], trial: Trial) -> Trial:
    return trial._replace(
        features={name: value for name, value in trial.features.items() if not name.startswith(prefixes)}
    )


def _errors(trials: Sequence[Trial], passed: np.ndarray) -> list[str]:
    right = np.array([trial.right for trial in trials])
    edited = np.array([not trial.source.endswith(UNEDITED) for trial in trials])
    return [
        percent(~passed[right & ~edited]),
        percent(passed[~right & ~edited]),
        percent(passed[~right & edited]),
    ]


@torch.no_grad()
def _inputs(corpus: Path, work: Path) -> str:
    """The MRCG-RNN alone, on edited and spoiled dev consonants, with each of its two inputs silenced."""
    examples = OnsetExamples(load_utterances(corpus, work, "dev"), Surroundings.load(corpus, "dev"), 1)
    batch, rows = stacked([examples[index] for index in range(EXAMPLES)], torch.device("cpu")), []
    truth = batch["kind"][:, classifier.AROUND_VOWEL][:, 0]
    for name, branch in (
        ("Both", None),
        ("The MRCG alone", "from_waveform"),
        ("The waveform alone", "from_mrcg"),
    ):
        restore(network := Classifier().eval(), MODELS / classifier.FILE)
        if branch:
            getattr(network, branch).register_forward_hook(lambda _, __, output: 0 * output)
        kinds = network(batch["samples"].float(), batch["mrcg"].float())[0][:, classifier.AROUND_VOWEL].mean(
            1
        )
        rows.append([name, percent((kinds.argmax(1) == truth)[truth != UNKNOWN].tolist())])
    return table(["Input", "Kind named (%)"], rows)
