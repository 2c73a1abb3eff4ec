"""What surrounds a syllable, which decides how much doubt it is given."""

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

    def odds(self, margin: float, calibration: "Calibration") -> float:
        """Log odds that a part was right, from how far the network prefers it to its strongest rival."""
        doubt = calibration.doubt_running if self.running else calibration.doubt
        doubt += self.masked * calibration.doubt_in_noise
        return calibration.slope * (margin + doubt) - _DEMAND[self.speaker.strictness]


@dataclass(frozen=True)
class Calibration:
    """From a margin to log odds. Chosen on dev voices; docs/accuracy.md says how well the scores are calibrated."""

    slope: float
    doubt: float
    """How far a rival must be preferred before the part fails. Failing a native is worse than missing a slip."""
    doubt_running: float
    doubt_in_noise: float = 0.0
    """Added in a noisy room, which hides what tells one sound from its neighbours."""
