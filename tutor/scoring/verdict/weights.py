"""The fitted models that turn evidence into log odds of being right: a logistic regression for each question."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

import msgspec

from tutor.resources import reading_model

FILE = "verdict.json"

Features = dict[str, float]
"""By name. One that is left out is 0."""


@dataclass(frozen=True)
class Calibration:
    models: Mapping[str, Mapping[str, float]]
    """For each question, the weight of each of its features."""
    slips: Mapping[str, float]
    """How often natives are marked wrong: in any way, in "careful" and in "running" speech, and for each habit."""

    def odds(self, question: str, features: Features) -> float:
        weights = self.models[question]
        return weights["bias"] + sum(weights.get(name, 0.0) * value for name, value in features.items())


@cache
def shipped() -> Calibration:
    with reading_model(FILE) as contents:
        return msgspec.json.decode(contents, type=Calibration)
