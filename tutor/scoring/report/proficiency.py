"""The proficiency report of a reading, after Yuan and Liberman: sounds, boundaries and tones, then all three.

Every score stands beside what native readers get on the same text. It is no exam grade.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

import msgspec

from tutor.errors import TutorError
from tutor.mandarin.prompt import Prompt
from tutor.resources import asset_table, data_folder, reading_model
from tutor.scoring.assessment import Assessment, Final, Habit, Initial, Tone
from tutor.scoring.verdict.habits import HABIT_CHANCE, chance_of, find_habits
from tutor.scoring.verdict.weights import shipped

Area = Literal["sounds", "boundaries", "tones"]
AREAS: tuple[Area, ...] = ("sounds", "boundaries", "tones")

NORMS_FILE = "proficiency_norms.json"
MIN_WEIGHT = 0.05
"""A sound that told examiners nothing still counts for a little: it is still a word's meaning."""
NATIVE_SPREADS = 1.645
"""The native range, in standard deviations: about nine readers in ten."""
MIN_SYLLABLES = 20
"""For fewer, that range is so wide that it would praise nearly anything."""
CLOSE_POINTS = 8
LEAST_READ = 0.85
"""Of the text. A reading of less is not rated as a reading of it."""
MIN_PAUSE_S = 0.25
MIN_RUNNING_SYLLABLES = 8
"""Rate and pauses need this many syllables that follow another with no punctuation between."""

_Weight = Annotated[float, msgspec.Meta(ge=-1, le=1)]
_SENTENCE_ENDS = frozenset("。！？；…\n.!?;")


@dataclass(frozen=True)
class Weights:
    areas: dict[Area, _Weight]
    units: dict[str, _Weight]
    other: _Weight
    version: Literal[1] = 1

    def of(self, unit: str) -> float:
        return max(self.units.get(unit, self.other), MIN_WEIGHT)


@dataclass(frozen=True)
class Norms:
    """How native readers do."""

    goodness: dict[str, float]
    """The mean, for each unit."""
    wrong: dict[str, float]
    """The share marked wrong, for each unit."""
    between_readers: dict[Area, float]
    within_reader: dict[Area, float]
    """Standard deviations of goodness: of one reader's mean, and of one token about that mean."""
    syllables_per_s: tuple[float, float]
    """The range of nine readers in ten."""
    pauses_per_100: float
    """Nine readers in ten pause no more often than this."""


class Token(NamedTuple):
    """One sound, boundary or tone that was spoken."""

    area: Area
    unit: str
    """An initial or a final, "within" or "across", or "tone 1" to "tone 5"."""
    gop: float
    goodness: float
    """From 0 to 1."""
    ok: bool = True


@dataclass(frozen=True)
class Score:
    """From 0 to 100."""

    value: float
    native_low: float
    native_high: float


@dataclass(frozen=True)
class Fluency:
    syllables_per_s: float
    """While speaking: pauses are left out."""
    pauses: int
    """Inside sentences."""
    pauses_in_words: int
    pauses_per_100: float


@dataclass(frozen=True)
class Weakness:
    """A sound or tone that was wrong more often than it is for native readers."""

    part: Literal["initial", "final", "tone"]
    expected: str | int
    heard: str | int
    """What it was most often."""
    wrong: tuple[int, ...]
    """The syllables of the prompt."""
    count: int
    """How often it was said."""
    habit: bool
    """Wrong too often to be a slip, or the tutor's own error."""


@dataclass(frozen=True)
class Proficiency:
    overall: Score
    areas: dict[Area, Score]
    """Without an area that the reading has nothing of."""
    fluency: Fluency | None
    """None for a list of words, or a text that is too short."""
    weaknesses: tuple[Weakness, ...]
    """The one most worth practising first."""
    habits: tuple[Habit, ...]
    """Faults that run through a family of sounds, though a short text has each of those sounds only once."""
    asked: int
    said: int
    right: int
    """Syllables. Those that were skipped count neither for the reader nor against."""

    @property
    def standing(self) -> Literal["too_short", "partial", "native", "close", "below"]:
        """Good sounds do not make up for tones, nor a good mean for one sound that keeps going wrong."""
        if self.said < MIN_SYLLABLES:
            return "too_short"
        if self.said < LEAST_READ * self.asked:
            return "partial"
        shortfall = max(round(score.native_low) - round(score.value) for score in self.areas.values())
        if self.habits:
            return "below"
        if shortfall <= 0 and not any(weakness.habit for weakness in self.weaknesses):
            return "native"
        return "close" if shortfall <= CLOSE_POINTS else "below"


def proficiency(
    assessment: Assessment, prompt: Prompt, weights: Weights | None = None, norms: Norms | None = None
) -> Proficiency | None:
    """None if nothing was read."""
    weights, norms = weights or current_weights(), norms or native_norms()
    found = list(tokens(assessment))
    if not found:
        return None
    by_area = {area: [token for token in found if token.area == area] for area in AREAS}
    areas = {area: _score(own, weights, norms) for area, own in by_area.items() if own}
    shares = [max(weights.areas.get(area, 0), MIN_WEIGHT) for area in areas]
    columns = zip(*((s.value, s.native_low, s.native_high) for s in areas.values()), strict=True)
    return Proficiency(
        Score(*(_mean(column, shares) for column in columns)),
        areas,
        fluency(assessment, prompt),
        _weaknesses(assessment, weights, norms),
        find_habits(assessment.syllables, shipped().slips),
        asked=len(assessment.syllables),
        said=sum(syllable.said for syllable in assessment.syllables),
        right=sum(syllable.ok for syllable in assessment.syllables),
    )


def tokens(assessment: Assessment) -> Iterator[Token]:
    for syllable in assessment.syllables:
        if not syllable.said:
            continue
        for part in (syllable.initial, syllable.final, syllable.tone):
            if part.expected:
                # GOP cannot see every fault (a pre-voiced b is still a b), so a verdict of wrong caps it.
                goodness = min(math.exp(part.gop), 1 if part.ok else part.score / 250)
                yield Token(
                    "tones" if part is syllable.tone else "sounds", _unit(part), part.gop, goodness, part.ok
                )
        for unit, gop in (("within", syllable.boundary_within_gop), ("across", syllable.boundary_across_gop)):
            if gop is not None:
                yield Token("boundaries", unit, gop, min(math.exp(gop), 1))


def area_value(own: Sequence[Token], weights: Weights) -> float:
    return _mean([token.goodness for token in own], [weights.of(token.unit) for token in own])


def fluency(assessment: Assessment, prompt: Prompt) -> Fluency | None:
    said = [(r, s) for r, s in zip(assessment.syllables, prompt.syllables, strict=True) if r.said]
    if sum(not syllable.after for _, syllable in said[:-1]) < max(MIN_RUNNING_SYLLABLES, 0.6 * len(said)):
        return None
    speaking_s = sum(result.end_s - result.start_s for result, _ in said)
    pauses = in_words = 0
    for (before, written), (result, syllable) in pairwise(said):
        gap_s = result.start_s - before.end_s
        if gap_s < MIN_PAUSE_S:
            speaking_s += max(gap_s, 0)
        elif _SENTENCE_ENDS.isdisjoint(written.after):
            pauses += 1
            in_words += not syllable.starts_word
    return Fluency(len(said) / speaking_s, pauses, in_words, 100 * pauses / len(said))


def paper_weights() -> Weights:
    return msgspec.convert(asset_table("proficiency"), Weights)


def weights_path() -> Path:
    """Where `mandarin-tutor rate --save` keeps the weights that it fitted."""
    return data_folder() / "proficiency_weights.json"


def current_weights() -> Weights:
    path = weights_path()
    try:
        return msgspec.json.decode(path.read_bytes(), type=Weights) if path.exists() else paper_weights()
    except msgspec.DecodeError as error:
        raise TutorError(
            f"{path} cannot be read ({error}). Delete it to use the built-in weights."
        ) from error


@cache
def native_norms() -> Norms:
    with reading_model(NORMS_FILE) as contents:
        return msgspec.json.decode(contents, type=Norms)


def _unit(part: Initial | Final | Tone) -> str:
    return f"tone {part.expected}" if isinstance(part, Tone) else part.expected


def _mean(values: Sequence[float], weights: Sequence[float]) -> float:
    return sum(value * weight for value, weight in zip(values, weights, strict=True)) / sum(weights)


def _score(own: Sequence[Token], weights: Weights, norms: Norms) -> Score:
    """The native range is for these very sounds, and wider for a short text, where luck counts more."""
    area, shares = own[0].area, [weights.of(token.unit) for token in own]
    native = _mean([norms.goodness[token.unit] for token in own], shares)
    luck = norms.within_reader[area] * math.hypot(*shares) / sum(shares)
    reach = NATIVE_SPREADS * math.hypot(norms.between_readers[area], luck)
    return Score(100 * area_value(own, weights), 100 * max(native - reach, 0), 100 * min(native + reach, 1))


def _weaknesses(assessment: Assessment, weights: Weights, norms: Norms) -> tuple[Weakness, ...]:
    spoken: Mapping[str, list[tuple[int, Initial | Final | Tone]]] = defaultdict(list)
    for index, syllable in enumerate(assessment.syllables):
        for part in (syllable.initial, syllable.final, syllable.tone) if syllable.said else ():
            if part.expected:
                spoken[_unit(part)].append((index, part))

    ranked = []
    for unit, parts in spoken.items():
        wrong = {index: part.heard for index, part in parts if not part.ok}
        excess = len(wrong) - norms.wrong[unit] * len(parts)
        if excess > 0.5:
            sample = parts[0][1]
            name: Literal["initial", "final", "tone"] = (
                "tone" if isinstance(sample, Tone) else "final" if isinstance(sample, Final) else "initial"
            )
            heard = Counter(wrong.values()).most_common(1)[0][0]
            habit = chance_of(len(wrong), len(parts), norms.wrong[unit]) < HABIT_CHANCE / 2
            # Over the root of its count, so that a sound that is always wrong beats a common one that slips.
            priority = excess / math.sqrt(len(parts)) * (weights.of(unit) + weights.other)
            ranked.append((priority, Weakness(name, sample.expected, heard, tuple(wrong), len(parts), habit)))
    return tuple(weakness for _, weakness in sorted(ranked, key=lambda pair: -pair[0]))
