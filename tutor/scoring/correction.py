"""The learner's own take for "Me, corrected", with its tones redrawn, its aspiration mended and pre-voicing cut."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tutor.acoustics.aspiration import breath, splice
from tutor.acoustics.cochleagram import FRAME, frame_power
from tutor.acoustics.filters import smooth
from tutor.acoustics.pitch import track_pitch
from tutor.acoustics.resynthesis import redraw
from tutor.acoustics.sound import RATE, Floats, mono, resample
from tutor.mandarin.syllables import ASPIRATED, STOPS
from tutor.scoring.analysis import analyze
from tutor.scoring.assessment import Assessment, SyllableResult, Tone
from tutor.scoring.evidence.contour import SEMITONES_PER_LEVEL
from tutor.scoring.evidence.tone_gmms import MOST_IN_WORD
from tutor.scoring.evidence.voiced import voiced_parts
from tutor.scoring.norms import tone_band, vot_range_ms
from tutor.scoring.settings import Speaker

MS = RATE // 1000
GOOD_SCORE = 80
"""A tone that scores less is redrawn, even if it passed. A mended take that scores this is good enough."""
LENGTHS_S = {"1": (0.25, 0.6), "2": (0.28, 0.6), "3": (0.42, 0.8), "3low": (0.18, 0.3), "4": (0.22, 0.35)}
NEUTRAL_LENGTH_S = (0.08, 0.16)
"""In a drill, a redrawn final is brought within these, so that its contour can be heard."""
MAX_LIFT_DB = 12
_MARGIN = 8 * FRAME


class Manner(NamedTuple):
    """How boldly the edits are made."""

    reach: float
    """Times the natives' pitch range."""
    breath_db: float
    kept_ms: int
    """Of the breath just before the vowel, when aspiration is cut; negative cuts into a breathy vowel."""


MANNERS = (Manner(1, -12, 2), Manner(1.35, -18, -12), Manner(0.85, -6, -25), Manner(1.6, -24, 8))


def correct(samples: ArrayLike, rate: float, assessment: Assessment) -> Floats:
    """The whole recording at 16 kHz. What was right, and any wrong place or vowel, is left as it was.

    No one edit suits every voice, so a drill is mended in several manners until the tutor passes the result.
    """
    sound, tried = resample(mono(samples), rate), []
    for manner in MANNERS:
        mended = _mended(sound, assessment, manner)
        if assessment.ok or not 0 < len(assessment.syllables) <= MOST_IN_WORD:
            return mended
        tried.append(
            (analyze(mended, RATE, assessment.say, speaker=Speaker(assessment.mid_f0_hz)).score, mended)
        )
        if tried[-1][0] >= GOOD_SCORE:
            break
    return max(tried, key=lambda attempt: attempt[0])[1]


def _mended(sound: Floats, assessment: Assessment, manner: Manner) -> Floats:
    said = [syllable for syllable in assessment.syllables if syllable.said]
    pieces, done = [], 0
    for syllable, following in zip(said, [*said[1:], None], strict=False):
        # Each syllable is mended in a piece of its own, which keeps a passage's cost linear.
        end = round(syllable.end_s * RATE) + _MARGIN
        end = min(end, round(following.start_s * RATE)) if following else len(sound)
        piece = sound[done:end]
        if syllable.tone.score < GOOD_SCORE and syllable.tone.f0_hz:
            piece = _with_tone(piece, done, syllable, manner, drill=len(said) <= MOST_IN_WORD)
        pieces.append(_with_aspiration(piece, done, syllable, manner))
        done = max(done, end)
    result = np.concatenate([*pieces, sound[done:]])
    scaled: Floats = result / np.abs(result).max(initial=1.0)
    return scaled


def target_f0_hz(tone: Tone, frames: int, reach: float = 1) -> Floats:
    """The middle of the natives' band for the expected tone, in the voice that said `tone`."""
    levels = np.array(tone.contour, float)
    mid_f0_hz = (tone.f0_hz or 0) * 2 ** ((3 - np.nanmedian(levels)) * SEMITONES_PER_LEVEL / 12)
    middle = tone_band(tone.shape)[1]
    line = np.interp(np.linspace(0, 1, frames), np.linspace(0, 1, len(middle)), middle)
    target: Floats = (mid_f0_hz * 2 ** ((line - 3) * reach * SEMITONES_PER_LEVEL / 12)).clip(55, 600)
    return target


def _with_tone(
    piece: Floats, offset: int, syllable: SyllableResult, manner: Manner, *, drill: bool
) -> Floats:
    middle = round(syllable.final.start_s * RATE) - offset
    skipped = max(0, round(syllable.start_s * RATE) - offset - _MARGIN)
    sound = piece[skipped : round(syllable.end_s * RATE) - offset + _MARGIN]
    sound = sound[: len(sound) // FRAME * FRAME]
    pitch, power = track_pitch(sound), frame_power(sound)
    start = (middle - skipped) // FRAME
    end = min(round(syllable.end_s * RATE - offset - skipped) // FRAME, len(power))
    if start < 0 or end - start < 4:
        return piece
    voiced = voiced_parts(pitch, power, np.array([start]), np.array([end]))
    first = min(int(voiced.first[0]), start + 2)
    # Creak and a fading end are given a pitch too, as far as they can be heard.
    last = max(
        int(voiced.last[0]), start + int(np.flatnonzero(power[start:end] >= power[start:end].max() / 100)[-1])
    )
    own_hz = np.where(np.arange(len(power)) < first, pitch.clear_f0_hz(), np.nan)
    own_hz[first:end] = np.exp2(voiced.semitones[first:end] / 12).clip(50, 650)

    shortest_s, longest_s = LENGTHS_S.get(syllable.tone.shape, NEUTRAL_LENGTH_S)
    length = int(np.clip(last - first, shortest_s * 100, longest_s * 100)) if drill else last - first
    frames = len(power) + length - (last - first)
    source = np.interp(
        np.arange(frames + 1), [0, first, first + length, frames], [0, first, last, len(power)]
    )
    target_hz = np.interp(
        np.arange(frames), first + np.arange(length), target_f0_hz(syllable.tone, length, manner.reach)
    )
    redrawn = redraw(sound * _evening_out(power, first, last), own_hz, target_hz, source)
    return np.concatenate([piece[:skipped], redrawn, piece[skipped + len(sound) :]])


def _evening_out(power: Floats, first: int, last: int) -> Floats:
    """A gain that fills the dips in loudness that came with the old tone, and would give it away."""
    lift_db = np.zeros(len(power), np.float32)
    level = smooth(power, 3)[first:last] + 1e-12
    lift_db[first:last] = (0.6 * 10 * np.log10(level.max() / level) - 2).clip(0, MAX_LIFT_DB)
    lift_db[first : first + 3] = 0
    return 10 ** (smooth(lift_db.repeat(FRAME), 3 * FRAME) / 20)


def _with_aspiration(piece: Floats, offset: int, syllable: SyllableResult, manner: Manner) -> Floats:
    initial, codes = syllable.initial, {point.code for point in syllable.feedback}
    if initial.burst_s is None or initial.voicing_s is None:
        return piece
    burst, voicing = (
        max(0, round(time_s * RATE) - offset) for time_s in (initial.burst_s, initial.voicing_s)
    )
    if voicing < burst and codes & {"prevoiced", "unaspirated"}:
        silenced = max(0, voicing - 30 * MS)
        piece = splice(piece, silenced, burst - MS, np.zeros(max(0, burst - MS - silenced), np.float32))
    voicing = voicing if voicing >= burst else burst + 8 * MS
    if not codes & {"unaspirated", "weak_aspiration", "aspirated", "long_aspiration"} or voicing >= len(
        piece
    ):
        return piece
    low_ms, high_ms = vot_range_ms(initial.expected)
    if initial.expected in ASPIRATED and "long_aspiration" not in codes:
        # An affricate's friction may be long already: what it lacks is the breath after it.
        length = max(round((low_ms + high_ms) / 2 * MS) - (voicing - burst), (40 if initial.ok else 85) * MS)
        return splice(
            piece, voicing - MS, voicing - MS, breath(piece, voicing, length, level_db=manner.breath_db)
        )
    wanted = round((low_ms + (high_ms - low_ms) / (2 if initial.ok else 5)) * MS)
    if initial.expected not in STOPS and not initial.ok:
        wanted = min(wanted, (voicing - burst) * 2 // 5)
    start, end = burst + wanted - 2 * MS, min(voicing - manner.kept_ms * MS, len(piece))
    return splice(piece, start, end) if end > start else piece
