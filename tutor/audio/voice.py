"""The reference voice: a native recording of a prompt, or the nearest thing that can be made."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from tutor.acoustics.sound import RATE, Floats, resample
from tutor.audio.files import read_sound
from tutor.audio.voice_synthesis import hum_tones, join_syllables, trimmed
from tutor.errors import TutorError
from tutor.mandarin.parse import parse
from tutor.mandarin.prompt import Prompt
from tutor.mandarin.scripts import simplified
from tutor.mandarin.syllables import NEUTRAL, SYLLABLES
from tutor.resources import ASSETS, data_folder

BUILT_IN = ASSETS / "voice"
"""Where a bundle may carry the voice. Never written to."""
CREDIT = "Recorded by Chen Wang and Yue Tan for audio-cmn (Hugo Lopez, Shtooka), under CC BY-SA."

SYLLABLE_NAMES = tuple(f"{base}{tone}" for base in SYLLABLES if base != "yo" for tone in (1, 2, 3, 4))
"""The voice has no yo, and its files for tone 5 are not neutral tones."""
ALL_WORDS = "cmn-others.lacking"
"""An empty file of this name says that every word that the source has is here."""
MAX_WORD_SYLLABLES = 8
MARGIN_S = 0.12

_LABELS = {
    "recorded": "Native speaker",
    "redrawn": "A native speaker's syllable, redrawn",
    "joined": "Joined from a native speaker's syllables",
    "hum": "A hum of the tone",
}


@dataclass(frozen=True)
class Model:
    """What to imitate."""

    samples: Floats
    """At 16 kHz."""
    source: Literal["recorded", "redrawn", "joined", "hum"]

    @property
    def label(self) -> str:
        return _LABELS[self.source]


def file_name(name: str) -> str:
    """The voice's file for a numbered syllable, or for a word in simplified characters."""
    return f"cmn-{'jv4' if name == 'ju4' else name}.mp3"


def word_name(prompt: Prompt) -> str | None:
    """The name under which the voice would keep this prompt as one word, if it could have it."""
    is_word = len(prompt.syllables) <= MAX_WORD_SYLLABLES
    return simplified(prompt.hanzi) if is_word and all(s.hanzi for s in prompt.syllables) else None


class Voice:
    """Looks at the disk on every call, so a download takes effect file by file."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or data_folder() / "voice"

    @property
    def installed(self) -> bool:
        """Whether it has any recordings at all."""
        return any(any(folder.glob(file_name("*"))) for folder in (self.folder, BUILT_IN))

    def find(self, name: str) -> Path | None:
        paths = (folder / file_name(name) for folder in (self.folder, BUILT_IN))
        return next((path for path in paths if path.is_file()), None)

    def missing(self, names: Iterable[str]) -> list[str]:
        """Those that are neither here nor known to be lacking at the source."""
        return [name for name in dict.fromkeys(names) if not self.find(name) and not self._lacks(name)]

    def _lacks(self, name: str) -> bool:
        markers = [self.lack_marker(name).name, *[ALL_WORDS] * (not name.isascii())]
        return any((folder / marker).exists() for folder in (self.folder, BUILT_IN) for marker in markers)

    def lack_marker(self, name: str) -> Path:
        return (self.folder / file_name(name)).with_suffix(".lacking")

    def say(self, prompt: Prompt) -> Model:
        name = self._name_of_whole(prompt)
        if name and (recording := self.recording(name)) is not None:
            return Model(recording, "recorded")
        joined = join_syllables(prompt, self.recording)
        return Model(hum_tones(prompt), "hum") if joined is None else Model(joined, "joined")

    def _name_of_whole(self, prompt: Prompt) -> str | None:
        first, *others = prompt.syllables
        if not others and not first.erhua and first.spoken_tone != NEUTRAL:
            return f"{first.base}{first.spoken_tone}"
        word = word_name(prompt)
        return word if word and self.find(word) and _is_usual_reading(prompt, word) else None

    def recording(self, name: str) -> Floats | None:
        """One file at 16 kHz, with little silence around it. None if it is absent or has been damaged."""
        path = self.find(name)
        try:
            return trimmed(resample(*read_sound(path)), int(MARGIN_S * RATE)) if path else None
        except TutorError:
            return None


def _is_usual_reading(prompt: Prompt, word: str) -> bool:
    """Files go by characters alone, and 好吃 asked as hàochī must not be played as hǎochī."""
    usual = parse(word).syllables
    return len(usual) == len(prompt.syllables) and all(
        asked.base == said.base
        and {asked.spoken_tone, *asked.other_tones} & {said.spoken_tone, *said.other_tones}
        for asked, said in zip(prompt.syllables, usual, strict=True)
    )
