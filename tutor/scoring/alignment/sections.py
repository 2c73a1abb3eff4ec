"""A long reading and its text, divided where there is no doubt which syllable comes next.

Each section is then aligned and judged on its own, as a sentence is, and so need not wait for the rest.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import NamedTuple

from tutor.mandarin.prompt import Prompt
from tutor.scoring.alignment.viterbi import rough_match
from tutor.scoring.evidence.speech import Speech

ANCHOR_SYLLABLES = 2
"""This many on each side of a cut must each resemble the text, with nothing skipped or added among them."""
ANCHOR_LIKENESS = 2.0
"""Their mean. A syllable with both its initial and its final right has 4, and with one of them 0.8."""


class Section(NamedTuple):
    pieces: Sequence[Speech]
    syllables: range
    """Of the prompt."""


def find_sections(pieces: Sequence[Speech], prompt: Prompt) -> list[Section]:
    """They hold every piece and every syllable, in order."""
    edges = [(0, 0)]
    if len(pieces) > 1 and (heard := [each for piece in pieces for each in piece.heard]):
        match = rough_match(prompt.syllables, heard)
        read_as = {place: index for index, place in enumerate(match.places) if match.matched[index]}
        inside_variant = {i for variant in prompt.variants for i in range(variant.start + 1, variant.end)}
        for piece, count in enumerate(accumulate(len(each.heard) for each in pieces[:-1]), 1):
            index = read_as.get(count, 0)
            around = range(-ANCHOR_SYLLABLES, ANCHOR_SYLLABLES)
            if index <= edges[-1][1] or any(read_as.get(count + step) != index + step for step in around):
                continue
            odds = [match.odds[index + step] for step in around]
            if min(odds) > 0 and sum(odds) / len(odds) > ANCHOR_LIKENESS and index not in inside_variant:
                edges.append((piece, index))
    edges.append((len(pieces), len(prompt.syllables)))
    return [Section(pieces[start[0] : end[0]], range(start[1], end[1])) for start, end in pairwise(edges)]


def excerpt(prompt: Prompt, syllables: range) -> Prompt:
    start, end = syllables.start, syllables.stop
    variants = (
        replace(variant, start=variant.start - start, end=variant.end - start)
        for variant in prompt.variants
        if variant.start in syllables
    )
    return replace(prompt, syllables=prompt.syllables[start:end], variants=tuple(variants))
