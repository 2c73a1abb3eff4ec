"""The result of judging one take. Times are seconds from the start of the recording.

Scores run from 0 to 100, and a part, a syllable or a take is `ok` from 50 up.
Below that they say how near it came. A `gop` (goodness of pronunciation) is a log
posterior ratio against the best free hypothesis: zero at best, and more negative the worse the fit.
"""

import math
from dataclasses import dataclass
from typing import Literal

PASS_SCORE = 50


@dataclass(frozen=True)
class Initial:
    expected: str
    """"" for none."""
    heard: str
    ok: bool
    score: int
    vot_ms: float | None = None
    """Negative when pre-voiced; None unless one of the 12 stops and affricates was heard."""
    burst_s: float | None = None
    voicing_s: float | None = None
    gop: float = 0.0


@dataclass(frozen=True)
class Final:
    expected: str
    heard: str
    ok: bool
    score: int
    start_s: float = 0.0
    gop: float = 0.0


@dataclass(frozen=True)
class Tone:
    expected: int
    """The tone to be spoken, after sandhi; 5 is neutral."""
    heard: int
    ok: bool
    score: int
    gop: float = 0.0
    f0_hz: float | None = None
    """The median pitch; None if no pitch could be tracked."""
    contour: tuple[float | None, ...] = ()
    """The pitch at even steps through the voiced part, on the scale from 1 (the bottom of the voice) to 5
    (its top). None where creak or noise hides it."""
    shape: str = ""
    """The form of the expected tone to draw behind the contour: a key of `tutor.scoring.norms.tone_band`."""


@dataclass(frozen=True)
class Feedback:
    code: str
    """A key of `assets/feedback.toml`."""
    text: str


@dataclass(frozen=True)
class SyllableResult:
    pinyin: str
    start_s: float
    end_s: float
    initial: Initial
    final: Final
    tone: Tone
    feedback: tuple[Feedback, ...] = ()
    """The most important point first."""
    said: bool = True
    """False if the reader skipped it or stopped before it. Its parts are then not ok, and nothing was heard:
    leave it out of statistics on sounds."""
    boundary_within_gop: float | None = None
    """For the passage from its initial to its final; None with no initial."""
    boundary_across_gop: float | None = None
    """For the passage from the syllable before; None after a pause."""
    read_as: str = ""
    """The numbered pinyin that it was heard and judged as, where that is one of the prompt's variants."""

    @property
    def ok(self) -> bool:
        return self.initial.ok and self.final.ok and self.tone.ok

    @property
    def score(self) -> int:
        """Its weakest part decides, and each further part that is wrong takes a share of what is left."""
        scores, best_miss = (self.initial.score, self.final.score, self.tone.score), PASS_SCORE - 1
        return min(scores) if self.ok else round(best_miss * math.prod(min(s / best_miss, 1) for s in scores))


@dataclass(frozen=True)
class ReadingEvent:
    """Where the reading left the text."""

    kind: Literal["skipped", "repeated", "restarted", "added", "paused", "stopped"]
    index: int
    """The syllable of the prompt that it starts at (skipped, stopped) or comes before (the rest)."""
    count: int
    """How many syllables it involves."""
    start_s: float
    end_s: float


@dataclass(frozen=True)
class Habit:
    """One kind of mistake in a text."""

    kind: str
    """A key of `tutor.scoring.verdict.habits.KINDS`."""
    wrong: tuple[int, ...]
    """The syllables of the prompt that show it."""
    count: int
    """How many gave the chance of it."""


@dataclass(frozen=True)
class Assessment:
    say: str
    status: Literal["scored", "retry"]
    text: str
    """The one sentence to show: the most important advice, praise, or why to try again."""
    ok: bool = False
    score: int = 0
    syllables: tuple[SyllableResult, ...] = ()
    """One for each syllable of the prompt; none on a retry."""
    events: tuple[ReadingEvent, ...] = ()
    reason: str | None = None
    """On a retry: no_speech, noisy, clipped, cut_off, too_much or other_speech."""
    mid_f0_hz: float | None = None
    """The range that `analyze()` was given. With it, the same recording gets the same verdict again."""
    habits: tuple[Habit, ...] = ()
    """Mistakes that came too often to be slips. Any of them fails a text."""

    @property
    def merit(self) -> tuple[bool, bool, int]:
        """A sort key that puts the best of several takes last."""
        return self.ok, self.status == "scored", self.score
