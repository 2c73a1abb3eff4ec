"""Native VOT ranges and tone bands, measured on the training voices."""

import json
from collections import defaultdict
from pathlib import Path

import numpy as np

from training.data.utterances import Utterance
from training.data.vot_marks import MS
from tutor.acoustics.cochleagram import FRAME, frame_power
from tutor.acoustics.filters import smooth
from tutor.acoustics.pitch import track_pitch
from tutor.mandarin.syllables import ASPIRATED, TWINS
from tutor.scoring import norms
from tutor.scoring.evidence.contour import on_scale, voiced_line
from tutor.scoring.evidence.voiced import voiced_parts

BAND_PERCENTILES = (10, 50, 90)
VOT_PERCENTILES = {False: (8, 97), True: (20, 97)}
"""For unaspirated and aspirated initials. The latter's shortest come from hurried reading, and are no aim."""
LEAST_HALF_BAND = 0.45
"""Four studio voices agree more closely than speakers at large."""


def write_norms(utterances: list[Utterance], models: Path) -> None:
    measured = {"vot_ms": _vot_ranges(utterances), "tones": _tone_bands(utterances)}
    (models / norms.FILE).write_text(json.dumps(measured) + "\n", encoding="utf-8")


def _vot_ranges(utterances: list[Utterance]) -> dict[str, list[float]]:
    """Studio voices exaggerate, so they count as much as the ordinary readers' stops after a pause, no more."""
    found = defaultdict(list)
    for utterance in utterances:
        ends = [-np.inf, *(label.end for label in utterance.labels)]
        for label, before in zip(utterance.labels, ends, strict=False):
            if label.marks and label.final and label.start - before > 100 * MS:
                found[label.initial, utterance.folder == "sentences"].append(label.marks.vot_ms)
    ranges = {}
    for initial in TWINS:
        groups = [found[initial, read] for read in (False, True) if found[initial, read]]
        weights = np.concatenate([np.full(len(group), 1 / len(group)) for group in groups])
        edges = np.percentile(
            np.concatenate(groups),
            VOT_PERCENTILES[initial in ASPIRATED],
            weights=weights,
            method="inverted_cdf",
        )
        ranges[initial] = edges.round().tolist()
    return ranges


def _tone_bands(utterances: list[Utterance]) -> dict[str, list[list[float]]]:
    lines = defaultdict(list)
    for utterance in utterances:
        for index, label in enumerate(utterance.labels):
            shape = {
                ("syllables", 0, label.tones): str(label.tones[0]) if label.tones else "",
                ("words", 0, (3,)): "3low",
                ("words", 1, (5,)): "5high" if 3 in utterance.labels[0].tones else "5low",
            }.get((utterance.folder, index, label.tones))
            if shape and shape != "5":
                samples = utterance.samples.astype(np.float32)
                power, final = frame_power(samples), (label.middle // FRAME, label.end // FRAME)
                line = voiced_line(
                    voiced_parts(track_pitch(samples), power, *np.array([final]).T), power, *final
                )
                lines[shape].append(on_scale(line, utterance.mid_f0_hz))
    bands = {}
    for shape in sorted(lines):
        edges = np.nanpercentile(lines[shape], BAND_PERCENTILES, axis=0)
        low, middle, high = (smooth(np.pad(edge, 2, "edge"), 5)[2:-2] for edge in edges)
        band = np.minimum(low, middle - LEAST_HALF_BAND), middle, np.maximum(high, middle + LEAST_HALF_BAND)
        bands[shape] = np.round(band, 2).tolist()
    return bands
