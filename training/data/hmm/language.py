"""What Kaldi is told about Mandarin: the units and their HMMs, the lexicon, and the tree's questions.

All boundaries are one symbol, whose model depends on the phones on its two sides. A decision tree ties those
contexts as it would tie triphones. The phones themselves are context-free, as in the paper.
"""

from collections.abc import Container, Iterator
from pathlib import Path

from training.data.corpus import Clip, plain
from training.data.hmm.kaldi import run, write_lines
from tutor.mandarin.syllables import ASPIRATED, FINALS, INITIALS, STOPS, SYLLABLES, UNASPIRATED

SILENCE, BOUNDARY = "sil", "|"
PHONES = (SILENCE, *INITIALS[1:], *FINALS)
UNIT_IDS = {unit: number for number, unit in enumerate((*PHONES, BOUNDARY), 1)}
UNITS = {number: unit for unit, number in UNIT_IDS.items()}
WORD_IDS = {base: number for number, base in enumerate(SYLLABLES, 1)}
MONOPHTHONGS = ("a", "e", "i", "ii", "iii", "u", "v")
PAUSE_COST = 2.0
"""Minus the log probability of a pause between two syllables."""

_CONSONANT_CLASSES = (
    "b p m f", "b p", "d t n l", "d t", "g k h", "g k", "j q x", "zh ch sh r", "zh ch sh", "z c s", "m n",
    "m n l r", "f h x sh s", "x sh s", "b d g", "p t k", "p t k h", "z zh j", "c ch q",
    "j q x zh ch sh z c s", "b d g p t k z zh j c ch q",
)  # fmt: skip
_FINAL_ENDS = (
    ("n",), ("ng",), ("n", "ng"), ("a",), ("e",), ("i",), ("ii",), ("ai", "ei"), ("o", "u"), ("ao", "ou"),
    ("i", "v"), ("a", "e", "o", "er"),
)  # fmt: skip
_FINAL_STARTS = (("a",), ("e",), ("i",), ("u", "o"), ("v",), ("i", "v"), ("a", "e", "ou"))


def bases(clip: Clip) -> list[str]:
    return [plain(syllable) for syllable in clip.row["pinyin"].split()]


def _ids(units: Container[str]) -> str:
    return " ".join(str(number) for unit, number in UNIT_IDS.items() if unit in units)


def _topology(boundaries: bool) -> Iterator[str]:
    long_finals = [final for final in FINALS if final not in MONOPHTHONGS]
    entries = [([p for p in PHONES if p not in long_finals], 3), (long_finals, 5), ([BOUNDARY], 1)]
    yield "<Topology>"
    for units, states in entries[: 3 if boundaries else 2]:
        yield f"<TopologyEntry> <ForPhones> {_ids(units)} </ForPhones>"
        for s in range(states):
            moves = f"{s} 0.75 <Transition> {s + 1} 0.25" if states > 1 else "1 1.0"
            yield f"<State> {s} <PdfClass> {s} <Transition> {moves} </State>"
        yield f"<State> {states} </State> </TopologyEntry>"
    yield "</Topology>"


def _lexicon(boundaries: bool) -> Iterator[str]:
    """Arcs for: silence, syllables with optional pauses, silence; with a boundary between any two phones."""
    boundary, silence = UNIT_IDS[BOUNDARY] if boundaries else 0, UNIT_IDS[SILENCE]
    start, after_silence, before_syllable, after_syllable, before_silence = range(5)
    yield f"{start} {after_silence} {silence} 0"
    yield f"{after_silence} {before_syllable} {boundary} 0"
    yield f"{after_syllable} {before_syllable} {boundary} 0"
    yield f"{after_syllable} {before_silence} {boundary} 0 {PAUSE_COST}"
    yield f"{before_silence} {after_silence} {silence} 0"
    for base, word in WORD_IDS.items():
        initial, final = SYLLABLES[base]
        if initial:
            inside = before_silence + 2 * word - 1
            yield f"{before_syllable} {inside} {UNIT_IDS[initial]} {word}"
            yield f"{inside} {inside + 1} {boundary} 0"
            yield f"{inside + 1} {after_syllable} {UNIT_IDS[final]} 0"
        else:
            yield f"{before_syllable} {after_syllable} {UNIT_IDS[final]} {word}"
    yield str(after_silence)


def _loop(boundaries: bool) -> Iterator[str]:
    """Any phones in any order. Each is a word of its own here."""
    yield from (f"0 1 {UNIT_IDS[phone]} {UNIT_IDS[phone]}" for phone in PHONES)
    yield f"1 0 {UNIT_IDS[BOUNDARY] if boundaries else 0} 0"
    yield "1"


def _questions() -> Iterator[str]:
    yield from (_ids([phone]) for phone in PHONES)
    yield from (_ids(group) for group in (INITIALS, FINALS, STOPS, ASPIRATED, UNASPIRATED))
    yield from (_ids(group.split()) for group in _CONSONANT_CLASSES)
    yield from (_ids([final for final in FINALS if final.endswith(ends)]) for ends in _FINAL_ENDS)
    yield from (_ids([final for final in FINALS if final.startswith(starts)]) for starts in _FINAL_STARTS)


def write_language(folder: Path, *, boundaries: bool) -> None:
    """Write `topo`, the lexicons `L.fst` and `loop.fst`, and for the tree `roots` and `questions`."""
    write_lines(folder / "topo", _topology(boundaries))
    write_lines(folder / "L.txt", _lexicon(boundaries))
    write_lines(folder / "loop.txt", _loop(boundaries))
    write_lines(folder / "questions", sorted(set(_questions())))
    roots = [f"not-shared not-split {UNIT_IDS[phone]}" for phone in PHONES]
    write_lines(folder / "roots", [*roots, f"shared split {UNIT_IDS[BOUNDARY]}"])
    for name in ("L", "loop"):
        run(folder, f"fstcompile {name}.txt | fstrmepsilon | fstarcsort --sort_type=olabel > {name}.fst")
