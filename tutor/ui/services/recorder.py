"""Recording for the views: short takes that end by themselves, and long ones that the user ends."""

from collections.abc import Callable
from typing import Literal

import numpy as np
from PySide6.QtCore import QObject, Qt, QTimer, Signal

from tutor.acoustics.echo import EchoWatch
from tutor.acoustics.endpointer import Ending, Endpointer
from tutor.acoustics.sound import MAX_DURATION_S, Floats
from tutor.audio.devices import BLOCK_S, Devices
from tutor.audio.microphone import Microphone
from tutor.ui.services.player import Player

OnTake = Callable[[Floats, int], object]
"""Gets the mono samples and their rate."""
State = Literal["off", "opening", "ready", "listening", "hearing", "waiting", "recording"]

_HELD_PREROLL_S = 0.3
_METER_RANGE_DB = 60
_METER_DECAY = 0.02


class Recorder(QObject):
    """The stream stays open between takes, so that no burst is missed; `release` closes it.

    The window releases it when the user leaves a tab. A view that listens by itself starts in `showEvent`.
    """

    changed = Signal()
    """`state`, `problem` or `names` has."""
    level = Signal(float)
    """From 0 to 1, for a meter."""
    interrupted = Signal(str)
    """Sound was lost during a take. The window shows the message."""

    def __init__(self, devices: Devices, player: Player) -> None:
        super().__init__()
        self._microphone, self._player = Microphone(devices), player
        self._endpointer = Endpointer(self._microphone.rate)
        self._echoes = EchoWatch(self._microphone.rate)
        self._deaf_until_s = 0.0
        self._waiting = False
        self._on_take: OnTake | None = None
        self._on_ending: Callable[[Ending, int], object] | None = None
        self._long: Floats | None = None
        """Room for the longest take, of which `_long_frames` are filled. What is filled never changes."""
        self._long_frames = 0
        self._level = 0.0
        self._announced: object = None
        self._timer = QTimer(self, interval=round(BLOCK_S * 1000), timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        player.started.connect(lambda samples, rate: self._echoes.started(samples, rate))
        player.changed.connect(lambda: None if player.playing else self._echoes.stopped())
        self.device = ""
        """The chosen microphone's name; "" for the system's own."""

    @property
    def state(self) -> State:
        """Cue the learner only on "listening" or "recording". "ready" is open with no take asked for, or
        deaf during playback; "hearing" is inside a short take, and "waiting" in a pause of one that is unfinished."""
        if not self._timer.isActive():
            return "off"
        if not self._microphone.flowing:
            return "opening"
        if self._long is not None:
            return "recording"
        if not self.armed or self._player.playing or not self._endpointer.settled:
            return "ready"
        if self._waiting:
            return "waiting"
        return "hearing" if self._endpointer.speaking else "listening"

    @property
    def armed(self) -> bool:
        """Whether a take has been asked for and not yet delivered."""
        return bool(self._on_take or self._on_ending)

    @property
    def quiet(self) -> bool:
        """Whether nothing has been said since a followed take was last offered."""
        return self._endpointer.quiet

    @property
    def problem(self) -> str:
        """Why no sound is coming, or "". The window shows it, and it clears by itself."""
        return self._microphone.problem

    @property
    def names(self) -> tuple[str, ...]:
        return self._microphone.names

    @property
    def elapsed_s(self) -> float:
        """The length of the long take so far."""
        return self._long_frames / self._endpointer.rate

    def so_far(self) -> tuple[Floats, int]:
        """The take in progress, short or long, and its rate."""
        samples = self._endpointer.so_far() if self._long is None else self._long[: self._long_frames]
        return samples, self._endpointer.rate

    def use(self, device: str) -> None:
        self.device = device
        if self._timer.isActive():
            self._microphone.open(device)

    def open(self) -> None:
        """Start the stream and the level, without asking for a take."""
        if not self._timer.isActive():
            self._microphone.open(self.device)
            self._timer.start()
        self._announce()

    def listen(self, on_take: OnTake, *, syllables: int = 1) -> None:
        """Wait for one short take. Speech that began before this call is no part of it."""
        self.cancel()
        self._on_take, self._endpointer.syllables = on_take, syllables
        self.open()

    def follow(self, on_ending: Callable[[Ending, int], object], syllables: int) -> None:
        """Offer short takes at each of their lulls, pauses and ends. Call it again to accept one before its end."""
        self.cancel()
        self._on_ending, self._endpointer.syllables, self._endpointer.guided = on_ending, syllables, True
        self.open()

    def wait(self, patience_s: float, *, begun_again: bool = False) -> None:
        """At a pause in a followed take: more is expected. The arguments are those of `Endpointer.wait`."""
        self._endpointer.wait(patience_s, begun_again=begun_again)
        self._waiting = True
        self._announce()

    def hold(self, on_take: OnTake) -> None:
        """As `record`, but with the moment before it: people speak as they press the key."""
        before = self._endpointer.so_far()[-round(_HELD_PREROLL_S * self._endpointer.rate) :]
        self.record(on_take)
        self._extend(before)

    def record(self, on_take: OnTake) -> None:
        """Record until `finish`, or the longest that can be scored."""
        self._player.stop()
        self.cancel()
        self._on_take, self._long = on_take, np.zeros(0, np.float32)
        self.open()

    def finish(self) -> None:
        """End a long take and deliver it. If there is none, or it is empty, this is `cancel`."""
        if self._long_frames:
            self._deliver(self.so_far()[0])
        else:
            self.cancel()

    def cancel(self) -> None:
        """Drop the take that was asked for. The stream stays open."""
        self._on_take, self._on_ending, self._long, self._long_frames = None, None, None, 0
        self._waiting = self._endpointer.guided = False
        self._endpointer.reset()
        self._announce()

    def release(self) -> None:
        """Close the microphone. A long take is delivered, not lost."""
        self.finish()
        self.cancel()
        self._timer.stop()
        self._microphone.close()
        self._forget_echoes()
        self._level = 0.0
        self.level.emit(0.0)
        self._announce()

    def _tick(self) -> None:
        samples, lost = self._microphone.read()
        if lost or (self._microphone.problem and not self._microphone.flowing):
            self._after_gap()
        if len(samples):
            self._meter(samples)
            self._consume(samples)
        self._waiting = self._waiting and self._endpointer.paused
        self._announce()

    def _after_gap(self) -> None:
        """A short take with a hole in it could get a wrong verdict. A long one is too much work to drop."""
        rate = self._microphone.rate
        if self._long_frames and (not self._microphone.flowing or rate != self._endpointer.rate):
            self.finish()
            self.interrupted.emit("The microphone stopped, so the recording ends there.")
        elif self._long_frames:
            self.interrupted.emit("A moment of the recording was lost: the computer was too busy.")
        elif self._endpointer.speaking and self.armed:
            self.interrupted.emit("Part of that take was lost, so it does not count. Please say it again.")
        if rate != self._endpointer.rate:
            self._endpointer = Endpointer(rate, self._endpointer.syllables, guided=self._endpointer.guided)
            self._forget_echoes()
        self._endpointer.reset()

    def _forget_echoes(self) -> None:
        self._echoes, self._deaf_until_s = EchoWatch(self._microphone.rate), 0.0

    def _consume(self, samples: Floats) -> None:
        self._echoes.feed(samples, speaking=self._endpointer.speaking)
        if self._long is not None:
            if self._microphone.flowing:
                self._extend(samples)
            if self.elapsed_s >= MAX_DURATION_S:
                self.finish()
        elif self._player.playing or self._echoes.now_s < self._deaf_until_s:
            self._endpointer.reset()
        elif ending := self._endpointer.feed(samples):
            self._offer(ending)

    def _extend(self, samples: Floats) -> None:
        """Into one array, since joining ten minutes of blocks would stall the window. Only its filled part
        takes memory."""
        if self._long is None or not self._long_frames:
            self._long = np.empty(MAX_DURATION_S * self._endpointer.rate, np.float32)
        room = self._long[self._long_frames :][: len(samples)]
        room[:] = samples[: len(room)]
        self._long_frames += len(room)

    def _offer(self, ending: Ending) -> None:
        echo_end_s = self._echoes.echo_end_s()
        if self._echoes.now_s - ending.since_onset_s < echo_end_s:  # The tutor's own voice, come back late.
            self._deaf_until_s = echo_end_s
            self._endpointer.reset()
        elif self._on_ending:
            self._on_ending(ending, self._endpointer.rate)
        else:
            self._deliver(ending.samples)

    def _deliver(self, take: Floats) -> None:
        on_take = self._on_take
        self.cancel()
        if on_take:
            on_take(take, self._endpointer.rate)

    def _meter(self, samples: Floats) -> None:
        level = 1 + 20 * np.log10(float(samples.std()) + 1e-9) / _METER_RANGE_DB
        self._level = min(1.0, max(0.0, float(level), self._level - _METER_DECAY))
        self.level.emit(self._level)

    def _announce(self) -> None:
        if (
            now := (self.state, self.armed, self.problem, self.names, self._player.playing)
        ) != self._announced:
            self._announced = now
            self.changed.emit()
