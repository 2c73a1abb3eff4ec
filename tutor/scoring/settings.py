"""What the tutor knows about the speaker, and how hard it marks."""

from dataclasses import dataclass
from typing import Literal

Strictness = Literal["lenient", "normal", "strict"]


@dataclass(frozen=True)
class Speaker:
    mid_f0_hz: float | None = None
    """The middle of the voice's range: the geometric mean of `Tone.f0_hz` over the four tones."""
    strictness: Strictness = "normal"
