"""Sound files of every usual kind, at any rate and channel count.

libsndfile reads WAV, FLAC, Ogg and MP3 at once. What it cannot read whole goes to FFmpeg: what phones and browsers
record, and files whose header does not give their length.
"""

import io
import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import soundfile
from numpy.typing import NDArray

from tutor.acoustics.sound import MAX_DURATION_S, Floats, check_size, mono, resample
from tutor.errors import TutorError

SUFFIXES = tuple(
    ".wav .flac .ogg .oga .opus .mp3 .m4a .aac .mp4 .mov .3gp .3gpp .amr .webm .weba .mka .wma .aif .aiff .caf".split()
)
"""For file dialogs. A file is read by its content, whatever its name."""
MAX_VALUES = MAX_DURATION_S * 96000 * 2
"""Ten minutes of 96 kHz stereo. A small compressed file could otherwise unpack to fill the memory."""

_MP3_FRAME = rb"\xff[\xe2\xe3\xf2\xf3\xfa\xfb]"
_ID3_TAG = rb"ID3[\x02-\x04]\0.[\0-\x7f]{4}"
_SIGNATURES = re.compile(
    b"|".join(
        [
            rb"(?:RIFF|RIFX|RF64)....WAVE|FORM....AIF[FC]|caff\0|fLaC|OggS\0|#!AMR",
            rb"....ftyp(?!hei|mif|avi)",  # MP4, M4A, 3GP and MOV, but not photos
            rb"\x1a\x45\xdf\xa3|\x30\x26\xb2\x75\x8e\x66",  # WebM and Matroska; WMA
            rb"\xff[\xf0\xf1\xf8\xf9]",  # AAC
            _ID3_TAG,
            rb"\0*" + _MP3_FRAME,
        ]
    ),
    re.DOTALL,
)
_HEAD_BYTES = 4096
# Where another file starts, in files that were joined end to end.
_OGG_START = re.compile(rb"OggS\0\x02\0{8}.{14,16}(?:OpusHead|\x01vorbis)", re.DOTALL)
_MP3_TAG = re.compile(_ID3_TAG, re.DOTALL)
_MP3_HEADER = re.compile(_MP3_FRAME + rb"..(?:..)?\0{7,32}(?:Xing|Info)", re.DOTALL)
_LARGEST_JOINED_BYTES = 100_000_000
_OLD_TAG_BYTES = 128
_UNKNOWN_FRAMES = 2**62


class _Damaged(Exception):
    pass


def is_sound(path: Path) -> bool:
    """Whether it starts as a sound or video file does, whatever its name. False if it cannot be opened."""
    try:
        with path.open("rb") as file:
            return bool(_SIGNATURES.match(file.read(_HEAD_BYTES)))
    except OSError:
        return False


def read_sound(source: Path | str | bytes) -> tuple[Floats, int]:
    """The channel that carries the voice, as float32, and its rate."""
    name = "The recording" if isinstance(source, bytes) else str(source)
    try:
        sounds: list[Floats] = []
        rate = frames = 0
        for part in _parts(source if isinstance(source, bytes) else Path(source)):
            channels, part_rate = _decode(part)
            _check(len(channels), channels.shape[1], part_rate)
            rate = rate or part_rate
            sounds.append(resample(mono(channels), part_rate, rate))
            _check(frames := frames + len(sounds[-1]), 1, rate)
        return (sounds[0] if len(sounds) == 1 else np.concatenate(sounds)), rate
    except OSError as error:
        raise TutorError(f"{name} cannot be opened: {error.strerror or error}.") from error
    except (_Damaged, soundfile.SoundFileError, ValueError) as error:
        kinds = "WAV, FLAC, OGG, Opus, MP3, M4A, AAC, 3GP, WebM or WMA"
        raise TutorError(f"{name} is damaged, or is not a {kinds} file with sound in it.") from error
    except TutorError as error:
        raise error if isinstance(source, bytes) else TutorError(f"{name}: {error}") from None


def encode_flac(samples: Floats, rate: int) -> bytes:
    """Mono samples as a 16-bit FLAC file. Samples past full scale are turned down, not clipped."""
    buffer = io.BytesIO()
    soundfile.write(buffer, samples / np.abs(samples).max(initial=1.0), rate, "PCM_16", format="FLAC")
    return buffer.getvalue()


def _open(source: Path | bytes) -> BinaryIO:
    return io.BytesIO(source) if isinstance(source, bytes) else source.open("rb")


def _check(frames: int, channels: int, rate: int) -> None:
    check_size(frames, rate)
    if frames * channels > MAX_VALUES:
        raise TutorError("The recording holds more than the limit of 10 minutes of 96 kHz stereo.")


def _parts(source: Path | bytes) -> Iterator[Path | bytes]:
    """The files that were joined to make this one. Decoders stop at a join, or keep the first part's rate."""
    with _open(source) as stream:
        head = stream.read(_HEAD_BYTES)
        ogg = _OGG_START.match(head)
        joinable = ogg or _MP3_TAG.match(head) or re.match(_MP3_FRAME, head)
        data = head + stream.read(_LARGEST_JOINED_BYTES) if joinable else b""
    patterns = [_OGG_START] if ogg else [_MP3_TAG, _MP3_HEADER]
    starts = sorted({0, *(found.start() for pattern in patterns for found in pattern.finditer(data))})
    parts = [_untagged(data[start:end]) for start, end in pairwise([*starts, len(data)])]
    parts = [part for part in parts if len(part) > _OLD_TAG_BYTES]
    yield from parts if parts and len(data) < _LARGEST_JOINED_BYTES else [source]


def _untagged(part: bytes) -> bytes:
    if not _MP3_TAG.match(part):
        return part
    size = sum(byte << 7 * place for place, byte in enumerate(reversed(part[6:10])))
    return part[10 + size :].lstrip(b"\0")


def _decode(source: Path | bytes) -> tuple[NDArray[Any], int]:
    """Samples as (frames, channels), and their rate."""
    with _open(source) as stream:
        # Only what starts as a sound goes to FFmpeg, which would also follow a playlist.
        known = _SIGNATURES.match(head := stream.read(_HEAD_BYTES))
        size, empty = stream.seek(0, io.SEEK_END), False
        stream.seek(0)
        try:
            file = None if _is_broken_mp3(head, size) else soundfile.SoundFile(stream)
        except soundfile.SoundFileError:
            if not known:
                raise
            file = None
        if file is not None:
            with file:
                empty, mp3 = file.frames == 0, file.format == "MP3"
                # An MP3's length may be only a guess, which libsndfile keeps to.
                guessed_long = mp3 and file.frames > MAX_DURATION_S * file.samplerate
                if 0 < file.frames < _UNKNOWN_FRAMES and not guessed_long:
                    _check(file.frames, file.channels, file.samplerate)
                    samples = file.read(dtype="float32", always_2d=True)
                    if not mp3 or _read_to_its_end(stream, size):
                        return samples, int(file.samplerate)
    from tutor.audio import ffmpeg

    if decoded := ffmpeg.decode(source, MAX_DURATION_S, MAX_VALUES):
        return decoded
    raise TutorError("The recording is empty.") if empty else _Damaged


def _is_broken_mp3(head: bytes, size: int) -> bool:
    """Whether it is cut short, or longer than its header says. libsndfile prints warnings about those."""
    if header := _MP3_HEADER.match(head):
        flags, _, stated = (int.from_bytes(head[header.end() + at :][:4]) for at in (0, 4, 8))
        if flags & 3 == 3 and stated:  # It states its frames and its bytes.
            return not stated <= size <= 1.01 * stated + _OLD_TAG_BYTES
    return bool(_MP3_TAG.match(head) or re.match(_MP3_FRAME, head)) and size < _HEAD_BYTES // 2


def _read_to_its_end(stream: BinaryIO, size: int) -> bool:
    """Whether what is left of an MP3 is too little to hold sound: a tag, or its encoder's padding."""
    left = size - stream.tell()
    stream.seek(0)
    return left <= (_HEAD_BYTES // 2 if _MP3_HEADER.match(stream.read(64)) else _OLD_TAG_BYTES)
