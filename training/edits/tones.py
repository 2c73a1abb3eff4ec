"""Native syllables with other pitch contours and lengths: every tone in every voice, and contours that are none.

Some keep their own contour, so that the marks of resynthesis tell the network nothing.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from training.data.utterances import Label, Utterance
from tutor.acoustics.cochleagram import FRAME
from tutor.acoustics.filters import smooth
from tutor.acoustics.resynthesis import redraw
from tutor.acoustics.sound import Floats
from tutor.mandarin.syllables import NEUTRAL

NO_TONE = 6
MOST_SEMITONES = 10
"""From the middle of the voice. Further than this, the tracker has changed octave."""


def contour(tone: int, frames: int, rng: Generator) -> Floats:
    """Semitones from the middle of the voice, in any of the forms that natives give a tone on its own."""
    u = rng.uniform
    top, bottom = u(2.5, 6.5), -u(3, 7)
    if tone == 1:
        level = top * u(0.5, 1.1)
        points = [
            (0, level + u(-0.9, 0.7)),
            (0.25, level),
            (0.8, level + u(-0.9, 0.5)),
            (1, level + u(-1.4, 0.9)),
        ]
    elif tone == 2:
        low, dip = bottom * u(0.1, 0.7), u(0, 1.6)
        high = low + max(top * u(0.4, 1.2) - low, 3.5, 3.5 * dip)
        points = [
            (0, low + dip),
            (u(0.05, 0.25), low),
            (u(0.25, 0.45), low + 0.3),
            (u(0.85, 0.99), high),
            (1, high),
        ]
    elif tone == 3 and frames > 26 and rng.random() < 0.65:
        fall, turn = u(2.2, 6), u(0.33, 0.62)
        rise = u(1.5, min(11, 2.4 * fall))
        points = [(0, fall), (0.08, fall * u(0.75, 1)), (turn - 0.07, 0), (turn + 0.07, 0.1), (1, rise)]
        points = [(at, bottom + height) for at, height in points]
    elif (
        tone == 3
    ):  # The low third tone falls at once and levels out, where the fourth holds and then plunges.
        fall, floor = u(2.5, 8), u(0.6, 0.99)
        points = [
            (0, fall),
            (0.1, fall * u(0.8, 1.02)),
            (floor / 2, fall * u(0.3, 0.65)),
            (floor, 0),
            (1, u(-0.3, 0.8)),
        ]
        points = [(at, bottom + height) for at, height in points]
    elif tone == 4 and rng.random() < 0.25:  # A curt fourth tone peaks before its voice begins.
        high = top + u(0.5, 3.5)
        fall = max(high - bottom * u(0.4, 1.2), 8)
        points = [(0, high), (0.5, high - fall * u(0.5, 0.72)), (u(0.8, 0.99), high - fall), (1, high - fall)]
    elif tone == 4:
        high = top + u(0, 2.5)
        low = min(bottom * u(0, 1.2), high - 6.5)
        points = [(0, high + u(-1.5, 0.8)), (u(0.17, 0.42), high - u(0, 0.6)), (u(0.7, 0.99), low), (1, low)]
    elif rng.random() < 0.6:
        low = min(bottom * u(0.3, 1), top - 5.5)
        points = [(0, low), (0.1, low + 0.5), (u(0.45, 0.65), top), (1, low + u(-0.5, 2))]
    else:
        sign, turns = rng.choice([-1, 1]), int(rng.integers(4, 7))
        points = [(k / turns, sign * (-1) ** k * u(2, 4)) for k in range(turns + 1)]
    line = np.interp(np.linspace(0, 1, frames), *zip(*points, strict=True))
    width = max(3, int(frames * u(0.08, 0.22)))
    wobble = smooth(rng.normal(0, u(0, 0.5), frames), 7)
    return smooth(np.pad(line, width, "edge"), width)[width:-width] + wobble


def learners_contour(tone: int, frames: int, rng: Generator) -> Floats:
    """A beginner's own tune that a teacher hears as tone 1, 2 or 4, though it lies where natives' third tone does."""
    u, middle = rng.uniform, rng.uniform(-4, 1.5)
    if tone == 1:
        points = [(0, u(-0.3, 0.8)), (0.5, 0), (1, u(-0.8, 0.3))]
    elif tone == 2:
        sag = u(0.3, 1.6)
        points = [(0, -1.5 + sag), (u(0.25, 0.45), -1.5), (1, u(2, 6))]
    else:
        fall = u(3.5, 7)
        points = [(0, fall / 2), (u(0.2, 0.5), fall * u(0.25, 0.5)), (1, -fall / 2)]
    line = np.interp(np.linspace(0, 1, frames), *zip(*points, strict=True))
    return middle + smooth(np.pad(line, 5, "edge"), 5)[5:-5] + smooth(rng.normal(0, u(0, 0.4), frames), 7)


def can_redraw(utterance: Utterance) -> bool:
    """Creak leaves too few clear cycles to move."""
    label = utterance.labels[0]
    voiced = np.isfinite(utterance.f0_hz[label.middle // FRAME : label.end // FRAME])
    f0_hz = utterance.f0_hz[label.middle // FRAME : label.end // FRAME][voiced]
    if len(f0_hz) < 8 or np.abs(np.log2(f0_hz / utterance.mid_f0_hz)).max() > 0.8:
        return False
    first, last = np.flatnonzero(voiced)[[0, -1]]
    return bool(first <= 3 and voiced[first : last + 1].all() and voiced.mean() > 0.75)


def with_tone(utterance: Utterance, tone: int, length_s: float, shift: float, rng: Generator) -> Utterance:
    """One syllable in `tone`, with its final `length_s` long, in a voice `shift` semitones higher."""
    label = utterance.labels[0]
    source, move = _pace(utterance, length_s * 100 * FRAME / (label.end - label.middle))
    first = label.middle // FRAME
    voiced = np.flatnonzero(np.isfinite(utterance.f0_hz[: label.end // FRAME]))
    last = max(first + 4, round(move((voiced[-1] + 1) * FRAME) / FRAME))
    by_learner = tone in (1, 2, 4) and last - first > 22 and rng.random() < 0.35
    line = (learners_contour if by_learner else contour)(tone, last - first, rng)
    frames = np.arange(len(source) - 1)
    target = np.interp(
        frames, [first - 10, *range(first, last)], [line[0] - (tone == 4) * rng.uniform(0, 4), *line]
    )
    mid_f0_hz = utterance.mid_f0_hz * 2 ** (shift / 12)
    target_hz = (mid_f0_hz * 2 ** (target / 12)).clip(48, 640)
    if tone in (3, 4) and rng.random() < 0.25:  # Creak: slow, uneven cycles at the bottom of the contour.
        bottom = (target < line.min() + rng.uniform(0.3, 2.5)) & (frames >= first + 4)
        target_hz[bottom] = (target_hz * rng.uniform(0.35, 0.9, len(frames)))[bottom].clip(min=40)
    samples = redraw(utterance.samples, utterance.f0_hz, target_hz, source)
    # A voice is softer at the bottom of its range.
    samples *= 10 ** (
        rng.uniform(0, 0.9) * smooth((target - line.max()).repeat(FRAME), FRAME).clip(max=0) / 20
    )
    changed = utterance.changed(samples, move)
    return replace(changed, labels=(replace(changed.labels[0], tones=(tone,)),), mid_f0_hz=mid_f0_hz)


def with_own_tone(utterance: Utterance, stretch: float, shift: float, rng: Generator) -> Utterance:
    """The same contours, wider or narrower, slower or quicker, in a voice `shift` semitones higher."""
    source, move = _pace(utterance, stretch * np.exp(rng.normal(0, 0.12, len(utterance.labels))))
    own_hz = utterance.f0_hz[source[:-1].astype(int).clip(0, len(utterance.f0_hz) - 1)]
    return _sung(utterance, 12 * np.log2(own_hz / utterance.mid_f0_hz), (source, move), shift, rng)


def in_a_monotone(utterance: Utterance, shift: float, rng: Generator) -> Utterance:
    """Every syllable all but level, at one height or slowly sinking. Each keeps the length and loudness of its tone."""
    own = np.nan_to_num(12 * np.log2(utterance.f0_hz / utterance.mid_f0_hz)).clip(-6, 6)
    sinking = np.linspace(0.5, -0.5, len(own)) * rng.uniform(-0.3, 1) * min(len(own) / 100, 3)
    line = rng.normal(0, 1.5) + own * rng.uniform(0, 0.12) + sinking + smooth(rng.normal(0, 0.3, len(own)), 7)
    mid_f0_hz = utterance.mid_f0_hz * 2 ** (shift / 12)
    samples = redraw(utterance.samples, utterance.f0_hz, (mid_f0_hz * 2 ** (line / 12)).clip(48, 640))
    labels = []
    for label in utterance.labels:
        line = _line(utterance, label)
        is_level = label.tones not in ((), (NEUTRAL,)) and len(_clear(line)) > 0.7 * len(line)
        labels.append(replace(label, tones=(1, NO_TONE) if is_level else ()))
    return replace(utterance, samples=samples, labels=tuple(labels), mid_f0_hz=mid_f0_hz)


def with_borrowed_tones(
    utterance: Utterance,
    donor: Utterance,
    lent: Sequence[Label],
    stretch: float,
    shift: float,
    rng: Generator,
) -> Utterance:
    """The tones and rhythm of as many other syllables, so that knowing the words does not tell their tones."""
    own_lengths, lengths = (
        np.array([max(label.end - label.middle, FRAME) for label in labels])
        for labels in (utterance.labels, lent)
    )
    source, move = _pace(
        utterance, stretch * (lengths / lengths.mean() * own_lengths.mean() / own_lengths).clip(0.6, 1.7)
    )
    frames, heights, labels = [], [], []
    for label, other in zip(utterance.labels, lent, strict=True):
        line = _line(donor, other)
        clear = _clear(line)
        is_clear = len(clear) > max(0.7 * len(line), 3)
        if is_clear:
            first, last = move(label.middle) / FRAME, move(label.end) / FRAME
            frames += [*(first + (last - first) * ((clear + 0.5) / len(line)) ** rng.uniform(0.85, 1.4))]
            heights += [*line[clear]]
        own = _line(utterance, label)
        # Creak keeps its old pitch, and a light syllable its weak vowel.
        takes_it = label.tones and len(_clear(own)) > 0.8 * len(own)
        fits = is_clear and takes_it and (NEUTRAL in label.tones) == (NEUTRAL in other.tones)
        labels.append(replace(label, tones=other.tones if fits else ()))
    if not frames:
        return with_own_tone(utterance, stretch, shift, rng)
    line = np.interp(np.arange(len(source) - 1) + 0.5, frames, heights)
    return _sung(replace(utterance, labels=tuple(labels)), line, (source, move), shift, rng)


def with_some_tones_drawn(utterance: Utterance, chance: float, rng: Generator) -> Utterance:
    """Some syllables in a drawn tone among natural ones, as a learner might say them: only the pitch tells."""
    target_hz, labels = np.full(len(utterance.f0_hz), np.nan), list(utterance.labels)
    lines = [_line(utterance, label) for label in labels]
    clears = [_clear(line) for line in lines]
    heights = np.array(
        [np.median(line[clear]) if len(clear) else 0 for line, clear in zip(lines, clears, strict=True)]
    )
    for index, (label, line, clear) in enumerate(zip(utterance.labels, lines, clears, strict=True)):
        if (
            label.middle < 0
            or not label.tones
            or len(clear) < max(8, 0.65 * len(line))
            or rng.random() > chance
        ):
            continue
        tone, first = int(rng.choice([1, 2, 3, 4], p=[0.3, 0.27, 0.18, 0.25])), label.middle // FRAME
        around = np.delete(heights, index)[max(0, index - 4) : index + 4].sum() / min(len(labels) + 1, 8)
        drawn = around + contour(tone, clear[-1] + 1 - clear[0], rng) * rng.uniform(0.6, 1.05)
        # A voiced initial leads up to it.
        start = max(0, min(label.start // FRAME, first - 1))
        lead = np.linspace(line[clear[0]], drawn[0], first + clear[0] - start)
        target_hz[start : first + clear[-1] + 1] = utterance.mid_f0_hz * 2 ** (np.append(lead, drawn) / 12)
        labels[index] = replace(label, tones=(tone,))
    samples = redraw(utterance.samples, utterance.f0_hz, target_hz.clip(48, 640))
    f0_hz = np.where(np.isfinite(target_hz + utterance.f0_hz), target_hz, utterance.f0_hz)
    return replace(utterance, samples=samples, f0_hz=f0_hz, labels=tuple(labels))


def _line(utterance: Utterance, label: Label) -> Floats:
    """A final's clear pitch, in semitones from the middle of the voice."""
    return 12 * np.log2(
        utterance.f0_hz[max(label.middle, 0) // FRAME : label.end // FRAME] / utterance.mid_f0_hz
    )


def _clear(line: Floats) -> NDArray[np.intp]:
    """The frames whose pitch can be believed."""
    return np.flatnonzero(np.abs(line) < MOST_SEMITONES)


def _sung(
    utterance: Utterance,
    line: Floats,
    pace: tuple[Floats, Callable[[int], float]],
    shift: float,
    rng: Generator,
) -> Utterance:
    source, move = pace
    line = line * rng.uniform(0.7, 1.25)
    if (
        len(utterance.labels) == 2
    ):  # Some speakers let the second syllable of a word sink well below the first.
        first, second = (label.moved(move) for label in utterance.labels)
        sinking = np.interp(
            np.arange(len(line)) * FRAME, [first.end - 3 * FRAME, second.middle + 3 * FRAME], [0.4, -0.6]
        )
        line = line + sinking * rng.uniform(0, 5.5 if second.tones == (4,) else 3) * (rng.random() < 0.6)
    mid_f0_hz = utterance.mid_f0_hz * 2 ** (shift / 12)
    samples = redraw(utterance.samples, utterance.f0_hz, (mid_f0_hz * 2 ** (line / 12)).clip(48, 640), source)
    return replace(utterance.changed(samples, move), mid_f0_hz=mid_f0_hz)


def stands_alone(utterance: Utterance, label: Label) -> bool:
    """Whether a syllable of running speech would still be heard as its tone if it were cut out."""
    line = _line(utterance, label)
    line = line[np.isfinite(line)]
    if len(line) < 8 or np.abs(line).max() > MOST_SEMITONES:
        return False
    fall, rise = line[: line.argmin() + 1].max() - line.min(), line[-1] - line.min()
    return {
        (1,): np.ptp(line) < 2 and line.mean() > 0,
        (2,): rise > 3 and rise > 2 * fall,
        (3,): line.mean() < -1.5 and fall > max(2, rise),
        (4,): fall > 5 and line.max() > 2,
    }.get(label.tones, False)


def with_other_loudness(utterance: Utterance, rng: Generator) -> Utterance:
    """Each final swelling or fading. Some speakers' endings are all but lost, above all in a fourth tone."""
    knots, levels_db = [], []
    for label in utterance.labels:
        fade_db = rng.normal(-3, 4) - rng.uniform(0, 22) * (
            label is utterance.labels[-1] and rng.random() < 0.5
        )
        knots += [
            label.middle + share * (label.end - label.middle) for share in (0, rng.uniform(0.2, 0.55), 0.97)
        ]
        levels_db += [0, rng.normal(0, 2), fade_db]
    gain = np.interp(np.arange(len(utterance.samples)), knots, 10 ** (np.array(levels_db) / 20))
    return replace(utterance, samples=(utterance.samples * gain).astype(np.float32))


def with_glottal_break(utterance: Utterance, rng: Generator) -> Utterance:
    """A long last third tone whose voice all but stops at the bottom, as some speakers' does."""
    label = utterance.labels[-1]
    if label.end - label.middle < 35 * FRAME:
        return utterance
    shares = np.array(
        [rng.uniform(0.12, 0.25), rng.uniform(0.28, 0.4), rng.uniform(0.5, 0.66), rng.uniform(0.7, 0.8)]
    )
    knots, depth_db = label.middle + shares * (label.end - label.middle), -rng.uniform(10, 45)
    gain_db = np.interp(np.arange(len(utterance.samples)), knots, [0, depth_db, depth_db, rng.uniform(-8, 3)])
    return replace(utterance, samples=(utterance.samples * 10 ** (gain_db / 20)).astype(np.float32))


def without_rise(utterance: Utterance, rng: Generator) -> Utterance:
    """A dipping third tone that ends at its lowest point. Its final is then only partly there."""
    label = utterance.labels[0]
    end = int(label.middle + (label.end - label.middle) * rng.uniform(0.4, 0.55))
    fade = np.interp(np.arange(len(utterance.samples)), [end - rng.integers(300, 1200), end + 200], [1, 0])
    final = label.final if label.final in ("a", "i", "ii", "iii", "u", "v") else None
    return replace(
        utterance, samples=utterance.samples * fade, labels=(replace(label, end=end, final=final),)
    )


def _pace(utterance: Utterance, stretch: float | Floats) -> tuple[Floats, Callable[[int], float]]:
    """Where each frame comes from when the finals are `stretch` times as long, and where each sample goes."""
    old, new = [0.0], [0.0]
    for label, factor in zip(utterance.labels, np.broadcast_to(stretch, len(utterance.labels)), strict=True):
        # The first 20 ms carry the consonant's place, and are left as they are.
        held = max(label.middle // FRAME + 2, old[-1] + 1)
        end = max(label.end // FRAME, held + 1)
        new += [new[-1] + held - old[-1], new[-1] + held - old[-1] + max(1, round((end - held) * factor))]
        old += [held, end]
    rest = max(len(utterance.f0_hz) - old[-1], 1)
    old, new = [*old, old[-1] + rest], [*new, new[-1] + rest]
    return np.interp(np.arange(new[-1] + 1), new, old), lambda at: np.interp(at / FRAME, old, new) * FRAME
