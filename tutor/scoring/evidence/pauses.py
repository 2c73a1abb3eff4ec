"""Pauses, found by loudness, and the places in them where a long recording is cut into pieces."""

import numpy as np
from numpy.typing import NDArray

from tutor.acoustics.cochleagram import FRAME_S, frame_power, speech_power
from tutor.acoustics.filters import runs
from tutor.acoustics.sound import Floats
from tutor.scoring.evidence.recording import AUDIBLE_DB

BREAK_FRAMES = 40
"""What lies between pauses this long is heard on its own, so a list's syllables are heard as each would be alone."""
PIECE_FRAMES = 800
"""A piece holds at least this much sound, not counting its pauses. A word or a sentence is never cut."""
SHORTEST_BREAK_FRAMES = 20
"""The longer a piece grows, the shorter the pause that ends it, down to this: no stop's closure is as long."""
FOLLOWING_FRAMES = 100
"""This much sound must follow a cut, so that the last piece holds a voice too, and not just a breath or a click."""
_STEP_FRAMES = 50


def is_quiet(power: Floats) -> NDArray[np.bool_]:
    """Which frames are inaudible or only background, given their power against the voice's level."""
    background = min(float(np.sort(power)[len(power) // 8]) * 5, 0.1)
    return power < max(10 ** (AUDIBLE_DB / 10), background)


def cut_in(start: int, end: int) -> int:
    """The even frame at which a pause is cut. What follows needs the longer margin."""
    return (start + (end - start) * 2 // 5) // 2 * 2


class Cutter:
    """Cuts a recording while it grows. It looks at a fixed step at a time and never further ahead, so the cuts
    are the same whether it is shown the recording bit by bit or all at once."""

    def __init__(self) -> None:
        self.starts = [0]
        """The first sample of each piece. The last piece is still open."""
        self._power: Floats = np.zeros(0)

    def advance(self, sound: Floats, rate: float) -> None:
        """`sound` is the whole recording so far."""
        frame = round(rate * FRAME_S)
        step = _STEP_FRAMES * frame
        for first in range(self.starts[-1] + len(self._power) * frame, len(sound) - step + 1, step):
            added = frame_power(sound[first : first + step].astype(np.float64), frame)
            self._power = np.append(self._power, added)
            if cut := _first_cut(self._power):
                self.starts.append(self.starts[-1] + cut * frame)
                self._power = self._power[cut:]


def _first_cut(power: Floats) -> int | None:
    if len(power) < PIECE_FRAMES + FOLLOWING_FRAMES or not (level := speech_power(power)):
        return None
    quiet = is_quiet(power / level)
    sounding = np.cumsum(~quiet)
    for start, end in runs(quiet):
        before = int(sounding[start])
        if PIECE_FRAMES <= before <= sounding[-1] - FOLLOWING_FRAMES and end - start >= max(
            BREAK_FRAMES * PIECE_FRAMES / before, SHORTEST_BREAK_FRAMES
        ):
            return cut_in(start, end)
    return None
