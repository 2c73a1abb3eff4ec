"""A long prompt in parts that can be said in one breath."""

from tutor.mandarin.prompt import Prompt

LONGEST_CLAUSE = 16
"""In syllables. Text without punctuation is cut at the next word after this many."""


def clauses(prompt: Prompt) -> list[range]:
    """The indices of each clause's syllables."""
    syllables, found, start = prompt.syllables, [], 0
    for index in range(1, len(syllables)):
        # Even one endless "word" is cut somewhere.
        longest = LONGEST_CLAUSE if syllables[index].starts_word else 2 * LONGEST_CLAUSE
        if syllables[index - 1].after.strip() or index - start >= longest:
            found.append(range(start, index))
            start = index
    return [*found, range(start, len(syllables))]


def excerpt(prompt: Prompt, part: range) -> Prompt:
    """Some syllables of a prompt, with the tones that they have there."""
    if len(part) == len(prompt.syllables):
        return prompt
    syllables = prompt.syllables[part.start : part.stop]
    return Prompt(" ".join(syllable.pinyin for syllable in syllables), syllables)
