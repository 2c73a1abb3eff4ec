"""Fitting the verdict: one logistic regression for each question, on dev voices with real and edited mistakes.

A regression ranks takes. Where it draws the line is set by how often a native may be failed.
"""

import random
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from zlib import crc32

import msgspec
import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold
from tqdm import tqdm

from training.data.caching import pickled
from training.data.corpus import clips
from training.models.verdict.cases import Case, middles_hz, natural_case, noise_case, varied_cases
from training.models.verdict.trials import Trial, trials_of
from tutor.scoring.batch import in_parallel
from tutor.scoring.settings import Speaker
from tutor.scoring.verdict.habits import tally
from tutor.scoring.verdict.judging import Judge
from tutor.scoring.verdict.weights import FILE, Calibration

FOLDERS = ("syllables", "words", "homes", "erhua", "sentences", "learners", "foreign", "other")
NOISES, FOLDS, REGULARISATION = 400, 5, 10.0
RIGHT_SHARE = 0.8
"""Trials are weighted as for a speaker who is right this often."""

SETTINGS = {
    "bias": ("syllables natural",),
    "word": ("words natural", "homes natural"),
    "running": ("sentences natural",),
    "noise": ("syllables room",),
}
"""Where false alarms are counted, by the feature whose weight sets their rate there."""
FALSE_ALARMS = {
    "place": (1.3, 0.6, 1.2, 1.3),
    "aspiration": (0.3, 0.8, 1.15, 1.0),
    "puff": (0.3, 0.3, 0.3, 0.6),
    "final": (1.3, 0.5, 1.3, 1.1),
    "tone": (0.9, 2.4, 5.5, 1.0),
    "pitch": (0.4, 0.7, 0.05, 0.4),
    "height": (1.9, 1.0, None, None),
}
"""Per cent of natives' right sounds that each model may fail, in each of the settings; None leaves it to the fit."""
OTHER_FALSE_ALARMS = {"speech": 0.18, "attempt": 0.45, "erhua": 12.0, "voicing": 20.0}
"""Per cent of all their right trials. Voicing is asked only of the few that have a murmur."""


def fit_verdict(corpus: Path, work: Path, models: Path) -> str:
    """Write the calibration, for the networks and GMMs that the package holds. Returns its cross-validation."""
    cases = cached_cases(corpus, work, models)
    calibration, table = fit(cases, all_trials(cases))
    (models / FILE).write_bytes(msgspec.json.format(msgspec.json.encode(calibration), indent=1) + b"\n")
    return table


def cached_cases(corpus: Path, work: Path, models: Path) -> list[Case]:
    """They are made again whenever a model that hears them has changed."""
    stamp = crc32(
        b"".join(path.read_bytes() for path in sorted(models.iterdir()) if path.suffix in (".onnx", ".npz"))
    )
    return pickled(work / f"verdict-cases-{stamp:08x}.pickle", lambda: _cases(corpus))


def _cases(corpus: Path) -> list[Case]:
    found, noises = clips(corpus, "dev", *FOLDERS), clips(corpus, "dev", "noise")
    natural = list(tqdm(in_parallel(natural_case, found), "Dev voices", len(found), mininterval=30))
    middles = middles_hz([case for case in natural if case.clip.folder != "foreign"])
    jobs = [(case, middles.get(case.speaker, 150.0)) for case in natural if case.prompt]
    varied = tqdm(in_parallel(varied_cases, jobs), "Edited mistakes", len(jobs), mininterval=30)
    cases = [case for group in varied for case in group] + [case for case in natural if not case.prompt]
    return cases + list(in_parallel(noise_case, [(noises[i % len(noises)], i) for i in range(NOISES)]))


def all_trials(cases: Sequence[Case], questions: Sequence[str] | None = None) -> dict[str, list[Trial]]:
    texts = [case.prompt.syllables for case in cases if case.prompt and case.clip.folder == "sentences"]
    trials, rng = defaultdict(list), random.Random(0)
    for case in tqdm(cases, "Trials", mininterval=30):
        for trial in trials_of(case, texts, rng):
            if questions is None or trial.question in questions:
                trials[trial.question].append(trial)
    return trials


def fit(cases: Sequence[Case], trials: dict[str, list[Trial]]) -> tuple[Calibration, str]:
    rows = ["| Model | Weights | Right passed (%) | Wrong caught (%) | Trials |", "|---|--:|--:|--:|--:|"]
    models = {}
    for question, own in sorted(trials.items()):
        models[question], passed = fit_model(question, own), cross_validated(question, own) >= 0
        right = np.array([trial.right for trial in own])
        figures = f"{100 * passed[right].mean():.1f} | {100 - 100 * passed[~right].mean():.1f}"
        rows.append(f"| {question} | {len(models[question])} | {figures} | {len(own):,} |")
    return Calibration(models, _slips(cases, Calibration(models, {}))), "\n".join(rows)


def cross_validated(question: str, trials: Sequence[Trial]) -> np.ndarray:
    """Each trial's log odds, by a model that was fitted, and its line drawn, without that trial's speaker."""
    odds = np.zeros(len(trials))
    for fitted, held_out in GroupKFold(FOLDS).split(odds, groups=[trial.speaker for trial in trials]):
        calibration = Calibration({question: fit_model(question, [trials[i] for i in fitted])}, {})
        odds[held_out] = [calibration.odds(question, trials[i].features) for i in held_out]
    return odds


def fit_model(question: str, trials: Sequence[Trial]) -> dict[str, float]:
    vectorizer = DictVectorizer(sparse=False)
    table = vectorizer.fit_transform([trial.features | {"bias": 1.0} for trial in trials])
    names, right = vectorizer.feature_names_, np.array([trial.right for trial in trials])
    shares = np.array([trial.weight for trial in trials])
    shares *= len(trials) * np.where(
        right, RIGHT_SHARE / shares[right].sum(), (1 - RIGHT_SHARE) / shares[~right].sum()
    )
    regression = LogisticRegression(alpha=REGULARISATION, solver="newton-cholesky").fit(table, right, shares)
    weights = regression.coef_[0]
    weights[names.index("bias")] += regression.intercept_[0]
    sources = np.array([trial.source for trial in trials])
    if question in FALSE_ALARMS:
        for _ in range(8):  # The settings overlap, so each one's line moves the others' a little.
            for (name, counted), percent in zip(SETTINGS.items(), FALSE_ALARMS[question], strict=True):
                if percent and len(rows := table[right & np.isin(sources, counted)]):
                    odds, column = rows @ weights, names.index(name)
                    weights[column] -= _line(odds, percent) / max(rows[:, column].mean(), 0.7)
    else:
        weights[names.index("bias")] -= _line(table[right] @ weights, OTHER_FALSE_ALARMS[question])
    return {name: round(float(weight), 4) for name, weight in zip(names, weights, strict=True)}


def _line(odds: np.ndarray, percent: float) -> float:
    return float(np.percentile(odds, percent))


def _slips(cases: Sequence[Case], calibration: Calibration) -> dict[str, float]:
    counts = defaultdict(lambda: np.array([1, 20]))  # A kind that is rare here starts from one in twenty.
    for case in cases:
        if (
            case.kind == "natural"
            and case.clip.folder in ("syllables", "words", "homes", "sentences")
            and case.prompt
        ):
            results = list(Judge(case.speech, case.prompt, Speaker(), calibration).results(case.evidence))
            is_text = case.clip.folder == "sentences"
            counts["running" if is_text else "careful"] += sum(not each.ok for each in results), len(results)
            for habit in tally(results) if is_text else ():
                counts[habit.kind] += len(habit.wrong), habit.count
    return {name: round(float(wrong / count), 4) for name, (wrong, count) in counts.items()}
