"""Which frames of each final carry the voice's true pitch."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tutor.acoustics.pitch import MAX_F0_HZ, Pitch, octave_errors
from tutor.acoustics.sound import Floats

Frames = NDArray[np.integer[Any]]

STUCK_HZ = 0.95 * MAX_F0_HZ
"""The tracker can lock on its ceiling, where any dull sound looks periodic."""
CLEAR_NCCF, NCCF_PER_DB = 0.5, 0.018
"""A steep glide is hardly periodic, so little is asked of a loud frame, and more of a quiet one."""
FADE_DB = 12
"""Once the voice is this far down, a brief rise is the room ringing on."""
HELD_NCCF, HELD_DB, HELD_FRAMES = 0.75, 35, 7
"""A nasal ending may be very quiet, but it is steady."""


class VoicedParts(NamedTuple):
    semitones: Floats
    """For each frame, bridged over creak and octave jumps."""
    clear: NDArray[np.bool_]
    """For each frame, whether its own pitch was trusted."""
    first: Frames
    last: Frames
    """For each final, where its clear frames start and end (exclusive); the whole final if it has too few."""


def voiced_parts(pitch: Pitch, power: Floats, start: Frames, end: Frames) -> VoicedParts:
    """`power` is the take's `frame_power`, and `start` and `end` are the frames of its finals, in order."""
    length = min(len(power), len(pitch.f0_hz))
    pitch, levels_db, end = pitch[:length], 10 * np.log10(power[:length] + 1e-20), end.clip(1, length)
    start = np.minimum(start, end - 1)
    semitones, frames = 12 * np.log2(pitch.f0_hz), np.arange(len(levels_db))
    owners = (start.searchsorted(frames, "right") - 1).clip(0)
    inside = (frames >= start[owners]) & (frames < end[owners])
    below_db = np.maximum.reduceat(np.where(inside, levels_db, -np.inf), start)[owners] - levels_db
    inside_range = inside & (pitch.f0_hz < STUCK_HZ)
    periodic = inside_range & (pitch.nccf > CLEAR_NCCF + NCCF_PER_DB * below_db)
    last_loud = np.maximum.reduceat(frames * (periodic & (below_db < FADE_DB)), start)[owners]
    ringing = (frames > last_loud) & (semitones > semitones[last_loud] + 0.5)
    held = _in_runs(inside_range & (pitch.nccf > HELD_NCCF) & (below_db < HELD_DB), HELD_FRAMES)
    trusted = held | _in_runs(periodic & ~ringing, 2)
    clear = np.flatnonzero(trusted)
    low, high = clear.searchsorted(start), clear.searchsorted(end)
    tracked = high - low >= 3
    if not tracked.any():
        return VoicedParts(semitones, trusted, start, end)
    first = np.where(tracked, clear[low.clip(max=len(clear) - 1)], start)
    last = np.where(tracked, clear[high - 1] + 1, end)
    moved = octave_errors(semitones[clear], clear)
    moved -= moved[((low + high) // 2).clip(max=len(clear) - 1)][
        owners[clear]
    ]  # Its middle keeps its octave.
    bridged = np.interp(frames, clear, semitones[clear] - moved)
    return VoicedParts(np.where(tracked[owners], bridged, semitones), trusted, first, last)


def _in_runs(mask: NDArray[np.bool_], frames: int) -> NDArray[np.bool_]:
    """The mask without its runs that are shorter than this."""
    run = np.cumsum(~mask)
    return mask & (np.bincount(run, mask)[run] >= frames)
