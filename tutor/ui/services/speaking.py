"""Playing the native voice for a prompt of any length."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer, Signal

from tutor.acoustics.resynthesis import slow_down
from tutor.acoustics.sound import RATE, Floats
from tutor.mandarin.prompt import Prompt
from tutor.study.clauses import clauses, excerpt
from tutor.ui.services.context import Context

SLOWER = 1.7


class ModelPlayer(QObject):
    """Each clause is made while the one before it plays, so a long text starts at once.

    It stops when anything else stops the player or plays on it.
    """

    changed = Signal()
    """`playing` has."""
    reached = Signal(int, int)
    """The first syllable of the clause that is now sounding, and the one after its last."""

    def __init__(self, context: Context, parent: QObject) -> None:
        super().__init__(parent)
        self._context, self._job = context, f"model {id(self)}"
        self._prompt: Prompt | None = None
        self._left: list[range] = []
        self._ready: Floats | None = None
        self._then: Callable[[], object] | None = None
        self._slow = self._sounding = False
        # The player announces the end of every sound, and only afterwards says whether it was played out.
        self._interrupted = QTimer(self, singleShot=True, interval=0)
        self._interrupted.timeout.connect(self._end)
        context.player.changed.connect(self._follow_player)

    @property
    def playing(self) -> bool:
        return self._prompt is not None

    def play(
        self, prompt: Prompt, *, slow: bool = False, start: int = 0, then: Callable[[], object] | None = None
    ) -> None:
        """From the clause that holds the syllable `start`. `then` is called only if it is played to the end."""
        self.stop()
        self._context.player.stop()
        self._prompt, self._slow, self._then = prompt, slow, then
        self._left = [clause for clause in clauses(prompt) if clause.stop > start]
        self.changed.emit()
        self._advance()

    def stop(self) -> None:
        sounding = self._sounding
        self._end()
        if sounding:
            self._context.player.stop()

    def _end(self) -> None:
        self._context.worker.cancel(self._job)
        self._interrupted.stop()
        was_playing = self.playing
        self._prompt, self._ready, self._then, self._sounding = None, None, None, False
        if was_playing:
            self.changed.emit()

    def _follow_player(self) -> None:
        if self._sounding:
            self._sounding = False
            self._interrupted.start()

    def _advance(self) -> None:
        self._interrupted.stop()
        if not self._left:
            then = self._then
            self._end()
            if then:
                then()
        elif self._ready is None:
            self._make_next()
        else:
            clause, sound, self._ready = self._left.pop(0), self._ready, None
            self._context.player.play(sound, RATE, self._advance)
            self._sounding = True
            self._make_next()
            self.reached.emit(clause.start, clause.stop)

    def _make_next(self) -> None:
        if not (self._prompt and self._left):
            return
        context, part, slow = self._context, excerpt(self._prompt, self._left[0]), self._slow

        def make() -> Floats:
            sound = context.voice.say(part).samples
            return slow_down(sound, SLOWER) if slow else sound

        def made(sound: Floats) -> None:
            self._ready = sound
            if not self._sounding and not self._interrupted.isActive():
                self._advance()

        def failed(reason: str) -> None:
            self.stop()
            context.problem(reason)

        context.worker.run(make, made, failed, key=self._job)
