"""The learner's pitch, drawn while they speak."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from tutor.acoustics.pitch import track_pitch, without_octave_jumps
from tutor.acoustics.sound import Floats, resample
from tutor.scoring.evidence.contour import on_scale
from tutor.ui.services.context import Context

_EVERY_MS = 70
_FRAMES_PER_SYLLABLE = 40
_LONGEST_S = 3


def live_contour(samples: Floats, rate: int, mid_f0_hz: float | None, syllables: int) -> Sequence[float]:
    """The pitch so far on the scale from 1 to 5, followed by NaN for the part still to come."""
    f0_hz = without_octave_jumps(track_pitch(resample(samples[-_LONGEST_S * rate :], rate)).clear_f0_hz())
    voiced = np.flatnonzero(np.isfinite(f0_hz))
    if not len(voiced):
        return ()
    levels = on_scale(f0_hz[voiced[0] : voiced[-1] + 1], mid_f0_hz)
    return [
        *levels,
        *[np.nan] * max(0, min(_FRAMES_PER_SYLLABLE * syllables, 100 * _LONGEST_S) - len(levels)),
    ]


class LivePitch(QObject):
    moved = Signal(object)
    """The contour so far."""

    def __init__(self, context: Context, parent: QObject) -> None:
        super().__init__(parent)
        self._context, self.syllables = context, 1
        self._timer = QTimer(self, interval=_EVERY_MS)
        self._timer.timeout.connect(self._track)

    def follow(self, speaking: bool) -> None:
        if not speaking:
            self._timer.stop()
            self._context.worker.cancel("live pitch")
        elif not self._timer.isActive():
            self._timer.start()

    def _track(self) -> None:
        context = self._context
        if not context.worker.busy and not context.recorder.quiet:  # A verdict must never queue behind it.
            arguments = (*context.recorder.so_far(), context.learner.mid_f0_hz, self.syllables)
            context.worker.run(lambda: live_contour(*arguments), self.moved.emit, key="live pitch")
