import pytest

from tutor.acoustics.sound import resample
from tutor.audio.files import read_sound


@pytest.fixture
def voice(shared):
    """A native syllable by its pinyin, at 16 kHz."""
    return lambda pinyin: resample(*read_sound(shared / f"audio-cmn/64k/syllabs/cmn-{pinyin}.mp3"))
