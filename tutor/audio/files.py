"""Sound files: WAV, FLAC, OGG, Opus and MP3, at any rate and channel count."""

import io
from pathlib import Path

import numpy as np
import soundfile

from tutor.acoustics.sound import MAX_DURATION_S, Floats, check_size, mono
from tutor.errors import TutorError

SUFFIXES = (".wav", ".flac", ".ogg", ".oga", ".opus", ".mp3")
MAX_VALUES = MAX_DURATION_S * 96000 * 2
"""Ten minutes of 96 kHz stereo. A small compressed file could otherwise unpack to fill the memory."""


def read_sound(source: Path | str | bytes) -> tuple[Floats, int]:
    """The channel that carries the voice, as float32, and its rate."""
    name = "The recording" if isinstance(source, bytes) else str(source)
    try:
        stream = io.BytesIO(source) if isinstance(source, bytes) else Path(source).open("rb")  # noqa: SIM115
        with stream, soundfile.SoundFile(stream) as file:
            check_size(file.frames, file.samplerate)
            if file.frames * file.channels > MAX_VALUES:
                raise TutorError("The recording holds more than the limit of 10 minutes of 96 kHz stereo.")
            return mono(file.read(dtype="float32")), int(file.samplerate)
    except OSError as error:
        raise TutorError(f"{name} cannot be opened: {error.strerror}.") from error
    except (soundfile.SoundFileError, ValueError) as error:
        raise TutorError(f"{name} is damaged, or is not a WAV, FLAC, OGG, Opus or MP3 file.") from error
    except TutorError as error:
        raise error if isinstance(source, bytes) else TutorError(f"{name}: {error}") from None


def encode_flac(samples: Floats, rate: int) -> bytes:
    """Mono samples as a 16-bit FLAC file. Samples past full scale are turned down, not clipped."""
    buffer = io.BytesIO()
    soundfile.write(buffer, samples / np.abs(samples).max(initial=1.0), rate, "PCM_16", format="FLAC")
    return buffer.getvalue()
