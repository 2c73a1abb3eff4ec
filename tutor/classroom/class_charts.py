"""A student's VOT and tones against native ranges, as SVG for the report page and the Teach view alike."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from tutor.classroom.class_report import Summary
from tutor.mandarin.syllables import ASPIRATED, UNASPIRATED
from tutor.scoring.assessment import Tone
from tutor.scoring.norms import tone_band, vot_range_ms

WIDTH = 480
CONSONANTS = tuple(each for pair in zip(UNASPIRATED, ASPIRATED, strict=True) for each in pair)

_VOT_AXIS_MS = (-100, 250)
_ROW = 18
_MOST_MARKS = 40  # In one row or panel. More would only blot it.


@dataclass(frozen=True)
class Ink:
    text: str = "#5F6274"
    grid: str = "#E3E3EB"
    band: str = "#CFEBDC"
    right: str = "#4F46DB"
    wrong: str = "#BE2F35"


def vot_chart(summary: Summary, ink: Ink) -> str:
    """A row for each consonant, with a dot for a right take and a cross for a wrong one. "" with no VOT."""
    initials = [initial for initial in CONSONANTS if initial in summary.vot_ms]
    if not initials:
        return ""
    low_ms, high_ms = _VOT_AXIS_MS
    bottom = _ROW * len(initials)

    def x(vot_ms: float) -> float:
        return round(34 + (min(max(vot_ms, low_ms), high_ms) - low_ms) / (high_ms - low_ms) * (WIDTH - 60), 1)

    parts = []
    for tick in range(low_ms, high_ms + 1, 50):
        parts.append(f'<path d="M{x(tick)} 0V{bottom}" stroke="{ink.grid if tick else ink.text}"/>')
        parts.append(_text(x(tick), bottom + 15, f"{tick}{' ms' * (tick == high_ms)}", ink))
    for row, initial in enumerate(initials):
        y, (start, end) = row * _ROW + _ROW // 2, map(x, vot_range_ms(initial))
        parts.append(_text(12, y + 4, initial, ink))
        parts.append(
            f'<rect x="{start}" y="{y - 7}" width="{end - start:.1f}" height="14" rx="4" fill="{ink.band}"/>'
        )
        takes = [s.initial for s in summary.syllables if s.initial.expected == initial]
        for take in (take for take in takes[:_MOST_MARKS] if take.vot_ms is not None):
            at = x(take.vot_ms or 0)
            dot = f'<circle cx="{at}" cy="{y}" r="3.5" fill="{ink.right}"/>'
            cross = f'<path d="M{at} {y}m-4-4l8 8m0-8l-8 8" stroke="{ink.wrong}" stroke-width="2"/>'
            parts.append(dot if take.ok else cross)
    return _svg(bottom + 22, "Voice onset time of each consonant, against the native range", parts)


def tone_chart(summary: Summary, ink: Ink) -> str:
    """A panel for each tone, with a solid line for a right take and a dashed one for a wrong one."""
    parts, step = [], WIDTH / 4
    for number in (1, 2, 3, 4):
        left = (number - 1) * step + 4
        tones = [s.tone for s in summary.syllables if s.tone.expected == number]
        parts.append(
            f'<rect x="{left}" y="1" width="{step - 8}" height="96" rx="6" fill="none" stroke="{ink.grid}"/>'
        )
        for shape in sorted({tone.shape or str(number) for tone in tones} or {str(number)}):
            low, _, high = (_points(list(edge), left) for edge in tone_band(shape))
            parts.append(f'<polygon points="{" ".join([*low, *high[::-1]])}" fill="{ink.band}"/>')
        parts += [_contour(tone, left, ink) for tone in tones[:_MOST_MARKS]]
        tally = summary.tones.get(number)
        parts.append(_text(left + step / 2 - 4, 113, f"tone {number}" + (f": {tally}" if tally else ""), ink))
    return _svg(120, "Pitch of each tone, against the native band", parts)


def _contour(tone: Tone, left: float, ink: Ink) -> str:
    style = f'stroke="{ink.right}"' if tone.ok else f'stroke="{ink.wrong}" stroke-dasharray="4 3"'
    return (
        f'<polyline points="{" ".join(_points(tone.contour, left))}" fill="none" stroke-width="1.5" {style}/>'
    )


def _points(levels: Sequence[float | None], left: float) -> list[str]:
    """Pitch levels from 1 to 5, spread across a panel."""
    spacing = (WIDTH / 4 - 20) / max(1, len(levels) - 1)
    return [
        f"{left + 6 + i * spacing:.1f},{94 - min(max(level, 0), 6) * 15:.1f}"
        for i, level in enumerate(levels)
        if level is not None
    ]


def _text(x: float, y: float, text: str, ink: Ink) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="middle" font-size="12" fill="{ink.text}">{text}</text>'


def _svg(height: int, description: str, parts: Iterable[str]) -> str:
    size = f'width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}"'
    return f'<svg {size} role="img" aria-label="{description}">{"".join(parts)}</svg>'
