"""A take's verdict and plots as an image file. It needs no display."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from tutor.acoustics.sound import Floats
from tutor.errors import TutorError
from tutor.scoring.assessment import Assessment
from tutor.ui.shell.system import check_qt

if TYPE_CHECKING:
    from PySide6.QtWidgets import QWidget

MOST_SYLLABLES = 4
"""Of a longer take, the weakest are drawn."""
_WIDTH, _PLOTS_HEIGHT = 1000, 380


def save_picture(samples: Floats, rate: int, assessment: Assessment, path: Path | str) -> None:
    check_qt(window=False)
    from PySide6.QtGui import QImageWriter
    from PySide6.QtWidgets import QApplication

    from tutor.ui.kit.theme import theme

    if not QApplication.instance():
        os.environ.pop("QT_QPA_PLATFORMTHEME", None)  # A desktop's theme would look for its display.
        # On Windows the offscreen platform has no fonts, and the usual one needs no display.
        QApplication(["mandarin-tutor", *(() if os.name == "nt" else ("-platform", "offscreen"))])
        theme.apply("light")
    path = Path(path)
    if path.suffix.lower() not in (".png", ".jpg", ".jpeg"):
        raise TutorError(f"{path} must end in .png or .jpg.")
    page = _page(samples, rate, assessment)
    writer = QImageWriter(str(path))
    if not writer.write(page.grab().toImage()):
        raise TutorError(f"{path} cannot be written: {writer.device().errorString()}.")


def _page(samples: Floats, rate: int, assessment: Assessment) -> "QWidget":
    from PySide6.QtWidgets import QApplication, QWidget

    from tutor.mandarin.parse import parse
    from tutor.study.explanation import explain
    from tutor.ui.kit.theme import MARGIN, theme
    from tutor.ui.kit.widgets import column, label
    from tutor.ui.plots import SyllablePlots
    from tutor.ui.practice.verdict import Verdict

    page, results = QWidget(), assessment.syllables
    page.setStyleSheet(theme.sheet)
    body = column(margin=MARGIN, on=page)
    weakest = sorted(range(len(results)), key=lambda i: (not results[i].said, results[i].score))
    prompt = parse(assessment.say)
    for index in sorted(weakest[:MOST_SYLLABLES]) or [0]:
        syllable, count = prompt.syllables[index], len(prompt.syllables)
        place = f"   ·   syllable {index + 1} of {count}" if count > 1 and results else ""
        body.addWidget(label(f"{syllable.marked()}  {syllable.hanzi}{place}", "title"))
        body.addWidget(verdict := Verdict())
        if not results:
            verdict.show_retry(assessment.text)
        else:
            verdict.show_assessment(assessment, index, explain(assessment, index))
            body.addWidget(plots := SyllablePlots(evenly=True))
            plots.setFixedHeight(_PLOTS_HEIGHT)
            plots.show_take(samples, rate, results[index])
    page.resize(_WIDTH, body.totalHeightForWidth(_WIDTH))
    page.grab()  # The plots lay themselves out only after a first drawing.
    QApplication.processEvents()
    return page
