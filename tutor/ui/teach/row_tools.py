"""Under the list editor: what can be done to the current row."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from tutor.acoustics.sound import Floats
from tutor.audio.files import encode_flac, read_sound
from tutor.classroom.draft import DraftRow
from tutor.ui.kit.widgets import Button, clear, label, restyle, row
from tutor.ui.services.context import Context
from tutor.ui.teach.item_model import ItemModel


class RowTools(QWidget):
    """Settle a doubtful reading, and record, hear or remove the teacher's own model."""

    def __init__(self, context: Context, model: ItemModel) -> None:
        super().__init__()
        self._context, self._model = context, model
        self._row = -1
        self._recording: DraftRow | None = None
        self.note = label(wrap=True)
        self.readings = row()
        self.record = Button(
            "Record", self._toggle_recording, icon="mic", tip="Say this item for your students"
        )
        self.play = Button(on_click=self._play, icon="play", tip="Play your recording")
        self.erase = Button(on_click=self._erase, icon="cross", tip="Remove your recording")
        row((self.note, 1), self.readings, self.record, self.play, self.erase, on=self)
        self.setMinimumHeight(44)
        model.changed.connect(self._refresh)
        context.recorder.changed.connect(self._refresh)
        self._refresh()

    def show_row(self, index: int) -> None:
        self._row = index
        self._refresh()

    def stop_recording(self) -> None:
        if self._recording:
            self._context.recorder.release()

    def _refresh(self) -> None:
        current, recorder = self._model.row_at(self._row), self._context.recorder
        if not recorder.armed:
            self._recording = None
        exists = 0 <= self._row < len(self._model.rows)
        text, role = (
            "Grey pinyin is a guess: any right reading passes. Students hear your recordings as the model.",
            "muted",
        )
        if self._recording:
            ready = recorder.state in ("listening", "hearing")
            text, role = (f"Say {self._recording.item.title} now." if ready else "One moment…"), "lead"
        elif exists and (current.error or current.doubt):
            text, role = current.error or current.doubt, "bad" if current.error else "warn"
        self.note.setText(text)
        restyle(self.note, "role", role)
        clear(self.readings)
        for name, settled in current.choices().items():
            self.readings.addWidget(
                Button(
                    name,
                    partial(self._model.replace_row, self._row, settled),
                    tip="Only this reading is to pass",
                )
            )
        self.record.relabel("Cancel" if self._recording else "Record", "stop" if self._recording else "mic")
        self.record.setEnabled(bool(self._recording) or not current.error)
        self.play.setEnabled(bool(current.model))
        self.erase.setEnabled(bool(current.model))

    def _toggle_recording(self) -> None:
        if self._recording:
            self.stop_recording()
            return
        target = self._model.row_at(self._row)
        self._context.recorder.listen(
            partial(self._heard, target), syllables=len(target.item.prompt.syllables)
        )
        self._recording = target
        self._refresh()

    def _heard(self, target: DraftRow, samples: Floats, rate: int) -> None:
        def keep(flac: bytes) -> None:
            # Found by identity, since rows may have been added or removed while the teacher spoke.
            index = next((i for i, each in enumerate(self._model.rows) if each is target), None)
            if index is None:
                self._context.tell("That row changed while you spoke. Please record it again.")
            else:
                self._model.replace_row(index, replace(target, model=flac))

        self._context.recorder.release()
        self._context.worker.run(lambda: encode_flac(samples, rate), keep)

    def _play(self) -> None:
        if flac := self._model.row_at(self._row).model:
            self._context.worker.run(
                lambda: read_sound(flac), lambda sound: self._context.player.play(*sound)
            )

    def _erase(self) -> None:
        self._model.replace_row(self._row, replace(self._model.row_at(self._row), model=None))
