"""The process that `tutor.audio.ffmpeg` starts. It decodes one pickled request after another, until its input ends."""

import os
import pickle
from typing import NamedTuple

_STALL_MS = 30_000


class Decoded(NamedTuple):
    data: bytes
    """Interleaved samples. Past the limit that was asked for, the rest of the file is left out."""
    dtype: str
    channels: int
    rate: int


def serve() -> int:
    """A request is (path or contents, most seconds, most values). The answer is a `Decoded` as a plain tuple,
    None for a damaged file, or the reason why nothing can be decoded."""
    with os.fdopen(0, "rb") as requests, os.fdopen(os.dup(1), "wb") as answers:
        while requests.peek(1):
            request = pickle.load(requests)
            answer: object
            try:
                decoded = _decode(*request)
                answer = decoded and tuple(decoded)
            except ImportError as error:
                answer = str(error)
            pickle.dump(answer, answers)
            answers.flush()
    return 0


def _decode(source: str | bytes, most_s: float, most_values: int) -> Decoded | None:
    from PySide6.QtCore import QBuffer, QByteArray, QCoreApplication, QEventLoop, QFile, QIODevice, QTimer
    from PySide6.QtMultimedia import QAudioDecoder, QAudioFormat

    _ = QCoreApplication.instance() or QCoreApplication([])
    # A device, not an address, so that FFmpeg has no place from which to open other files.
    contents = QByteArray(source if isinstance(source, bytes) else b"")
    device = QFile(source) if isinstance(source, str) else QBuffer(contents)
    decoder, loop, stalled = QAudioDecoder(), QEventLoop(), QTimer(interval=_STALL_MS)
    if not decoder.isSupported():
        raise ImportError("Qt's FFmpeg plug-in did not load")
    data, form, whole = bytearray(), QAudioFormat(), False

    def end() -> None:
        nonlocal whole
        whole = True
        loop.quit()

    def collect() -> None:
        nonlocal form
        if not whole and (buffer := decoder.read()).isValid():
            form = buffer.format()
            data.extend(buffer.constData())
            stalled.start()
            values = len(data) // form.bytesPerSample()
            if values > min(most_values, (most_s * form.sampleRate() + 1) * form.channelCount()):
                end()

    decoder.bufferReady.connect(collect)
    decoder.finished.connect(end)
    decoder.isDecodingChanged.connect(lambda decoding: None if decoding else loop.quit())
    stalled.timeout.connect(loop.quit)
    device.open(QIODevice.OpenModeFlag.ReadOnly)
    decoder.setSourceDevice(device)
    decoder.start()
    if decoder.isDecoding():
        stalled.start()
        loop.exec()
    stalled.stop()
    decoder.stop()
    device.close()
    dtypes = {"UInt8": "u1", "Int16": "i2", "Int32": "i4", "Float": "f4"}
    if not (whole and data):
        return None
    return Decoded(bytes(data), dtypes[form.sampleFormat().name], form.channelCount(), form.sampleRate())
