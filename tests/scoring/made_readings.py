"""Readings made to order, for tests of what is done with one once it is scored."""

from dataclasses import replace

from tests.study.made_takes import verdict
from tutor.mandarin.parse import parse
from tutor.mandarin.syllables import TWINS, UNASPIRATED
from tutor.scoring.assessment import Feedback

SYLLABLE_S = 0.25


def reading(text, *, heard=None, unsaid=(), pauses_s=None, boundary_gop=0.0, events=()):
    """An assessment and its prompt. `heard` maps (index, part) to what was wrongly heard there."""
    prompt, perfect, results, now_s = parse(text), verdict(text), [], 0.0
    for index, result in enumerate(perfect.syllables):
        now_s += (pauses_s or {}).get(index, 0)
        parts = {"initial": result.initial, "final": replace(result.final, start_s=now_s + 0.08)}
        for name, part in (parts | {"tone": result.tone}).items():
            wrong = (heard or {}).get((index, name))
            bad = index in unsaid or wrong is not None
            parts[name] = (
                replace(part, heard=wrong or part.heard, ok=False, score=2, gop=-4.0) if bad else part
            )
        plain = (
            (heard or {}).get((index, "initial")) == TWINS.get(result.initial.expected, "-") in UNASPIRATED
        )
        parts["feedback"] = (Feedback("unaspirated", "No puff."),) * plain
        end_s = now_s + SYLLABLE_S * (index not in unsaid)
        results.append(
            replace(
                result,
                **parts,
                start_s=now_s,
                end_s=end_s,
                said=index not in unsaid,
                boundary_within_gop=boundary_gop if result.initial.expected else None,
                boundary_across_gop=boundary_gop if index else None,
            )
        )
        now_s = end_s
    return replace(perfect, syllables=tuple(results), events=tuple(events)), prompt
