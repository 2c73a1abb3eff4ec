import shutil
from pathlib import Path

from tutor.study.history import History
from tutor.study.profiles import Profiles
from tutor.study.texts import Desk, OwnTexts, title_of


def test_texts_that_version_1_kept_still_open(home):
    history = History()
    learner = Profiles(history).current.id
    shutil.copytree(
        Path(__file__).with_name("texts-1"), history.folder_of(learner) / "kept-1", dirs_exist_ok=True
    )
    assert OwnTexts(history, learner).load() == (["你好。"], Desk("你好。", "再见"))


def test_a_title_is_the_start_of_the_first_line():
    assert title_of("\n 春 天\n来了") == "春 天"
    assert title_of("好" * 100) == "好" * 14 + "…"
