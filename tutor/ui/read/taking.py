"""Getting a reading scored: recording it or opening its file, the progress bar, and saving it."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QFileDialog, QProgressBar, QWidget

from tutor.acoustics.sound import Floats
from tutor.audio import files
from tutor.mandarin.prompt import Prompt
from tutor.scoring.analysis import Analysis
from tutor.study.records import Learner
from tutor.study.takes import speaker_of
from tutor.ui.kit.widgets import Button, label, row
from tutor.ui.services.context import Context
from tutor.ui.services.takes import Scored
from tutor.ui.services.worker import Job, ProgressCallback
from tutor.ui.shell.microphone_bar import LevelMeter

_AHEAD_JOB = "read ahead"


class TakeBar(QWidget):
    changed = Signal()
    """`recording` or `busy` has."""
    scored = Signal(object, object)
    """A `Prompt`, and the current learner's `Scored` reading of it."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.prompt: Prompt | None = None
        self.recording = False
        self._job: Job | None = None
        self._rescue: Callable[[], None] | None = None
        """Scores and saves the reading that `_job` is on, should the app end first."""
        self._ahead: Analysis | None = None
        """Of the reading that is being recorded, while no job is working on it."""
        self._closing = False
        self.status, self._meter = label("", "muted"), LevelMeter(context.recorder)
        self.progress = QProgressBar()
        self.progress.setAccessibleName("Scoring")
        self.progress.setFixedWidth(150)
        self.discard = Button("Cancel", self._cancel, kind="quiet")
        self.open = Button("Open a recording…", self._choose_file, icon="folder")
        self.record = Button("Record", self._toggle, kind="primary", icon="mic", tip="Space")
        self.record.setMinimumWidth(116)
        row(self._meter, self.status, self.progress, self.discard, self.open, self.record, on=self)
        self._clock = QTimer(self, interval=250)
        self._clock.timeout.connect(self._show_time)
        self._clock.timeout.connect(self._catch_up)
        context.recorder.changed.connect(self._follow_recorder)
        context.learner_changed.connect(self._stop)
        context.closing.connect(self._save_before_closing)
        self._refresh()

    @property
    def busy(self) -> bool:
        return self.recording or self._job is not None

    def set_prompt(self, prompt: Prompt | None) -> None:
        self.prompt = prompt
        self._refresh()

    def score_file(self, path: Path) -> None:
        if self.prompt and not self.busy:
            learner = self._context.learner
            analysis = Analysis(self.prompt, speaker_of(learner, assignment=False, from_file=True))
            self._score(lambda: files.read_sound(path), analysis, learner, from_file=True)
        else:
            self._context.tell("Finish this reading first." if self.busy else "Choose a text first.")

    def _choose_file(self) -> None:
        kinds = f"Sounds ({' '.join(f'*{suffix}' for suffix in files.SUFFIXES)})"
        if name := QFileDialog.getOpenFileName(self, "A recording of this text", "", kinds)[0]:
            self.score_file(Path(name))

    def _toggle(self) -> None:
        if self.recording:
            self._stop()
        elif prompt := self.prompt:
            learner = self._context.learner
            analysis = self._ahead = Analysis(prompt, speaker_of(learner, assignment=False))
            self._context.recorder.record(lambda *sound: self._score(lambda: sound, analysis, learner))
            self.recording = True
            self._clock.start()
            self._refresh()

    def _stop(self) -> None:
        if self.recording:
            self._context.recorder.release()

    def _cancel(self) -> None:
        if self.recording:
            self._context.recorder.cancel()
            self._context.recorder.release()
        elif self._job:
            self._job.cancel()
            self._finish()

    def _follow_recorder(self) -> None:
        if self.recording and not self._context.recorder.armed:
            self.recording, self._ahead = False, None
            self._clock.stop()
            self._context.worker.cancel(_AHEAD_JOB)
            self._refresh()
        self._show_time()

    def _show_time(self) -> None:
        recorder = self._context.recorder
        if self.recording:
            minutes, seconds = divmod(int(recorder.elapsed_s), 60)
            flowing = recorder.state == "recording"
            self.status.setText(
                f"Read now  {minutes}:{seconds:02}" if flowing else "Waiting for the microphone…"
            )

    def _catch_up(self) -> None:
        """Analyse what has been read so far, so that little is left to do at the end."""
        if analysis := self._ahead:
            self._ahead, sound = None, self._context.recorder.so_far()

            def done(_: None) -> None:
                self._ahead = analysis

            # After a failure it waits for the end, where that failure is reported.
            self._context.worker.run_long(
                lambda _: analysis.catch_up(*sound), done, lambda _: None, key=_AHEAD_JOB
            )

    def _score(
        self,
        sound: Callable[[], tuple[Floats, int]],
        analysis: Analysis,
        learner: Learner,
        from_file: bool = False,
    ) -> None:
        context = self._context

        def score(report: ProgressCallback | None = None) -> Scored:
            samples, rate = sound()
            return Scored(samples, rate, analysis.finish(samples, rate, report))

        def save(take: Scored) -> None:
            context.profiles.save_take(
                learner.id, take.samples, take.rate, take.assessment, from_file=from_file
            )

        def done(take: Scored) -> None:
            self._finish()
            if learner.id == context.learner.id:
                self.scored.emit(analysis.prompt, take)
            context.worker.run(lambda: save(take), lambda _: context.history_changed.emit())

        def failed(reason: str) -> None:
            self._finish()
            context.problem(reason)

        self._rescue = lambda: save(score())
        if self._closing:
            context.worker.run(self._rescue)
            return
        self.progress.setValue(0)
        self._job = context.worker.run_long(
            score, done, failed, progress=lambda part: self.progress.setValue(round(100 * part))
        )
        self._refresh()

    def _save_before_closing(self) -> None:
        """Long jobs are cancelled as the app ends, and short ones are finished, so the reading becomes one."""
        self._closing = True
        if self._job and self._rescue:
            self._job.cancel()
            self._context.worker.run(self._rescue)
        self._stop()

    def _finish(self) -> None:
        self._job = self._rescue = None
        self._refresh()

    def _refresh(self) -> None:
        scoring = self._job is not None
        self.record.relabel(*(("Finish", "stop") if self.recording else ("Record", "mic")))
        self.record.setEnabled(self.recording or (self.prompt is not None and not scoring))
        self.open.setEnabled(self.prompt is not None)
        self.status.setText("Scoring…" * scoring)
        self._show_time()
        for widget, shown in (
            (self._meter, self.recording),
            (self.status, self.busy),
            (self.progress, scoring),
            (self.discard, self.busy),
            (self.open, not self.busy),
        ):
            widget.setVisible(shown)
        self.changed.emit()
