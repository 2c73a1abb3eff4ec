"""Learners, settings and messages in the main window."""

import os
import subprocess
import sys

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QComboBox, QDialog, QLabel, QLineEdit

from tutor.ui.kit.theme import DARK, LIGHT


def choose_learner(window, text):
    next(action for action in window.learners.menu().actions() if action.text() == text).trigger()


def test_a_second_learner_is_welcomed_and_has_their_own_settings(window, context, settle, until, qtbot):
    context.update_learner(spelling="zhuyin")
    choose_learner(window, "Add a learner…")
    settle()
    welcome = window.welcome
    welcome.name.setText("me")
    welcome.onward.click()
    settle()
    assert "already a learner" in welcome.status.text()
    welcome.name.setText("<b>Ola</b>")
    welcome.language.setCurrentText("Polish")
    qtbot.keyClick(welcome.name, Qt.Key.Key_Return)
    settle()
    for _ in range(3):
        welcome.skip.click()
    settle()
    until(lambda: "course" in window.views and window.views["course"].isVisible())
    line = window.show_tab("practice").stage.line
    settle()
    assert (context.learner.name, context.learner.first_language) == ("<b>Ola</b>", "pl")
    assert line.isVisible()
    assert "pà" in line.accessibleName()
    choose_learner(window, "Me")
    settle()
    assert "ㄆㄚˋ" in line.accessibleName()


def test_a_file_waits_for_the_first_run(window, context, settle, tmp_path):
    (tmp_path / "week.txt").write_text("ta1\n", encoding="utf-8")
    choose_learner(window, "Add a learner…")
    settle()
    window.open_paths([tmp_path / "week.txt"])
    settle()
    assert window.welcome.isVisible()
    window.welcome.skip_all.click()
    settle()
    assert window.views["practice"].session.item.pinyin == "ta1"


def test_settings_take_effect_at_once(window, context, settle, until):
    settle()
    practice, settings = window.show_tab("practice"), window.show_tab("settings")
    practice.go(6)
    choices = {"characters": "traditional", "tone_colours": "False", "strictness": "strict", "theme": "dark"}
    for field, value in choices.items():
        settings.choices[field].buttons[value].click()
    settle()
    assert "飽" in practice.stage.line.accessibleName()
    assert context.tone_colour(3) == DARK.text
    assert context.profiles.current.strictness == "strict"
    until(lambda: window.grab().toImage().pixelColor(3, 3).name().upper() == DARK.surface)


def test_problems_stay_plain_text_until_dismissed(window, context, qtbot):
    context.problem("<img src=x> is bad")
    [words] = window.messages.cards["<img src=x> is bad"].findChildren(QLabel)
    assert words.textFormat() == Qt.TextFormat.PlainText
    qtbot.keyClick(window, Qt.Key.Key_Escape)
    assert not window.messages.isVisible()


@pytest.mark.parametrize("tab", ["practice", "settings"])
def test_every_control_has_a_name_and_is_reached_by_tab(window, settle, qtbot, tab):
    window.show_tab(tab)
    settle()
    kinds = (QAbstractButton, QAbstractItemView, QComboBox, QLineEdit)
    controls = {c for kind in kinds for c in window.findChildren(kind) if c.isVisible() and c.isEnabled()}
    assert all(control.accessibleName() for control in controls)
    reached = set()
    for _ in range(2 * len(controls)):
        qtbot.keyClick(window.focusWidget(), Qt.Key.Key_Tab)
        reached.add(window.focusWidget())
    # Tab stops once in a group of buttons, and the arrow keys move within it.
    groups = {c.group() for c in reached if isinstance(c, QAbstractButton)} - {None}
    assert all(isinstance(c, QAbstractButton) and c.group() in groups for c in controls - reached)


def luminance(colour):
    channels = [int(colour[i : i + 2], 16) / 255 for i in (1, 3, 5)]
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05


@pytest.mark.parametrize("colours", [LIGHT, DARK], ids=["light", "dark"])
def test_text_has_the_contrast_that_wcag_asks_for(colours):
    pairs = [(colours.on_accent, colours.accent), *((tone, colours.surface) for tone in colours.tones)]
    for name in ("accent", "good", "bad", "warn"):
        soft = getattr(colours, f"{name}_soft")
        pairs += [
            (getattr(colours, name), soft),
            (colours.muted, soft),
            (getattr(colours, name), colours.window),
        ]
    for pair in pairs:
        darker, lighter = sorted(map(luminance, pair))
        assert lighter / darker >= 4.5, pair


def test_adding_a_learner_can_be_cancelled(window, context, settle, qtbot):
    me = context.learner
    choose_learner(window, "Add a learner…")
    settle()
    window.welcome.name.setText("Ola")
    qtbot.keyClick(window.welcome.name, Qt.Key.Key_Return)
    settle()
    window.messages.clear()
    qtbot.keyClick(window, Qt.Key.Key_Escape)
    settle()
    assert (context.profiles.learners(), window.welcome.isVisible()) == ([me], False)


def test_enter_leads_through_the_welcome_to_the_native_voice(window, settle, qtbot):
    choose_learner(window, "Add a learner…")
    settle()
    window.welcome.language.setFocus()
    for _ in range(4):
        qtbot.keyClick(window.focusWidget(), Qt.Key.Key_Return)
        settle()
    assert window.findChild(QDialog).windowTitle() == "Native voice"
    window.findChild(QDialog).reject()


def test_f1_opens_help_on_the_open_tab(window, qtbot):
    window.show_tab("read")
    qtbot.keyClick(window, Qt.Key.Key_F1)
    assert window.findChild(QDialog).topics.currentItem().text() == "Read aloud"
    window.findChild(QDialog).reject()


def test_a_small_screen_has_room_for_every_button(window, context, settle, qtbot):
    """1366 by 768 at 150%, less the title and task bars."""
    context.update_learner(name="Maximiliana Wiśniewska")
    practice = window.show_tab("practice")
    window.resize(910, 440)
    settle()
    practice.stage.sounds.native.relabel("As long as in a much wider font " * 2)
    qtbot.wait(20)
    assert window.size().toTuple() == (910, 440)
    for button in (*window.tabs.values(), practice.next, practice.stage.listening, practice.stage.plots):
        assert button.visibleRegion().boundingRect() == button.rect()
        assert button.width() >= button.minimumSizeHint().width()


def test_no_qt_class_is_left_for_two_threads_to_make():
    code = "import tutor.ui; from PySide6 import QtWidgets; print('QWizard' in QtWidgets.__dict__)"
    plain = {name: value for name, value in os.environ.items() if not name.startswith("PYSIDE")}
    assert subprocess.check_output([sys.executable, "-c", code], env=plain, text=True).strip() == "True"
