"""The second paper's tone GMMs against the shipped GMMs and verdicts, and monotones against ditones."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from training.baselines.common import assess, cached, each, percent, table
from training.data.corpus import MANDARIN
from training.data.tone_data import Spoken, spoken_clips
from tutor.acoustics.sound import Floats
from tutor.mandarin.prompt import Prompt
from tutor.mandarin.syllables import NEUTRAL
from tutor.scoring.assessment import Assessment
from tutor.scoring.evidence.tone_gmms import ToneEvidence, tone_evidence

CHANGED_EVERY = 3
"""In a sentence, one syllable in this many is asked for with a wrong tone."""


class Outcome(NamedTuple):
    """For one syllable."""

    tone: int
    joined: bool
    named: dict[str, int]
    """By each model."""
    passed: bool
    wrong_tone: int | None
    caught: bool


def tables(corpus: Path, work: Path) -> dict[str, str]:
    spoken = spoken_clips(corpus, work, "dev")
    paper = cached(work, "tones", lambda: _baseline(corpus, work, spoken))
    rng = random.Random(0)
    changed = [_with_wrong_tones(each.prompt, rng) for each in spoken]
    sounds = [each.clip.load() for each in spoken]
    true = each(assess, [(s, one.prompt) for s, one in zip(sounds, spoken, strict=True)], "Right tones")
    false = each(assess, list(zip(sounds, changed, strict=True)), "Wrong tones")
    groups = defaultdict(list)
    for one, *results in zip(spoken, paper, changed, true, false, strict=True):
        group = f"syllables, {one.clip.row['speaker']}" if one.clip.folder == "syllables" else one.clip.folder
        groups[group] += _outcomes(one, *results)
    return {"tones": _verdicts(groups), "ditones": _ditones(groups["sentences"])}


def _baseline(corpus: Path, work: Path, spoken: Sequence[Spoken]) -> list[ToneEvidence]:
    from training.baselines.yuan import PaperGmms  # scikit-learn is needed only until its results are cached.

    # The paper trains and tests on one kind of speech. Pooled, the sentences would swamp the syllables.
    train = spoken_clips(corpus, work, "train")
    models = {folder: PaperGmms([one for one in train if one.clip.folder == folder]) for folder in MANDARIN}
    return [models[one.clip.folder].evidence(one) for one in spoken]


def _with_wrong_tones(prompt: Prompt, rng: random.Random) -> Prompt:
    syllables = list(prompt.syllables)
    for index in range(rng.randrange(min(CHANGED_EVERY, len(syllables))), len(syllables), CHANGED_EVERY):
        right = syllables[index]
        if not right.other_tones and right.spoken_tone != NEUTRAL:
            tone = rng.choice([tone for tone in (1, 2, 3, 4) if tone != right.spoken_tone])
            syllables[index] = replace(right, tone=tone, spoken_tone=tone, sandhi="")
    return replace(prompt, syllables=tuple(syllables))


def _named(log_posteriors: Floats) -> list[int]:
    """A syllable on its own is never neutral."""
    return (log_posteriors[:, : 4 if len(log_posteriors) == 1 else 5].argmax(axis=1) + 1).tolist()


def _outcomes(
    spoken: Spoken, paper: ToneEvidence, changed: Prompt, true: Assessment, false: Assessment
) -> Iterator[Outcome]:
    shipped = tone_evidence(spoken.pitch, spoken.power, spoken.spans)
    named = {
        "paper's monotones": _named(paper.monotones),
        "paper's ditones": _named(paper.ditones),
        "monotones": _named(shipped.monotones),
        "ditones": _named(shipped.ditones),
        "both": _named(shipped.combined),
        "verdict": [result.tone.heard for result in true.syllables] or [0] * len(spoken.tones),
    }
    for i, tone in enumerate(spoken.tones):
        asked = changed.syllables[i].spoken_tone
        if tone:
            yield Outcome(
                tone,
                bool(spoken.spans.joined[i]),
                {model: tones[i] for model, tones in named.items()},
                passed=bool(true.syllables) and true.syllables[i].tone.ok,
                wrong_tone=asked if asked != tone else None,
                caught=bool(false.syllables) and not false.syllables[i].tone.ok,
            )


def _share_named(outcomes: Sequence[Outcome], model: str) -> str:
    return percent(outcome.named[model] == outcome.tone for outcome in outcomes)


def _verdicts(groups: dict[str, list[Outcome]]) -> str:
    rows = [
        [
            name,
            len(own),
            _share_named(own, "paper's monotones"),
            percent(o.named["paper's monotones"] != o.wrong_tone for o in own if o.wrong_tone),
            _share_named(own, "both"),
            _share_named(own, "verdict"),
            percent(o.passed for o in own),
            percent(o.caught for o in own if o.wrong_tone),
        ]
        for name, own in groups.items()
    ]
    paper, shipped = (
        ["Paper's named", "Paper's caught"],
        ["Shipped named", "Shipped passed", "Shipped caught"],
    )
    return table(["Dev (%)", "Tones", *paper, "Shipped GMMs named", *shipped], rows)


def _ditones(outcomes: Sequence[Outcome]) -> str:
    joined = [outcome for outcome in outcomes if outcome.joined]
    columns = [*([outcome for outcome in joined if outcome.tone == tone] for tone in range(1, 6)), joined]
    models = {
        "Paper's monotones": "paper's monotones",
        "Paper's ditones": "paper's ditones",
        "Shipped monotones": "monotones",
        "Shipped ditones": "ditones",
        "Both together": "both",
        "Both, with the network": "verdict",
    }
    rows = [[name, *(_share_named(column, model) for column in columns)] for name, model in models.items()]
    header = ["Named (%)", "Tone 1", "Tone 2", "Tone 3", "Tone 4", "Neutral", "All"]
    return table(header, [*rows, ["Syllables", *map(len, columns)]])
