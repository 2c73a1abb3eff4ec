"""A learner's whole history as one zip file, which needs no Mandarin Tutor to read."""

import csv
import io
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from tutor.saving import replacing
from tutor.study import journal
from tutor.study.history import History
from tutor.study.records import Take

COLUMNS = (
    "time recording pinyin initial initial_heard initial_score vot_ms final final_heard final_score "
    "tone tone_heard tone_score from_file"
).split()


def export_history(
    history: History, learner: str, path: Path, progress: Callable[[float], None] = lambda fraction: None
) -> None:
    """Write the learner's folder and a table of their syllables. `progress` may raise to cancel.

    What a full or read-only disk has kept from being saved is written too, so this is the way to rescue it.
    """
    history.flush()
    history.check()
    folder, table = history.folder_of(learner), io.StringIO()
    csv.writer(table).writerows([COLUMNS, *_rows(history, learner)])
    in_memory = {
        history.recording_path(take): history.recording(take)
        for take in history.unsaved(learner)
        if isinstance(take, Take)
    } | history.unsaved_files(learner)
    in_memory[folder / journal.NAME] = journal.joined(history.lines(learner))
    files = [file for file in sorted(folder.rglob("[!.]*")) if file.is_file() and file not in in_memory]
    with replacing(path) as output, zipfile.ZipFile(output, "w", strict_timestamps=False) as archive:
        archive.writestr("takes.csv", table.getvalue(), zipfile.ZIP_DEFLATED)
        for file, data in in_memory.items():
            if data is not None:
                archive.writestr(file.relative_to(folder.parent).as_posix(), data, zipfile.ZIP_DEFLATED)
        for done, file in enumerate(files):
            progress(done / len(files))
            with suppress(FileNotFoundError):  # The learner has removed it meanwhile.
                archive.write(file, file.relative_to(folder.parent))


def _rows(history: History, learner: str) -> Iterator[list[object]]:
    for take in history.takes(learner):
        recording = history.recording_path(take).relative_to(history.folder_of("")).as_posix()
        recording *= history.has_recording(take)
        for syllable in take.assessment.syllables:
            initial, final, tone = syllable.initial, syllable.final, syllable.tone
            if syllable.said:
                yield [
                    *(take.at.isoformat(timespec="seconds"), recording, syllable.pinyin),
                    *(initial.expected, initial.heard, initial.score, initial.vot_ms),
                    *(final.expected, final.heard, final.score),
                    *(tone.expected, tone.heard, tone.score),
                    int(take.from_file),
                ]
