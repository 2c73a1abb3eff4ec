"""Making room by removing old recordings. Every result stays, so no figure changes."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from tutor.study import journal
from tutor.study.history import History, now
from tutor.study.records import Take

OLD_AFTER_DAYS = 30


@dataclass(frozen=True)
class OldRecordings:
    paths: tuple[Path, ...]
    size_bytes: int

    def clear(self, progress: Callable[[float], None] = lambda fraction: None) -> None:
        for done, path in enumerate(self.paths):
            progress(done / len(self.paths))
            path.unlink(missing_ok=True)


def old_recordings(history: History, learner: str, today: datetime | None = None) -> OldRecordings:
    """Those that are old, but for each prompt's first, best and latest take, and takes for assignments."""
    before = (today or now()) - timedelta(OLD_AFTER_DAYS)
    old: set[Path] = set()
    takes: dict[tuple[str, bool], list[tuple[tuple[bool, bool, int], Path]]] = {}
    for take in journal.records(line.text for line in history.lines(learner)):
        if isinstance(take, Take):
            path, scored = history.recording_path(take), take.assessment.status == "scored"
            # A sound file may be someone else's, so it never takes the place of the learner's own best.
            if scored:
                takes.setdefault((take.assessment.say, take.from_file), []).append(
                    (take.assessment.merit, path)
                )
            if take.at < before and not (scored and take.assignment):
                old.add(path)
    for each in takes.values():
        old -= {path for _, path in (each[0], max(each, key=lambda take: take[0]), each[-1])}
    paths = tuple(sorted(filter(Path.is_file, old)))
    return OldRecordings(paths, sum(path.stat().st_size for path in paths))
