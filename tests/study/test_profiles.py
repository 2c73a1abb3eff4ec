import pytest

from tests.study.made_takes import RETRY, SOUND, verdict
from tutor.errors import TutorError
from tutor.study.history import History
from tutor.study.profiles import Profiles

PITCHES_HZ = {1: 250.0, 2: 200.0, 3: 150.0, 4: 213.3}  # Their geometric mean is 200.


def four_tones(scale=1.0, tones=(1, 2, 3, 4)):
    return [verdict(f"ma{tone}", f0_hz=PITCHES_HZ[tone] * scale) for tone in tones]


def test_each_learner_has_their_own_settings_and_the_last_one_comes_back():
    profiles = Profiles(History())
    ana = profiles.update(
        name=" Ana ", first_language="pl", strictness="strict", theme="dark", microphone="USB"
    )
    bo = profiles.add("<b>Bo</b>")
    assert (bo.first_language, bo.strictness, bo.theme, bo.microphone) == ("", "normal", "dark", "USB")
    assert Profiles(History()).current == bo
    profiles.switch(ana.id)
    again = Profiles(History())
    assert again.learners() == [bo, ana]
    assert (again.current.name, again.current.strictness) == ("Ana", "strict")


@pytest.mark.parametrize(
    ("name", "cause"), [("  ", "Type a name"), ("x" * 61, "up to 60"), ("ME", "already")]
)
def test_a_bad_name_is_refused(name, cause):
    with pytest.raises(TutorError, match=cause):
        Profiles(History()).add(name)


def test_two_open_copies_keep_each_others_settings():
    first, second = Profiles(History()), Profiles(History())
    first.update(spelling="zhuyin")
    second.update(tone_colours=False)
    learner = Profiles(History()).current
    assert (learner.spelling, learner.tone_colours) == ("zhuyin", False)


def test_the_range_is_learned_at_first_run_even_with_a_creaky_third_tone():
    profiles = Profiles(History())
    assert not profiles.learn_voice([RETRY, *four_tones(tones=(1,))])
    assert profiles.current.mid_f0_hz is None
    assert profiles.learn_voice(four_tones())
    assert profiles.current.mid_f0_hz == pytest.approx(200, abs=0.5)
    assert profiles.learn_voice([*four_tones(tones=(1, 2, 4)), verdict("ma3", f0_hz=None)])
    assert Profiles(History()).current.mid_f0_hz == pytest.approx(200, rel=0.02)


def test_the_range_follows_the_takes_but_not_strays_opened_files_or_a_lopsided_drill():
    history = History()
    profiles = Profiles(history)
    profiles.learn_voice(four_tones(0.7))
    for take in [*four_tones() * 3, *four_tones(2.0), *four_tones(tones=(1,)) * 10]:
        history.save(profiles.current.id, SOUND, 16000, take)
    for take in four_tones(0.5) * 5:
        history.save(profiles.current.id, SOUND, 16000, take, from_file=True)
    profiles.refine_voice()
    assert profiles.current.mid_f0_hz == pytest.approx(200, abs=0.5)


def test_saving_refines_the_range_only_from_the_learners_own_scored_speech():
    profiles = Profiles(history := History())
    ana = profiles.current.id
    for take in four_tones():
        profiles.save_take(ana, SOUND, 16000, take)
    assert profiles.current.mid_f0_hz == pytest.approx(200, rel=0.015)
    profiles.update(mid_f0_hz=150.0)
    profiles.save_take(ana, SOUND, 16000, RETRY)
    profiles.save_take(ana, SOUND, 16000, verdict("ma1"), from_file=True)
    assert profiles.current.mid_f0_hz == 150
    bo = profiles.add("Bo")
    profiles.save_take(ana, SOUND, 16000, verdict("ma1"), assignment=("week 3", 2))
    assert profiles.current == bo
    assert [take.item for take in history.takes(ana, assignment="week 3")] == [2]


def test_a_take_that_arrives_after_its_learner_is_deleted_is_dropped():
    profiles = Profiles(history := History())
    gone = profiles.add("Bo").id
    profiles.delete(gone)
    profiles.save_take(gone, SOUND, 16000, verdict("ma1"))
    assert not history.folder_of(gone).exists()


def test_measuring_the_range_again_is_not_undone_by_the_takes_before_it(home):
    profiles = Profiles(History())
    for take in four_tones() * 10:
        profiles.save_take(profiles.current.id, SOUND, 16000, take)
    profiles.learn_voice(four_tones(0.5))
    for path in home.glob("history.sqlite*"):  # It holds in a database that is rebuilt, too.
        path.unlink()
    profiles = Profiles(History())
    profiles.save_take(profiles.current.id, SOUND, 16000, verdict("ma1", f0_hz=125.0))
    assert profiles.current.mid_f0_hz == pytest.approx(100, abs=0.5)
    for take in four_tones(0.6) * 2:
        profiles.save_take(profiles.current.id, SOUND, 16000, take)
    assert profiles.current.mid_f0_hz == pytest.approx(120, rel=0.02)
