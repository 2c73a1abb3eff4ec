"""The syllables of Mandarin, and the initial and final that each is made of.

A *base* is a syllable's pinyin without its tone, with `v` for ü: "zhang", "lv", "ju". Finals have their full
form ("iou", "uei", "uen", "van"), and `ii` and `iii` are the vowels of zi and zhi.
"""

INITIALS = ("", *"b p m f d t n l g k h j q x zh ch sh r z c s".split())
"""The 21 initials after "" for none; y and w count as none. The order is that of the network's outputs."""

UNASPIRATED = ("b", "d", "g", "z", "zh", "j")
ASPIRATED = ("p", "t", "k", "c", "ch", "q")
TWINS = dict(zip(UNASPIRATED + ASPIRATED, ASPIRATED + UNASPIRATED, strict=True))
"""Each of the 12 consonants that have a VOT, and the one that differs from it by aspiration alone."""
STOPS = ("b", "d", "g", "p", "t", "k")
NEUTRAL = 5

# For each final: its spelling with no initial ("-" if it needs one), then the initials that it follows.
_CHART = {
    "a": "a b p m f d t n l g k h zh ch sh z c s",
    "o": "o b p m f l",
    "e": "e m d t n l g k h zh ch sh r z c s",
    "ai": "ai b p m d t n l g k h zh ch sh z c s",
    "ei": "ei b p m f d t n l g k h zh sh z",
    "ao": "ao b p m d t n l g k h zh ch sh r z c s",
    "ou": "ou p m f d t n l g k h zh ch sh r z c s",
    "an": "an b p m f d t n l g k h zh ch sh r z c s",
    "en": "en b p m f d n g k h zh ch sh r z c s",
    "ang": "ang b p m f d t n l g k h zh ch sh r z c s",
    "eng": "eng b p m f d t n l g k h zh ch sh r z c s",
    "ong": "- d t n l g k h zh ch r z c s",
    "er": "er",
    "i": "yi b p m d t n l j q x",
    "ii": "- z c s",
    "iii": "- zh ch sh r",
    "ia": "ya d l j q x",
    "ie": "ye b p m d t n l j q x",
    "iao": "yao b p m d t n l j q x",
    "iou": "you m d n l j q x",
    "ian": "yan b p m d t n l j q x",
    "in": "yin b p m n l j q x",
    "iang": "yang n l j q x",
    "ing": "ying b p m d t n l j q x",
    "iong": "yong j q x",
    "u": "wu b p m f d t n l g k h zh ch sh r z c s",
    "ua": "wa g k h zh ch sh r",
    "uo": "wo d t n l g k h zh ch sh r z c s",
    "uai": "wai g k h zh ch sh",
    "uei": "wei d t g k h zh ch sh r z c s",
    "uan": "wan d t n l g k h zh ch sh r z c s",
    "uen": "wen d t l g k h zh ch sh r z c s",
    "uang": "wang g k h zh ch sh",
    "ueng": "weng",
    "v": "yu n l j q x",
    "ve": "yue n l j q x",
    "van": "yuan j q x",
    "vn": "yun j q x",
}
FINALS = tuple(_CHART)
"""The order is that of the network's outputs."""
SPELLED_I = ("i", "ii", "iii")
"""The finals of ji, zi and zhi."""

_SHORT_FORMS = {"iou": "iu", "uei": "ui", "uen": "un", "ii": "i", "iii": "i"}


def written_final(final: str) -> str:
    """A final as pinyin writes it after an initial: "iou" -> "iu", "iii" -> "i"."""
    return _SHORT_FORMS.get(final, final)


def printed_final(final: str) -> str:
    """A final as a learner reads it: "iou" -> "iu", "van" -> "üan"."""
    return written_final(final).replace("v", "ü")


def spell(initial: str, final: str) -> str:
    """The base for these sounds, by pinyin's rules, whether or not Mandarin has such a syllable."""
    if not initial:
        alone = _CHART[final].split()[0]
        return written_final(final) if alone == "-" else alone
    written = written_final(final)
    return initial + (written.replace("v", "u") if initial in ("j", "q", "x") else written)


SYLLABLES: dict[str, tuple[str, str]] = {
    spell(initial, final): (initial, final)
    for final, (alone, *initials) in ((final, row.split()) for final, row in _CHART.items())
    for initial in (initials if alone == "-" else ["", *initials])
} | {"yo": ("", "iou")}  # An interjection too rare for a final of its own.
"""Every base, with its initial and final."""

_MARKS = {"a": "āáǎà", "e": "ēéěè", "i": "īíǐì", "o": "ōóǒò", "u": "ūúǔù", "ü": "ǖǘǚǜ"}


def with_mark(base: str, tone: int) -> str:
    """Pinyin as it is printed: ("lv", 4) -> "lǜ"."""
    text = base.replace("v", "ü")
    if tone == NEUTRAL:
        return text
    vowel = next((v for v in "aeo" if v in text), None) or [c for c in text if c in _MARKS][-1]
    return text.replace(vowel, _MARKS[vowel][tone - 1], 1)


def tone_name(tone: int, *, brief: bool = True) -> str:
    """As a learner reads it: "tone 3", or "neutral". In a sentence, where `brief` is off, "neutral tone"."""
    return f"tone {tone}" if tone != NEUTRAL else "neutral" if brief else "neutral tone"
