"""Getting the reference voice: by download, or from a folder or zip. Only files that decode are kept."""

import io
import multiprocessing
import re
import ssl
import threading
import time
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from functools import partial
from http import HTTPStatus
from http.client import HTTPException
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import IO
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import urlopen

from tutor.audio.files import read_sound
from tutor.audio.voice import ALL_WORDS, SYLLABLE_NAMES, Voice, file_name, word_name
from tutor.errors import TutorError
from tutor.mandarin.prompt import Prompt
from tutor.mandarin.scripts import HANZI
from tutor.saving import replacing

ADDRESS = "https://raw.githubusercontent.com/hugolpz/audio-cmn/ff9ed3d0c631195bd2c06f39450f3264c7124040"
MEAN_FILE_BYTES = 10_400
MAX_FILE_BYTES = 1_000_000
MIN_DURATION_S = 0.15
MAX_ZIP_ENTRIES = 100_000
"""The source's own zip has each of about 10,000 recordings at several bit rates."""
WORDS_AT_SOURCE = 8569
CONNECTIONS = 8
ATTEMPTS = 3
RETRY_S = 1.0
FIRST_PAUSE_S = 60.0
"""When the server asks for a pause and does not say how long. It doubles each time."""
LONGEST_PAUSE_S = 3600
MAX_PAUSES_IN_A_ROW = 6
TIMEOUT_S = 15
POLL_S = 0.1
MAX_FAILURES_IN_A_ROW = 12
"""More than this means that the network is gone, not that a file is bad."""

Progress = Callable[[float], None]
"""Told the fraction done. It may raise to cancel; whatever has arrived is kept."""

_RECORDING = re.compile(rf"cmn-([a-z]{{1,6}}[1-4]|{HANZI}{{1,16}})\.mp3")
_LACK_MARKER = re.compile(rf"cmn-{HANZI}{{1,16}}\.lacking|{re.escape(ALL_WORDS)}")
"""Between them, these match every name that `download` can write."""


@dataclass(frozen=True)
class Outcome:
    added: int
    failed: int
    """Files that were damaged or would not arrive whole."""


def names_for(prompts: Iterable[Prompt]) -> list[str]:
    """Each prompt's syllables and then its word, in the order given, and then every other syllable."""
    names: list[str] = []
    known = set(SYLLABLE_NAMES)
    for prompt in prompts:
        names += filter(known.__contains__, (f"{each.base}{each.spoken_tone}" for each in prompt.syllables))
        names += filter(None, [word_name(prompt)])
    return list(dict.fromkeys([*names, *SYLLABLE_NAMES]))


class _Pause:
    """A server's request to wait. It holds for every connection, and for a download that is started again."""

    def __init__(self) -> None:
        self.until = 0.0
        self.in_a_row = 0
        self._changing = threading.Lock()

    def begin(self, refusal: HTTPError) -> None:
        with self._changing:
            self.in_a_row += (
                time.monotonic() >= self.until
            )  # Connections that are refused together count once.
            length_s = _retry_after_s(refusal) or FIRST_PAUSE_S * 2 ** (self.in_a_row - 1)
            self.until = max(self.until, time.monotonic() + length_s)


_PAUSES: defaultdict[str, _Pause] = defaultdict(_Pause)


def pause_left_s() -> float:
    """How much longer the server has asked to be left alone."""
    return max(0.0, _PAUSES[ADDRESS].until - time.monotonic())


def _retry_after_s(refusal: HTTPError) -> float | None:
    """The header gives seconds, or a date on the server's own clock."""
    value = refusal.headers.get("Retry-After", "").strip()
    with suppress(ValueError, TypeError):
        if value.isdecimal():
            return max(RETRY_S, float(value))
        later, now = (parsedate_to_datetime(date) for date in (value, refusal.headers["Date"]))
        return max(RETRY_S, (later - now).total_seconds())
    return None


def download(voice: Voice, names: Iterable[str], progress: Progress = lambda fraction: None) -> Outcome:
    """Fetch those of `names` that are missing, in order, pausing when the server asks. Calling it again resumes."""
    wanted = voice.missing(names)
    tls, ended, pause = ssl.create_default_context(), threading.Event(), _PAUSES[ADDRESS]
    pause.in_a_row = 0
    added = failed = in_a_row = 0
    # Its threads are daemons that only fetch, so neither cancelling nor quitting waits for a stalled server.
    with ThreadPool(CONNECTIONS) as pool, ExitStack() as at_end:
        at_end.callback(ended.set)
        arrivals = pool.imap_unordered(lambda name: (name, _fetch(name, tls, pause, ended)), wanted)
        done = 0
        while done < len(wanted):
            progress(done / len(wanted))
            try:
                name, result = arrivals.next(POLL_S)
            except multiprocessing.TimeoutError:
                if pause.in_a_row > MAX_PAUSES_IN_A_ROW or pause_left_s() > LONGEST_PAUSE_S:
                    raise TutorError(
                        "The download stopped: the server has had too many requests from your network. "
                        f"What has arrived is kept. Try again in {pause_left_s() / 60 + 1:,.0f} minutes."
                    ) from None
                continue
            done += 1
            if isinstance(result, str):
                failed, in_a_row = failed + 1, in_a_row + 1
                if in_a_row == min(MAX_FAILURES_IN_A_ROW, len(wanted)):
                    raise TutorError(f"The download stopped: {result}. What has arrived is kept.")
                continue
            _keep(voice.folder / file_name(name) if result else voice.lack_marker(name), result)
            added, in_a_row = added + bool(result), 0
    return Outcome(added, failed)


def _fetch(name: str, tls: ssl.SSLContext, pause: _Pause, ended: threading.Event) -> bytes | str:
    """A sound file; no bytes if the voice lacks the word; or why it could not be had."""
    is_word = not name.isascii()
    address = f"{ADDRESS}/64k/{'hsk' if is_word else 'syllabs'}/{quote(file_name(name))}"
    failures, cause = 0, ""
    while failures < ATTEMPTS and not ended.is_set():
        if time.monotonic() < pause.until:
            ended.wait(POLL_S)
            continue
        try:
            with urlopen(address, timeout=TIMEOUT_S, context=tls) as response:
                pause.in_a_row = 0
                data: bytes = response.read(MAX_FILE_BYTES)
                # Half an MP3 still decodes, so only the promised length shows that it was cut.
                cause = "the connection was cut" if response.length else "what arrived is not a sound file"
                if not response.length and _decodes(data):
                    return data
        except HTTPError as error:
            if error.code == HTTPStatus.NOT_FOUND and is_word:
                pause.in_a_row = 0
                return b""
            if error.code == HTTPStatus.TOO_MANY_REQUESTS or "Retry-After" in error.headers:
                pause.begin(error)
                continue
            cause = f"the server answered {error.code} ({error.reason})"
        except (OSError, HTTPException) as error:
            cause = f"the server cannot be reached ({getattr(error, 'reason', error)})"
        failures += 1
        ended.wait(RETRY_S * failures * (failures < ATTEMPTS))
    return cause


def install_from(source: Path, folder: Path, progress: Progress = lambda fraction: None) -> Outcome:
    """Copy the voice into `folder` from a folder or zip: audio-cmn's own, or another computer's `voice`."""
    added = failed = 0
    with _files_in(source) as files:
        # Only the last part of a name is used, so no entry can write outside the folder. The 64k copy of a
        # recording sorts last, and so wins over other bit rates.
        ranked = sorted(files, key=lambda file: "64k/" in file[0])
        named = {path.split("/")[-1]: opener for path, opener in ranked}
        chosen = {name: opener for name, opener in named.items() if _RECORDING.fullmatch(name)}
        if not chosen:
            raise TutorError(f"{source.name} holds no recordings of the voice, such as {file_name('pa4')}.")
        for done, (name, opener) in enumerate(chosen.items()):
            progress(done / len(chosen))
            try:
                with opener() as file:
                    data = file.read(MAX_FILE_BYTES)
            except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error):
                data = b""
            if _decodes(data):
                _keep(folder / name, data)
                added += 1
            else:
                failed += 1
        # Without these, a computer with no network would be offered words that the voice does not have.
        for name in filter(_LACK_MARKER.fullmatch, named):
            _keep(folder / name, b"")
        if sum(not name.isascii() for name in chosen) >= WORDS_AT_SOURCE:
            _keep(folder / ALL_WORDS, b"")
    return Outcome(added, failed)


@contextmanager
def _files_in(source: Path) -> Iterator[list[tuple[str, Callable[[], IO[bytes]]]]]:
    if source.is_dir():
        yield [(path.as_posix(), partial(io.FileIO, path)) for path in source.rglob("cmn-*")]
        return
    try:
        # macOS writes UTF-8 names without saying so.
        archive = zipfile.ZipFile(source, metadata_encoding="utf-8")
    except OSError as error:
        raise TutorError(f"{source} cannot be opened: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise TutorError(
            f"The names in {source.name} cannot be read. Unzip it and choose the folder."
        ) from error
    except (zipfile.BadZipFile, NotImplementedError) as error:
        raise TutorError(f"{source.name} is damaged, or is not a zip file.") from error
    with archive:
        if len(archive.filelist) > MAX_ZIP_ENTRIES:
            raise TutorError(f"{source.name} has more than the limit of {MAX_ZIP_ENTRIES:,} entries.")
        # Windows PowerShell writes its paths with backslashes.
        yield [
            (entry.filename.replace("\\", "/"), partial(archive.open, entry)) for entry in archive.filelist
        ]


def _decodes(data: bytes) -> bool:
    try:
        samples, rate = read_sound(data)
    except TutorError:
        return False
    return len(data) < MAX_FILE_BYTES and len(samples) >= MIN_DURATION_S * rate and bool(samples.any())


def _keep(path: Path, data: bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise TutorError(f"The voice cannot be saved in {path.parent}: {error.strerror}.") from error
    with replacing(path) as file:
        file.write(data)
