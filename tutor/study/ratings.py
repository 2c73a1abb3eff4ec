"""Recordings that people have rated: how well each GOP follows the ratings, and the weights that follow."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from tutor.acoustics.cochleagram import frame_power
from tutor.acoustics.pitch import track_pitch
from tutor.acoustics.sound import Floats, resample
from tutor.audio.files import read_sound
from tutor.errors import TutorError
from tutor.lists.tables import read_tables
from tutor.scoring.assessment import Assessment
from tutor.scoring.evidence.tone_gmms import Spans, tone_evidence
from tutor.scoring.report.proficiency import AREAS, Area, Token, Weights, area_value, paper_weights, tokens

TABLE_NAMES = ("ratings.csv", "ratings.tsv", "ratings.xlsx", "manifest.tsv")
MIN_READERS = 5
"""No correlation is given over fewer."""
PAPER_READERS = 50
"""A fitted weight is averaged with the paper's, which counts as this many readers: a few prove little."""


@dataclass(frozen=True)
class Rated:
    path: Path
    say: str
    rating: float
    speaker: str
    """The path, where the table names no speaker."""


@dataclass(frozen=True)
class Measured:
    tokens: list[Token]
    gmm_gops: list[tuple[str, float]]
    """Tone GOP from the GMMs alone, under names such as "monotone 3" and "ditone 5"."""


@dataclass
class Reader:
    """All the recordings of one speaker."""

    ratings: list[float] = field(default_factory=list)
    tokens: list[Token] = field(default_factory=list)
    gops: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))

    @property
    def rating(self) -> float:
        return float(np.mean(self.ratings))

    def add(self, rated: Rated, measured: Measured) -> None:
        self.ratings.append(rated.rating)
        self.tokens += measured.tokens
        for unit, gop in [*((token.unit, token.gop) for token in measured.tokens), *measured.gmm_gops]:
            self.gops[unit].append(gop)


@dataclass(frozen=True)
class Correlation:
    r: float
    readers: int

    @property
    def significant(self) -> bool:
        """At the 5% level, by Fisher's transformation."""
        return abs(self.r) > math.tanh(1.96 / math.sqrt(self.readers - 3))


def read_ratings(place: Path, column: str) -> tuple[list[Rated], list[str]]:
    """The rated rows of a table, or of the one in a folder, and why each other row was left out."""
    table = next((place / n for n in TABLE_NAMES if (place / n).exists()), None) if place.is_dir() else place
    if table is None:
        raise TutorError(f"{place} has no table of ratings: {', '.join(TABLE_NAMES)}.")
    rows = [row for sheet in read_tables(table)[:1] for row in sheet.rows]
    start = next((i for i, row in enumerate(rows) if "path" in map(str.lower, row.cells)), 0)
    header = [cell.lower() for row in rows[start : start + 1] for cell in row.cells]
    if not {"path", column.lower()} <= set(header) or not {"say", "hanzi", "pinyin"} & set(header):
        raise TutorError(f"{table} needs the columns path, {column}, and say (or hanzi, pinyin or both).")
    rated, left_out = [], []
    for number, cells in rows[start + 1 :]:
        row = defaultdict(str, zip(header, cells, strict=False))
        try:
            rating = float(row[column.lower()].replace(",", "."))
        except ValueError:
            rating = math.nan
        if math.isfinite(rating):
            say = row["say"] or f"{row['hanzi']} {row['pinyin']}".strip()
            rated.append(Rated(table.parent / row["path"], say, rating, row["speaker"] or row["path"]))
        else:
            left_out.append(f"Row {number} has no number under {column}.")
    return rated, left_out


def measure(rated: Rated) -> Measured | str:
    """Score one recording, or say why it cannot be."""
    from tutor.scoring.analysis import analyze

    try:
        samples, rate = read_sound(rated.path)
        assessment = analyze(samples, rate, rated.say)
    except TutorError as error:
        return f"{rated.path.name}: {error}"
    if not any(syllable.said for syllable in assessment.syllables):
        return f"{rated.path.name}: {assessment.text}"
    return Measured(list(tokens(assessment)), _gmm_gops(resample(samples, rate), assessment))


def _gmm_gops(samples: Floats, assessment: Assessment) -> list[tuple[str, float]]:
    said = [syllable for syllable in assessment.syllables if syllable.said]
    frames = np.rint(100 * np.array([(s.start_s, s.final.start_s, s.end_s) for s in said])).astype(int)
    evidence = tone_evidence(track_pitch(samples), frame_power(samples), Spans.from_frames(*frames.T))
    return [
        (f"{name} {syllable.tone.expected}", float(row[syllable.tone.expected - 1]))
        for name, posteriors in (("monotone", evidence.monotones), ("ditone", evidence.ditones))
        for syllable, row in zip(said, posteriors, strict=True)
    ]


def correlations(readers: Sequence[Reader]) -> dict[str, Correlation]:
    """For each unit, between its readers' mean GOP on it and their ratings."""
    pairs = defaultdict(list)
    for reader in readers:
        for unit, gops in reader.gops.items():
            pairs[unit].append((float(np.mean(gops)), reader.rating))
    return {unit: found for unit, values in pairs.items() if (found := correlation(values))}


def correlation(pairs: Sequence[tuple[float, float]]) -> Correlation | None:
    """Pearson's r; None where there are too few pairs, or one side never varies."""
    if len(pairs) < MIN_READERS or np.ptp(pairs, axis=0).min() < 1e-9:
        return None
    return Correlation(float(np.corrcoef(np.transpose(pairs))[0, 1]), len(pairs))


def fit_weights(readers: Sequence[Reader]) -> Weights:
    """Units by their correlations, and the three areas by a regression with no negative coefficient."""
    paper, spoken = paper_weights(), {token.unit for reader in readers for token in reader.tokens}
    units = paper.units | {
        unit: _towards_paper(found.r, paper.units.get(unit, paper.other), found.readers)
        for unit, found in correlations(readers).items()
        if unit in spoken
    }
    values = _area_values(readers, Weights(paper.areas, units, paper.other))
    slopes = _non_negative_fit(values - values.mean(axis=0), np.array([reader.rating for reader in readers]))
    areas: Mapping[Area, float] = paper.areas
    if slopes.any():
        total = sum(paper.areas.values())
        areas = {
            area: _towards_paper(slope / slopes.sum(), paper.areas[area] / total, len(readers))
            for area, slope in zip(AREAS, slopes, strict=True)
        }
    return Weights(dict(areas), units, paper.other)


def agreement(readers: Sequence[Reader], weights: Weights) -> Correlation | None:
    """Between the combined score and the ratings."""
    scores = _area_values(readers, weights) @ [weights.areas[area] for area in AREAS]
    return correlation([(score, reader.rating) for score, reader in zip(scores, readers, strict=True)])


def held_out_agreement(readers: Sequence[Reader], folds: int = 5) -> Correlation | None:
    """The same, with each reader scored by weights that were fitted to others."""
    pairs = []
    for fold in range(folds):
        weights = fit_weights([reader for i, reader in enumerate(readers) if i % folds != fold])
        scores = np.average(_area_values(readers, weights), 1, [weights.areas[area] for area in AREAS])
        pairs += [(scores[i], readers[i].rating) for i in range(fold, len(readers), folds)]
    return correlation(pairs)


def _towards_paper(fitted: float, paper: float, readers: int) -> float:
    return round(float(fitted * readers + paper * PAPER_READERS) / (readers + PAPER_READERS), 4)


def _area_values(readers: Sequence[Reader], weights: Weights) -> Floats:
    """(readers, areas). An area that a reader has nothing of gets the mean of that reader's other two."""
    values = np.full((len(readers), len(AREAS)), np.nan)
    for row, reader in zip(values, readers, strict=True):
        for column, area in enumerate(AREAS):
            if own := [token for token in reader.tokens if token.area == area]:
                row[column] = area_value(own, weights)
    return np.where(np.isnan(values), np.nanmean(values, axis=1, keepdims=True), values)


def _non_negative_fit(values: Floats, ratings: Floats) -> Floats:
    from scipy.optimize import nnls  # Slow to import.

    return nnls(values, ratings - ratings.mean())[0]
