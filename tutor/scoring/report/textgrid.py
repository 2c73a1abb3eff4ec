"""An assessment as a TextGrid, to open beside its recording in Praat."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from tutor.scoring.assessment import Assessment, Final, Initial, ReadingEvent, SyllableResult, Tone

Interval = tuple[float, float, str]


def write_textgrid(assessment: Assessment, duration_s: float, path: Path) -> None:
    """Tiers: syllables, phones, tones, vot and events. A wrong part reads "p → b ✗": expected, then heard.

    Syllables that were not said are left out. On a retry, the one interval gives the reason.
    """
    from praatio import textgrid

    said = [syllable for syllable in assessment.syllables if syllable.said]
    events = map(_event, assessment.events)
    tiers: dict[str, Iterable[Interval]] = {
        "syllables": ((s.start_s, s.end_s, s.pinyin) for s in said),
        "phones": (phone for s in said for phone in _phones(s)),
        "tones": ((_final_start_s(s), s.end_s, _label(s.tone)) for s in said),
        "vot": (vot for s in said for vot in _vot(s.initial)),
        "events": [(0.0, duration_s, f"retry: {assessment.reason}")] if assessment.reason else events,
    }
    grid = textgrid.Textgrid(0, duration_s)
    for name, intervals in tiers.items():
        grid.addTier(textgrid.IntervalTier(name, list(_in_order(intervals, duration_s)), 0, duration_s))
    grid.save(str(path), "long_textgrid", includeBlankSpaces=True)


def _label(part: Initial | Final | Tone) -> str:
    if part.ok:
        return str(part.expected)
    heard = "" if part.heard == part.expected else f" → {part.heard or '∅'}"
    return f"{part.expected or '∅'}{heard} ✗"


def _final_start_s(syllable: SyllableResult) -> float:
    return max(syllable.start_s, syllable.final.start_s)


def _phones(syllable: SyllableResult) -> Iterator[Interval]:
    initial = _label(syllable.initial)
    middle_s = _final_start_s(syllable) if initial else syllable.start_s
    yield syllable.start_s, middle_s, initial
    yield middle_s, syllable.end_s, _label(syllable.final)


def _vot(initial: Initial) -> Iterator[Interval]:
    if initial.burst_s is not None and initial.voicing_s is not None and initial.vot_ms is not None:
        start_s, end_s = sorted((initial.burst_s, initial.voicing_s))
        yield start_s, end_s, f"{initial.vot_ms:.0f} ms"


def _event(event: ReadingEvent) -> Interval:
    """A skip takes no time, and other speech may fill the gap that it leaves."""
    label = event.kind if event.kind in ("paused", "stopped") else f"{event.kind} {event.count}"
    return event.start_s, event.start_s if event.kind == "skipped" else event.end_s, label


def _in_order(intervals: Iterable[Interval], duration_s: float) -> Iterator[Interval]:
    """Praat wants intervals that do not overlap and have some length, so an instant gets a millisecond."""
    free_s = 0.0
    for start_s, end_s, label in sorted(intervals):
        start_s = max(min(start_s, duration_s - 0.001), free_s)
        end_s = min(max(end_s, start_s + 0.001), duration_s)
        if label and end_s > start_s:
            free_s = end_s
            yield start_s, end_s, label
