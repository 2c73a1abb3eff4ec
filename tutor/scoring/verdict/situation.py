"""What surrounds a syllable, which decides the margin that it is given."""

import math
from dataclasses import dataclass

from tutor.scoring.settings import Speaker, Strictness

MAX_DRILL_SYLLABLES = 3
QUIET_DB, NOISY_DB = -24, -17
_DEMAND: dict[Strictness, float] = {"lenient": -1.0, "normal": 0.0, "strict": 1.0}


@dataclass(frozen=True)
class Situation:
    syllables: int
    """In the whole prompt."""
    after_pause: bool
    speaker: Speaker
    noise_db: float
    """The background against the voice."""

    @property
    def running(self) -> bool:
        """In a sentence natives blur their sounds and tones; in a syllable or a word they do not."""
        return self.syllables > MAX_DRILL_SYLLABLES

    @property
    def masked(self) -> float:
        """From 0 in a quiet room to 1 in a noisy one."""
        return min(max((self.noise_db - QUIET_DB) / (NOISY_DB - QUIET_DB), 0), 1)

    def odds(self, lead: float, calibration: "Calibration") -> float:
        """Log odds that a part was right, from how far the network prefers it to its strongest rival."""
        margin = calibration.margin_running if self.running else calibration.margin
        margin += self.masked * calibration.margin_in_noise
        return calibration.slope * (lead + margin) - _DEMAND[self.speaker.strictness]


@dataclass(frozen=True)
class Calibration:
    """From a margin to log odds. Chosen on dev voices; docs/accuracy.md says how well the scores are calibrated."""

    slope: float
    margin: float
    """How far a rival must be preferred before the part fails. Failing a native is worse than missing a slip."""
    margin_running: float
    margin_in_noise: float = 0.0
    """Added in a noisy room, which hides what tells one sound from its neighbours."""


def score(log_odds: float) -> int:
    """The chance in a hundred that a part was right. It is 50 or more exactly when the odds are even or better."""
    rounded = math.floor(50.5 + 50 * math.tanh(log_odds / 2))
    return rounded if log_odds >= 0 else min(rounded, 49)
