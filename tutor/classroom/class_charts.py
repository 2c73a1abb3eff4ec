"""A student's VOT and tones against native ranges, as SVG for the report page and the Teach view alike."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tutor.classroom.class_report import Summary
from tutor.mandarin.syllables import ASPIRATED, NEUTRAL, UNASPIRATED
from tutor.scoring.assessment import Tone
from tutor.scoring.norms import tone_band, vot_range_ms

CONSONANTS = tuple(each for pair in zip(UNASPIRATED, ASPIRATED, strict=True) for each in pair)

_VOT_AXIS_MS = (-100, 250)
_ROW = 18
_MOST_MARKS = 40  # In one row or panel. More would only blot it.


@dataclass(frozen=True)
class Ink:
    """How a chart is drawn."""

    text: str = "#5F6274"
    grid: str = "#E3E3EB"
    band: str = "#CFEBDC"
    right: str = "#4F46DB"
    wrong: str = "#BE2F35"
    width: int = 480


class Trend(NamedTuple):
    name: str
    values: Sequence[int | None]


def vot_chart(summary: Summary, ink: Ink) -> str:
    """A row for each consonant, with a dot for a right take and a cross for a wrong one. "" with no VOT."""
    initials = [initial for initial in CONSONANTS if initial in summary.vot_ms]
    if not initials:
        return ""
    low_ms, high_ms = _VOT_AXIS_MS
    bottom = _ROW * len(initials)

    def x(vot_ms: float) -> float:
        return round(
            34 + (min(max(vot_ms, low_ms), high_ms) - low_ms) / (high_ms - low_ms) * (ink.width - 60), 1
        )

    parts = []
    for tick in range(low_ms, high_ms + 1, 50):
        parts.append(f'<path d="M{x(tick)} 0V{bottom}" stroke="{ink.grid if tick else ink.text}"/>')
        if tick % 100 == 0:
            parts.append(_text(x(tick), bottom + 15, f"{tick} ms" if tick else "0", ink))
    for row, initial in enumerate(initials):
        y, (start, end) = row * _ROW + _ROW // 2, map(x, vot_range_ms(initial))
        parts.append(_text(12, y + 4, initial, ink))
        parts.append(
            f'<rect x="{start}" y="{y - 7}" width="{end - start:.1f}" height="14" rx="4" fill="{ink.band}"/>'
        )
        for take in [each for each in summary.timed if each.expected == initial][:_MOST_MARKS]:
            at = x(take.vot_ms or 0)
            dot = f'<circle cx="{at}" cy="{y}" r="3.5" fill="{ink.right}"/>'
            cross = f'<path d="M{at} {y}m-4-4l8 8m0-8l-8 8" stroke="{ink.wrong}" stroke-width="2"/>'
            parts.append(dot if take.ok else cross)
    return _svg(bottom + 22, "Voice onset time of each consonant, against the native range", parts, ink)


def tone_chart(summary: Summary, ink: Ink, *, all_four: bool = True) -> str:
    """A panel for each tone, with a solid line for a right take and a dashed one for a wrong one.

    Unless `all_four`, only the tones that went wrong have one.
    """
    parts, step = [], ink.width / 4
    wrong = sorted({s.tone.expected for s in summary.syllables if not s.tone.ok})[:4]
    for place, number in enumerate((1, 2, 3, 4) if all_four else wrong):
        left = place * step + 4
        tones = [s.tone for s in summary.syllables if s.tone.expected == number]
        parts.append(
            f'<rect x="{left}" y="1" width="{step - 8}" height="96" rx="6" fill="none" stroke="{ink.grid}"/>'
        )
        for shape in sorted(
            {tone.shape for tone in tones if tone.shape} or {"1 2 3 4 5low".split()[number - 1]}
        ):
            low, _, high = (_points(list(edge), left, step) for edge in tone_band(shape))
            parts.append(f'<polygon points="{" ".join([*low, *high[::-1]])}" fill="{ink.band}"/>')
        parts += [_contour(tone, left, step, ink) for tone in tones[:_MOST_MARKS]]
        tally = summary.tones.get(number)
        name = "neutral" if number == NEUTRAL else f"tone {number}"
        count = f": {tally.right}/{tally.total}" if tally and all_four else ""
        parts.append(_text(left + step / 2 - 4, 113, name + count, ink))
    return _svg(120, "Pitch of each tone, against the native band", parts, ink)


def trend_chart(description: str, lines: Sequence[Trend], top: int, unit: str, ink: Ink) -> str:
    """Up to two figures over the term's assignments, which are numbered. The second has hollow dots."""
    count, bottom = len(lines[0].values), 108
    least = min([0, *(value for line in lines for value in line.values if value is not None)])
    floor = max(-top, least // 50 * 50)

    def x(index: int) -> float:
        return round(56 + (index + 0.5) / count * (ink.width - 64), 1)

    def y(value: float) -> float:
        return round(bottom - (min(max(value, floor), top) - floor) / (top - floor) * (bottom - 28), 1)

    parts = []
    for tick in sorted({floor, 0, top // 2 * (not floor), top}):
        parts.append(f'<path d="M56 {y(tick)}H{ink.width}" stroke="{ink.grid}"/>')
        parts.append(_text(26, y(tick) + 4, f"{tick}{unit}", ink))
    parts += [_text(x(i), bottom + 18, str(i + 1), ink) for i in range(0, count, count // 20 + 1)]
    for number, line in enumerate(lines):
        colour, left = (ink.right, ink.text)[number], 64 + 190 * number
        dashes, fill = ' stroke-dasharray="4 3"' * number, "none" if number else colour
        dots = [(x(i), y(value)) for i, value in enumerate(line.values) if value is not None]
        points = " ".join(f"{at},{height}" for at, height in dots)
        parts.append(
            f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="1.5"{dashes}/>'
        )
        for at, height in (*dots, (left, 9)):
            parts.append(f'<circle cx="{at}" cy="{height}" r="3.5" fill="{fill}" stroke="{colour}"/>')
        parts.append(_text(left + 10, 13, line.name, ink, anchor="start"))
    return _svg(bottom + 24, description, parts, ink)


def _contour(tone: Tone, left: float, width: float, ink: Ink) -> str:
    style = f'stroke="{ink.right}"' if tone.ok else f'stroke="{ink.wrong}" stroke-dasharray="4 3"'
    return f'<polyline points="{" ".join(_points(tone.contour, left, width))}" fill="none" stroke-width="1.5" {style}/>'


def _points(levels: Sequence[float | None], left: float, width: float) -> list[str]:
    """Pitch levels from 1 to 5, spread across a panel."""
    spacing = (width - 20) / max(1, len(levels) - 1)
    return [
        f"{left + 6 + i * spacing:.1f},{94 - min(max(level, 0), 6) * 15:.1f}"
        for i, level in enumerate(levels)
        if level is not None
    ]


def _text(x: float, y: float, text: str, ink: Ink, anchor: str = "middle") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}" font-size="12" fill="{ink.text}">{text}</text>'


def _svg(height: int, description: str, parts: Iterable[str], ink: Ink) -> str:
    size = f'width="{ink.width}" height="{height}" viewBox="0 0 {ink.width} {height}"'
    return f'<svg {size} role="img" aria-label="{description}">{"".join(parts)}</svg>'
