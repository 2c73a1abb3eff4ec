"""The GMM-HMM's GOP and alignment against the network's, each with and without boundary models."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import numpy as np

from training.baselines.common import LEAD_S, assess, cached, each, percent, table
from training.data import hmm
from training.data.corpus import Clip, clips
from training.data.hmm import recipe
from training.data.hmm.features import extract
from training.data.hmm.gop import SyllableGop, goodness
from training.data.utterances import LEAD, load_utterances
from tutor.acoustics.sound import RATE
from tutor.mandarin.syllables import FINALS, SYLLABLES, TWINS, spell
from tutor.scoring.alignment import viterbi as alignment
from tutor.scoring.assessment import Assessment

CHANGED_EVERY = 3
NOT_FOUND = -1000.0
"""The GOP of a syllable that could not be aligned."""

Gops = list[list[SyllableGop | None]]
"""For each clip, for each syllable."""


class Trials(NamedTuple):
    sentences: list[Clip]
    changed: list[Clip]
    """The same, with a wrong initial or final in the pinyin of every third syllable."""
    learners: list[Clip]


def tables(corpus: Path, work: Path) -> dict[str, str]:
    sentences, rng = clips(corpus, "dev", "sentences"), random.Random(0)
    trials = Trials(sentences, [_changed(clip, rng) for clip in sentences], clips(corpus, "dev", "learners"))
    systems = {
        "GMM-HMM": cached(work, "gop-plain", lambda: _by_hmm(corpus, work, trials, boundaries=False)),
        "GMM-HMM with boundaries": cached(
            work, "gop", lambda: _by_hmm(corpus, work, trials, boundaries=True)
        ),
        "Network": [_gops(own, each(_without_boundaries, own, "GOP")) for own in trials],
        "Network with boundaries": [_gops(own, each(_with_boundaries, own, "GOP")) for own in trials],
    }
    marks = [u.labels for u in load_utterances(corpus, work, "dev") if u.folder == "sentences"]
    voicing_s = [[label.marks and (label.marks.voicing - LEAD) / RATE for label in own] for own in marks]
    gop_columns = [_gop_figures(trials, *gops) for gops in systems.values()]
    return {
        "gop": table(
            ["", *systems], [[name, *(own[name] for own in gop_columns)] for name in gop_columns[0]]
        ),
        "alignment": table(
            [
                "Start of the final, against the voicing",
                "Median offset (ms)",
                "Within 10 ms (%)",
                "Within 20 ms (%)",
            ],
            [[name, *_alignment_figures(voicing_s, gops[0])] for name, gops in systems.items()],
        ),
    }


def _sounds(clip: Clip) -> list[tuple[str, str]]:
    return [SYLLABLES[syllable[:-1]] for syllable in clip.row["pinyin"].split()]


def _changed(clip: Clip, rng: random.Random) -> Clip:
    """An initial becomes its twin; where it has none, the final becomes one that starts alike."""
    pinyin = clip.row["pinyin"].split()
    for index, (initial, final) in list(enumerate(_sounds(clip)))[
        rng.randrange(CHANGED_EVERY) :: CHANGED_EVERY
    ]:
        near = [(initial, other) for other in FINALS if other != final and other[0] == final[0]]
        near = [(TWINS[initial], final)] if initial in TWINS else near
        if real := [sounds for sounds in near if SYLLABLES.get(spell(*sounds)) == sounds]:
            pinyin[index] = spell(*rng.choice(real)) + pinyin[index][-1]
    return replace(clip, row={**clip.row, "pinyin": " ".join(pinyin)})


def _by_hmm(corpus: Path, work: Path, trials: Trials, *, boundaries: bool) -> list[Gops]:
    folder = work / "hmm" / ("boundaries" if boundaries else "plain")
    recipe.train(hmm.utterances(corpus, work, "train"), folder, boundaries=boundaries)
    stored = [*hmm.utterances(corpus, work, "dev"), *extract(trials.learners, work / "hmm", "learners")]
    by_key, results = {utterance.clip.key: utterance for utterance in stored}, []
    for own in trials:
        spoken = [replace(by_key[clip.key], clip=clip) for clip in own]
        found = goodness(spoken, folder)
        results.append([found.get(u.name) or [None] * len(_sounds(u.clip)) for u in spoken])
    return results


def _with_boundaries(clip: Clip) -> Assessment:
    return assess((clip.load(), clip.row["pinyin"]))


def _without_boundaries(clip: Clip) -> Assessment:
    with patch("tutor.scoring.analysis.align", partial(alignment.align, boundaries=False)):
        assessment = _with_boundaries(clip)
    results = (replace(s, boundary_within_gop=None, boundary_across_gop=None) for s in assessment.syllables)
    return replace(assessment, syllables=tuple(results))


def _gops(spoken: Sequence[Clip], assessments: Sequence[Assessment]) -> Gops:
    return [
        [
            SyllableGop(
                s.initial.gop if s.initial.expected else None,
                s.final.gop,
                s.boundary_within_gop,
                s.boundary_across_gop,
                s.final.start_s - LEAD_S,
            )
            if s.said
            else None
            for s in assessment.syllables
        ]
        or [None] * len(_sounds(clip))
        for clip, assessment in zip(spoken, assessments, strict=True)
    ]


def equal_error_rate(right: Sequence[float], wrong: Sequence[float]) -> float:
    """The smallest rate that one threshold can hold both kinds of error to."""
    thresholds = np.unique([*right, *wrong])[:, None]
    failed, missed = (np.array(right) < thresholds).mean(axis=1), (np.array(wrong) >= thresholds).mean(axis=1)
    return float(np.maximum(failed, missed).min())


def _error(right: Iterable[SyllableGop | None], wrong: Iterable[SyllableGop | None], part: str) -> str:
    values = [[getattr(gop, part) if gop else NOT_FOUND for gop in side] for side in (right, wrong)]
    values = [[value for value in side if value is not None] for side in values]
    return f"{100 * equal_error_rate(*values):.1f}" if max(values[0], default=NOT_FOUND) > NOT_FOUND else "–"


def _gop_figures(trials: Trials, true: Gops, false: Gops, learners: Gops) -> dict[str, str]:
    swapped: list[list[tuple[SyllableGop | None, SyllableGop | None]]] = [[], []]
    for right, wrong, *gops in zip(trials.sentences, trials.changed, true, false, strict=True):
        for said, asked, *pair in zip(_sounds(right), _sounds(wrong), *gops, strict=True):
            if said != asked:
                swapped[said[0] == asked[0]].append(tuple(pair))
    initials, finals = (list(zip(*pairs, strict=True)) for pairs in swapped)
    flagged: dict[str, list[SyllableGop | None]] = {"1": [], "0": [], "-": []}
    for clip, gops in zip(trials.learners, learners, strict=True):
        for flag, (initial, _), gop in zip(clip.row["initial_ok"].split(), _sounds(clip), gops, strict=True):
            flagged[flag if initial else "-"].append(gop)
    rated = [(c, g) for c, g in zip(trials.learners, learners, strict=True) if c.row["accuracy"].strip("- ")]
    return {
        f"Wrong aspiration ({len(swapped[0])}): error by the initial's GOP (%)": _error(*initials, "initial"),
        "The same, by the boundary's GOP (%)": _error(*initials, "within"),
        f"Wrong final ({len(swapped[1])}): error by the final's GOP (%)": _error(*finals, "final"),
        f"Real wrong initials ({len(flagged['0'])}): error by the initial's GOP (%)": _error(
            flagged["1"], flagged["0"], "initial"
        ),
        "The same, by the boundary after it (%)": _error(flagged["1"], flagged["0"], "within"),
        f"Correlation with ratings ({len(rated)}): phones": _correlation(rated, ("initial", "final")),
        "Correlation with ratings: boundaries": _correlation(rated, ("within", "across")),
    }


def _correlation(rated: Sequence[tuple[Clip, Sequence[SyllableGop | None]]], parts: Sequence[str]) -> str:
    pairs = []
    for clip, gops in rated:
        if values := [v for gop in gops if gop for part in parts if (v := getattr(gop, part)) is not None]:
            pairs.append((np.mean(values), float(clip.row["accuracy"])))
    return f"{np.corrcoef(np.transpose(pairs))[0, 1]:.2f}" if pairs else "–"


def _alignment_figures(voicing_s: Sequence[Sequence[float | None]], gops: Gops) -> list[str]:
    """About the median offset, since where a boundary is put is partly convention."""
    offsets_ms = np.array(
        [
            1000 * (gop.final_start_s - mark) if gop else np.inf
            for marks, own in zip(voicing_s, gops, strict=True)
            for mark, gop in zip(marks, own, strict=True)
            if mark
        ]
    )
    median = np.median(offsets_ms)
    return [f"{round(median):+}", *(percent(np.abs(offsets_ms - median) <= reach) for reach in (10, 20))]
