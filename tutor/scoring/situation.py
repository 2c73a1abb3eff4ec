"""What surrounds a syllable, which decides how much doubt it is given."""

from dataclasses import dataclass

from tutor.scoring.settings import Strictness

MAX_DRILL_SYLLABLES = 3
_DEMAND: dict[Strictness, float] = {"lenient": -1.0, "normal": 0.0, "strict": 1.0}


@dataclass(frozen=True)
class Situation:
    syllables: int
    """In the whole prompt."""
    after_pause: bool
    strictness: Strictness

    @property
    def running(self) -> bool:
        """In a sentence natives blur their sounds and tones; in a syllable or a word they do not."""
        return self.syllables > MAX_DRILL_SYLLABLES

    def odds(self, margin: float, calibration: "Calibration") -> float:
        """Log odds that a part was right, from how far the network prefers it to its strongest rival."""
        doubt = calibration.doubt_running if self.running else calibration.doubt
        return calibration.slope * (margin + doubt) - _DEMAND[self.strictness]


@dataclass(frozen=True)
class Calibration:
    """Chosen on dev voices, so that a score is the chance of being right when right and wrong are equally common."""

    slope: float
    doubt: float
    """How far a rival must be preferred before the part fails. Failing a native is worse than missing a slip."""
    doubt_running: float
