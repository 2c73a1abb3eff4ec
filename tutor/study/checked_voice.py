"""The reference voice, less its faults: about one syllable file in fifty holds another syllable than its name.

Its pā has no aspiration, and its pà is pài. A learner who copied them would learn the mistake. So no file is
offered whose initial or final the tutor would itself mark wrong.
"""

from functools import lru_cache
from pathlib import Path

import tutor
from tutor.acoustics.sound import RATE, Floats
from tutor.audio.voice import SYLLABLE_NAMES, Model, Voice, word_name
from tutor.audio.voice_synthesis import hum_tones
from tutor.errors import TutorError
from tutor.mandarin.prompt import Prompt

EASIEST_TO_REDRAW = "1243"


class CheckedVoice(Voice):
    def say(self, prompt: Prompt) -> Model:
        name = self._name_of_whole(prompt)
        if not name or not self._is_wrong(name):
            return super().say(prompt)
        word = word_name(prompt)
        other_speaker = self.recording(word) if word else None
        if other_speaker is not None and tutor.analyze(other_speaker, RATE, prompt).ok:
            return Model(other_speaker, "recorded")
        redrawn = self.recording(name)
        return Model(hum_tones(prompt), "hum") if redrawn is None else Model(redrawn, "redrawn")

    def recording(self, name: str) -> Floats | None:
        """A wrong file gives way to the same syllable in another tone, redrawn, or else is mended."""
        if not self._is_wrong(name):
            return super().recording(name)
        from tutor.scoring.correction import correct

        for other in sorted((name[:-1] + tone for tone in EASIEST_TO_REDRAW), key=self._is_wrong):
            if (sound := super().recording(other)) is not None:
                redrawn = correct(sound, RATE, tutor.analyze(sound, RATE, name))
                if tutor.analyze(redrawn, RATE, name).ok:
                    return redrawn
        return None

    def unaltered(self, name: str) -> Floats | None:
        """The file just as the speaker said it. None if it is wrong, where `recording` has a stand-in."""
        return None if self._is_wrong(name) else super().recording(name)

    def _is_wrong(self, name: str) -> bool:
        path = self.find(name) if name in SYLLABLE_NAMES else None
        try:
            return path is not None and _is_wrong(path.parent, name, path.stat().st_mtime_ns)
        except TutorError:  # Without the models it cannot be checked, but it can still be played.
            return False


@lru_cache(maxsize=len(SYLLABLE_NAMES))
def _is_wrong(folder: Path, name: str, _modified: int) -> bool:
    sound = Voice(folder).recording(name)
    if sound is None:
        return False
    verdict = tutor.analyze(sound, RATE, name)
    return verdict.reason == "other_speech" or not all(s.initial.ok and s.final.ok for s in verdict.syllables)
