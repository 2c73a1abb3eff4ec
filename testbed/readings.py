"""Whether a prompt lets a reading pass, worked out from its syllables and variants with no sound."""

from tutor.mandarin.prompt import Prompt, Syllable


def passes(prompt: Prompt, pinyin: str, *, spoken: bool = False) -> bool:
    """`pinyin` is numbered, with the dictionary's tones; or with the tones as they are said, if `spoken`."""
    said = pinyin.split()

    def fits(syllable: Syllable, name: str) -> bool:
        tones = (syllable.spoken_tone, *syllable.other_tones, *(() if spoken else (syllable.tone,)))
        return name[:-1] == syllable.pinyin[:-1] and int(name[-1]) in tones

    def rest_fits(index: int, position: int) -> bool:
        if index == len(prompt.syllables):
            return position == len(said)
        ways = [(variant.end, variant.syllables) for variant in prompt.variants if variant.start == index]
        return any(
            position + len(way) <= len(said)
            and all(map(fits, way, said[position:]))
            and rest_fits(end, position + len(way))
            for end, way in [(index + 1, prompt.syllables[index : index + 1]), *ways]
        )

    return rest_fits(0, 0)
