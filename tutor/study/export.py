"""A learner's whole history as one zip file, which needs no Mandarin Tutor to read."""

import csv
import io
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path

from tutor.errors import TutorError
from tutor.study.history import History

COLUMNS = (
    "time recording pinyin initial initial_heard initial_score vot_ms final final_heard final_score "
    "tone tone_heard tone_score"
).split()


def export_history(
    history: History, learner: str, path: Path, progress: Callable[[float], None] = lambda fraction: None
) -> None:
    """Write the learner's folder and a table of their syllables. `progress` may raise to cancel.

    A file already at `path` is replaced only once the new one is whole.
    """
    history.flush()
    folder = history.folder_of(learner)
    files = [file for file in sorted(folder.rglob("*")) if file.is_file()]
    unfinished = path.with_name(path.name + ".part")
    try:
        try:
            with zipfile.ZipFile(unfinished, "w", strict_timestamps=False) as archive:
                table = io.StringIO()
                csv.writer(table).writerows([COLUMNS, *_rows(history, learner)])
                archive.writestr("takes.csv", table.getvalue(), zipfile.ZIP_DEFLATED)
                for done, file in enumerate(files):
                    progress(done / len(files))
                    archive.write(file, file.relative_to(folder.parent))
                for take in history.unsaved_takes(learner):
                    if not (file := history.recording_path(take)).exists():
                        archive.writestr(file.relative_to(folder.parent).as_posix(), history.recording(take))
            unfinished.replace(path)
        finally:
            unfinished.unlink(missing_ok=True)
    except OSError as error:
        raise TutorError(f"{path} could not be written: {error.strerror}.") from error


def _rows(history: History, learner: str) -> Iterator[list[object]]:
    for take in history.takes(learner):
        recording = history.recording_path(take).relative_to(history.folder_of("")).as_posix()
        for syllable in take.assessment.syllables:
            initial, final, tone = syllable.initial, syllable.final, syllable.tone
            if syllable.said:
                yield [
                    *(take.at.isoformat(timespec="seconds"), recording, syllable.pinyin),
                    *(initial.expected, initial.heard, initial.score, initial.vot_ms),
                    *(final.expected, final.heard, final.score),
                    *(tone.expected, tone.heard, tone.score),
                ]
