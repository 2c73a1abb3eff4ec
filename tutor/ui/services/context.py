"""What every view is given: the shared services, the current learner, and the ways to reach the window."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal

from PySide6.QtCore import QObject, Qt, Signal

from tutor.audio.devices import Devices
from tutor.lists.items import Drill
from tutor.mandarin import scripts
from tutor.mandarin.prompt import Syllable
from tutor.study.checked_voice import CheckedVoice
from tutor.study.history import DELETED_ELSEWHERE, History
from tutor.study.kept import Kept
from tutor.study.profiles import Profiles
from tutor.study.records import Learner
from tutor.ui.kit.theme import theme
from tutor.ui.services.player import Player
from tutor.ui.services.recorder import Recorder
from tutor.ui.services.worker import Worker

if TYPE_CHECKING:
    from tutor.classroom.homework import Homework
    from tutor.study.exercise import Exercise

Severity = Literal["info", "good", "problem"]


class Context(QObject):
    learner_changed = Signal()
    """Someone else is at the keyboard: drop what belonged to the last learner."""
    settings_changed = Signal()
    """A field of `learner` has changed. It also follows `learner_changed`."""
    history_changed = Signal()
    """Emit it after saving or deleting takes."""
    voice_changed = Signal()
    """Emit it after installing reference recordings."""
    closing = Signal()
    """The app is ending, whether by its window, by SIGTERM or because the user logs out: save now, and ask
    nothing. The recorder still holds its sound. Jobs given to `worker.run` are finished, but call nothing back."""

    message = Signal(str, str)
    practice_asked = Signal(object)
    tab_asked = Signal(str)
    open_asked = Signal()
    _noticed = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.theme = theme
        self.worker = Worker()
        self._devices = Devices()
        self.player = Player(self._devices)
        self.recorder = Recorder(self._devices, self.player)
        self._noticed.connect(self.problem, Qt.ConnectionType.QueuedConnection)
        self._noticed.connect(self._follow_deletion, Qt.ConnectionType.QueuedConnection)
        self.history = History(notify=self._noticed.emit)
        self.profiles = Profiles(self.history)
        self.voice = CheckedVoice()
        self.worker.failed.connect(self.problem)
        self.player.failed.connect(self.problem)
        self.recorder.interrupted.connect(self.tell)
        self._closed = False
        self._learner_id = self.learner.id
        self._apply_settings()
        self.characters("马")  # A converter is slow to load: better now than in the middle of a drill.

    @property
    def learner(self) -> Learner:
        return self.profiles.current

    def change_profiles(
        self,
        change: Callable[[Profiles], object],
        done: Callable[[], object] | None = None,
        failed: Callable[[str], object] | None = None,
    ) -> None:
        """Add, switch, update or delete learners in the worker, and then tell every view."""

        def changed(_: object) -> None:
            self._announce_learner()
            if done:
                done()

        def work() -> None:
            change(self.profiles)
            self.characters("马")  # A converter is slow to load: better here than in the GUI thread.

        self.worker.run(work, changed, failed)

    def reload_learners(self) -> None:
        """Catch up with another open copy of the app, and try again to save anything that is waiting."""
        self.worker.run(self.profiles.reload, lambda changed: self._announce_learner() if changed else None)

    def _follow_deletion(self, notice: str) -> None:
        if notice == DELETED_ELSEWHERE:
            self.reload_learners()

    def _announce_learner(self) -> None:
        self._apply_settings()
        if self._learner_id != self.learner.id:
            self._learner_id = self.learner.id
            self.learner_changed.emit()
        self.settings_changed.emit()

    def update_learner(self, **fields: Any) -> None:
        self.change_profiles(lambda profiles: profiles.update(**fields))

    def kept[T](self, topic: str, kind: type[T]) -> Kept[T]:
        """The current learner's values that outlast a restart. Take it here, and use it in the worker."""
        return self.history.kept(self.learner.id, topic, kind)

    def spelling(self, syllable: Syllable, *, spoken: bool = False) -> str:
        """In pinyin or zhuyin, as the learner prefers."""
        if self.learner.spelling == "zhuyin":
            return scripts.zhuyin(syllable, spoken=spoken)
        return syllable.marked(spoken=spoken)

    def characters(self, hanzi: str) -> str:
        """Traditional if the learner prefers it, and otherwise as they were written."""
        return scripts.traditional(hanzi) if self.learner.characters == "traditional" else hanzi

    def tone_colour(self, tone: int) -> str:
        """As "#rrggbb"; that of ordinary text if the learner has turned tone colours off."""
        return theme.colours.tones[tone - 1] if self.learner.tone_colours else theme.colours.text

    def practise(self, work: "Drill | Exercise | Homework") -> None:
        """Start it in the Practice view."""
        self.practice_asked.emit(work)

    def go_to(
        self,
        tab: Literal["course", "practice", "listen", "read", "progress", "teach", "settings", "voice range"],
    ) -> None:
        self.tab_asked.emit(tab)

    def tell(self, text: str, severity: Severity = "info") -> None:
        """Show a message over the window for a few seconds."""
        self.message.emit(text, severity)

    def problem(self, text: str) -> None:
        """Show a message until it is dismissed."""
        self.message.emit(text, "problem")

    def close(self) -> None:
        if self._closed:
            return
        self._closed = True
        self.closing.emit()
        self.player.stop()
        self.recorder.release()
        self.worker.close()
        self.history.flush()
        self._devices.close()

    def _apply_settings(self) -> None:
        theme.apply(self.learner.theme)
        if self.recorder.device != self.learner.microphone:
            self.recorder.use(self.learner.microphone)
