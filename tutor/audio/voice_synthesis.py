"""Stand-ins for a recording: syllables joined into a word, or a hum of its tones. All at 16 kHz."""

from collections.abc import Callable, Iterator
from functools import cache

import numpy as np

from tutor.acoustics.cochleagram import FRAME
from tutor.acoustics.filters import band_pass, runs, smooth
from tutor.acoustics.pitch import track_pitch, without_octave_jumps
from tutor.acoustics.resynthesis import hum, redraw
from tutor.acoustics.sound import RATE, Floats
from tutor.mandarin.prompt import Prompt, Syllable
from tutor.mandarin.syllables import NEUTRAL, TWINS

_SHAPES = {
    "1": ((5, 5), 38),
    "2": ((2.8, 2.7, 3.6, 5), 38),
    "3": ((2.3, 1.2, 1, 1.8, 3.4), 52),
    "3low": ((2.3, 1.3, 1), 26),
    "4": ((5, 4.8, 3, 1), 28),
    "5high": ((3.6, 3.8), 15),
    "5low": ((2.4, 1.4), 15),
}
"""Each form of a tone: its pitch on the scale from 1 to 5, and the length of its voiced part in frames."""

HUM_TOP_HZ = 260.0
SEMITONES_PER_LEVEL = 3.0
ABOVE_NOISE_DB, BELOW_PEAK_DB, VOWEL_DB = 10, 40, 22
RUMBLE_HZ = 250
NEUTRAL_GAIN = 0.6
CLOSURE_S, PAUSE_S, MARGIN_S = 0.04, 0.3, 0.12
_FADE = FRAME * 2


def hum_tones(prompt: Prompt) -> Floats:
    pitch = [np.full(10, np.nan)]
    for syllable, shape in _shapes(prompt):
        pitch += [_contour_hz(shape, HUM_TOP_HZ), np.full(30 if syllable.after.strip() else 6, np.nan)]
    # One syllable at a time: a whole passage at once would need eight times its size in memory.
    return np.concatenate([hum(np.concatenate(pitch[i : i + 2])) for i in range(0, len(pitch), 2)])


def join_syllables(prompt: Prompt, recording: Callable[[str], Floats | None]) -> Floats | None:
    """The prompt as it is spoken, sandhi included. None if `recording` lacks one of its syllables."""

    @cache
    def piece(base: str, shape: str) -> Floats | None:
        # The voice has no neutral tones. Its level first tone is the easiest to redraw as one.
        sound = recording(base + shape[0].replace(str(NEUTRAL), "1"))
        return None if sound is None else _in_a_word(trimmed(sound, _FADE), shape)

    parts: list[Floats] = [_silence(MARGIN_S)]
    for syllable, shape in _shapes(prompt):
        sound, er = piece(syllable.base, shape), piece("er", shape) if syllable.erhua else None
        if sound is None or (syllable.erhua and er is None):
            return None
        if syllable.initial in TWINS:
            parts.append(_silence(CLOSURE_S))
        parts.append(_faded(sound if er is None else _with_r(sound, er)))
        if syllable.after.strip():
            parts.append(_silence(PAUSE_S))
    return np.concatenate([*parts, _silence(MARGIN_S)])


def trimmed(samples: Floats, margin: int) -> Floats:
    """Without the silence around the speech, but for `margin` samples on each side."""
    level_db = 10 * np.log10(smooth(band_pass(samples, RUMBLE_HZ) ** 2, FRAME)[::FRAME] + 1e-12)
    noise_db, peak_db = np.percentile(level_db, 10), level_db.max()
    threshold_db = np.clip(noise_db + ABOVE_NOISE_DB, peak_db - BELOW_PEAK_DB, peak_db - BELOW_PEAK_DB * 0.7)
    # A weak consonant runs on into its vowel, with dips of a frame or two. A breath or a click stands apart.
    sounding = runs(smooth((level_db > threshold_db).astype(np.float32), 3) > 0)
    loud = [(start, end) for start, end in sounding if level_db[start:end].max() > peak_db - VOWEL_DB]
    return samples[max(0, loud[0][0] * FRAME - margin) : loud[-1][1] * FRAME + margin] if loud else samples


def _shapes(prompt: Prompt) -> Iterator[tuple[Syllable, str]]:
    return ((syllable, prompt.shape(index)) for index, syllable in enumerate(prompt.syllables))


def _contour_hz(shape: str, top_hz: float, frames: int | None = None) -> Floats:
    levels, usual_frames = _SHAPES[shape]
    curve = np.interp(np.linspace(0, 1, frames or usual_frames), np.linspace(0, 1, len(levels)), levels)
    contour: Floats = top_hz * np.exp2((curve - 5) * SEMITONES_PER_LEVEL / 12)
    return contour


def _in_a_word(sound: Floats, shape: str) -> Floats:
    """A syllable said alone, in the form that it has inside a word. The consonant is left as it is."""
    if len(shape) == 1:
        return sound
    f0_hz = without_octave_jumps(track_pitch(sound).clear_f0_hz())
    # Friction can look periodic for a moment; the vowel is voiced for longer.
    voiced = [start for start, end in runs(np.isfinite(f0_hz)) if end - start >= 6]
    if not voiced:
        return sound
    onset, frames = voiced[0], _SHAPES[shape][1]
    f0_hz[:onset] = np.nan
    known = np.flatnonzero(np.isfinite(f0_hz))
    if shape == "3low":
        # The whole rhyme is kept, so that "hao" does not lose its o, and its rise is drawn out of it.
        f0_hz[onset:] = np.interp(np.arange(onset, len(f0_hz)), known, f0_hz[known])
        start_hz = float(np.median(f0_hz[onset : onset + 6]))
        target_hz = _contour_hz(shape, 1.0, frames)
        target_hz *= start_hz / target_hz[0]
    else:
        target_hz = _contour_hz(shape, float(np.nanmedian(f0_hz)))
    source = np.interp(
        np.arange(onset + frames + 1), (0, onset, onset + frames), (0, onset, int(known[-1]) + 1)
    )
    redrawn = redraw(sound, f0_hz, np.concatenate([np.full(onset, np.nan), target_hz]), source)
    return redrawn if shape == "3low" else redrawn * np.float32(NEUTRAL_GAIN)


def _with_r(sound: Floats, er: Floats) -> Floats:
    """Erhua: the end of er in the same tone takes the place of the syllable's own ending."""
    tail, overlap = min(len(sound), len(er)) // 2, 2 * _FADE
    blend = np.interp(np.arange(tail), (0, overlap), (0, 1)).astype(np.float32)
    return np.concatenate([sound[:-tail], sound[-tail:] * (1 - blend) + er[-tail:] * blend])


def _faded(sound: Floats) -> Floats:
    last = len(sound) - 1
    gain = np.interp(np.arange(len(sound)), (0, FRAME // 2, last - _FADE, last), (0, 1, 1, 0))
    return sound * gain.astype(np.float32)


def _silence(duration_s: float) -> Floats:
    return np.zeros(int(duration_s * RATE), np.float32)
