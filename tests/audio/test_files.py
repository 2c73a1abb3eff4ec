"""Sound files as phones, browsers, pipes and `cat` leave them. sounds/make.sh made the samples."""

import io
import random
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
import soundfile

from tutor.acoustics.sound import resample
from tutor.audio import ffmpeg, files
from tutor.audio.files import is_sound, read_sound
from tutor.errors import TutorError

SAMPLES = sorted(path for path in (Path(__file__).parent / "sounds").iterdir() if path.suffix != ".sh")
PHONE = Path(__file__).parent / "sounds/phone.m4a"


def glide(rate=16000):
    t = np.arange(int(0.2 * rate), int(1.2 * rate)) / rate
    return 0.5 * np.sin(2 * np.pi * (220 * t + 200 * t * t))


def encoded(kind, rate=16000, **options):
    soundfile.write(file := io.BytesIO(), glide(rate), rate, format=kind, **options)
    return file.getvalue()


def glides_in(samples, rate):
    """How many whole, undistorted copies of the rising tone it holds."""
    sound, tone = np.pad(resample(samples, rate), 2000), glide()
    size = len(sound) + len(tone)
    match = np.fft.irfft(np.fft.rfft(sound, size) * np.fft.rfft(tone[::-1], size)) / (tone @ tone)
    peaks = np.flatnonzero((match > 0.88) & (match < 1.1))
    return len(peaks) and 1 + int((np.diff(peaks) > 8000).sum())


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.name)
def test_every_kind_is_read_whole_whatever_its_name(path, tmp_path):
    renamed = shutil.copy(path, tmp_path / "录音 1.txt")
    assert is_sound(Path(renamed))
    for source in (renamed, path.read_bytes()):
        samples, rate = read_sound(source)
        assert len(samples) / rate == pytest.approx(1.2, abs=0.1)
        assert glides_in(samples, rate) == 1


def test_a_piped_flac_and_a_wav_with_no_length_are_read_exactly():
    flac, wav = bytearray(encoded("FLAC")), bytearray(encoded("WAV"))
    flac[22:42] = bytes(20)  # The number of samples, and their checksum.
    wav[4:8] = wav[40:44] = bytes(4)
    for data in (flac, wav):
        np.testing.assert_allclose(read_sound(bytes(data))[0], glide(), atol=1e-4)


@pytest.mark.parametrize("rates", [(16000, 16000), (48000, 16000, 24000)])
@pytest.mark.parametrize(
    ("kind", "subtype", "tag"),
    [
        ("MP3", None, b""),
        ("MP3", None, b"ID3\3\0\0\0\0\1\0" + bytes(128)),
        ("OGG", "OPUS", b""),
        ("OGG", None, b""),
    ],
    ids=["mp3", "tagged mp3", "opus", "vorbis"],
)
def test_joined_files_keep_every_part(kind, subtype, tag, rates):
    samples, rate = read_sound(b"".join(tag + encoded(kind, rate, subtype=subtype) for rate in rates))
    assert len(samples) / rate == pytest.approx(len(rates), abs=0.05)
    assert glides_in(samples, rate) == len(rates)


def test_an_mp3_with_no_header_is_kept_after_one_that_has_one():
    assert glides_in(*read_sound(encoded("MP3") + PHONE.with_name("no-header.mp3").read_bytes())) == 2


def test_an_mp3_that_is_cut_short_gives_what_it_has_and_prints_nothing(capfd):
    whole = encoded("MP3")
    assert 0.3 < len(read_sound(whole[: len(whole) * 2 // 3])[0]) / 16000 < 0.9
    with pytest.raises(TutorError, match="is damaged"):
        read_sound(whole[:21])
    assert capfd.readouterr().err == ""


def test_plain_files_start_no_decoder(monkeypatch):
    monkeypatch.setattr(ffmpeg, "decode", pytest.fail)
    for kind in ("WAV", "FLAC", "OGG", "MP3"):
        assert glides_in(*read_sound(encoded(kind))) == 1


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "gb18030"])
@pytest.mark.parametrize("text", ["怕\tpà", "ID3,pinyin", "caffè,咖啡", "#EXTM3U\nphone.m4a"])
def test_text_is_no_sound_whatever_its_name(tmp_path, text, encoding):
    (path := tmp_path / "list.mp3").write_text(text, encoding)
    assert not is_sound(path)
    with pytest.raises(TutorError, match=r"list\.mp3 is damaged"):
        read_sound(path)


def test_a_cut_recording_an_empty_one_and_a_long_one_are_named(monkeypatch):
    with pytest.raises(TutorError, match="is damaged"):
        read_sound(PHONE.read_bytes()[:3000])
    with pytest.raises(TutorError, match="is empty"):
        read_sound(encoded("WAV")[:40] + bytes(4))
    monkeypatch.setattr(files, "MAX_VALUES", 5000)
    with pytest.raises(TutorError, match="more than the limit"):
        read_sound(PHONE)
    assert 5000 < len(ffmpeg.decode(PHONE, 600, 5000)[0]) < 8000


def test_threads_get_their_own_sounds_and_a_dead_decoder_is_replaced():
    alone = [read_sound(path)[0] for path in SAMPLES]
    ffmpeg._process().kill()
    ffmpeg._process().wait()
    with ThreadPoolExecutor(4) as pool:
        for (samples, _), expected in zip(pool.map(read_sound, SAMPLES), alone, strict=True):
            np.testing.assert_array_equal(samples, expected)


def test_damage_gives_a_sound_or_a_message():
    rng = random.Random(1)
    for path in SAMPLES * 8:
        data = bytearray(path.read_bytes())
        for _ in range(rng.choice([1, 10, 100])):
            data[rng.randrange(len(data))] = rng.randrange(256)
        with suppress(TutorError):
            samples, rate = read_sound(bytes(data))
            assert np.isfinite(samples).all() and rate >= 4000
