"""What the network is given, and what its outputs mean. Training uses the same definitions."""

import numpy as np

from tutor.acoustics.cochleagram import BANDWIDTHS_HZ, FRAME
from tutor.acoustics.mel import WHITE_POWER
from tutor.acoustics.pitch import Pitch
from tutor.acoustics.sound import RATE, Floats
from tutor.mandarin.syllables import FINALS, INITIALS

STRIDE = 2 * FRAME
"""The network takes a whole number of these."""
FLOOR_DB = -55
"""Every take is heard over a hiss this far below the voice, so that cleaner ones all sound alike."""

SILENCE, INITIAL, FINAL = range(3)
WITHIN, ACROSS = range(2)
FOREIGN_INITIAL, FOREIGN_FINAL, RHOTIC = range(3)
"""The marks: an initial or a final that is none of Mandarin's, and a final that ends in r."""
NO_TONE = 5
"""The tone output after tones 1 to 4 and the neutral one: a contour that is none of them."""
HEADS = {"part": 3, "initial": len(INITIALS), "final": len(FINALS), "tone": 6, "boundary": 2, "marks": 3}
"""The outputs for each 10 ms frame, in order, and their sizes. A frame's phone is its part (silence, initial
or final) together with the initial or final of the syllable that it lies in."""
BURST, VOICING, PREVOICING, IN_RELEASE, IN_PREVOICING = range(5)
"""The outputs for each 2 ms step: three instants, and two stretches."""

_FLOOR = (10 ** (FLOOR_DB / 10) * BANDWIDTHS_HZ / (RATE / 2)).astype(np.float32)


def levels_db(power: Floats) -> Floats:
    """A cochleagram in decibels from the level of the voice, given its power relative to that level."""
    levels: Floats = 10 * np.log10(power + _FLOOR)
    return levels


def mel_db(power: Floats) -> Floats:
    """The same for a mel spectrogram."""
    levels: Floats = 10 * np.log10(power + np.float32(10 ** (FLOOR_DB / 10) * WHITE_POWER))
    return levels


def semitones(f0_hz: Floats | float) -> Floats:
    """From 180 Hz, which lies between men's and women's voices."""
    return np.asarray(12 * np.log2(f0_hz / 180), np.float32)


def pitch_features(pitch: Pitch) -> Floats:
    return np.stack([semitones(pitch.f0_hz), pitch.nccf], axis=1)
