"""A long reading is heard in pieces and judged in sections, whether all at once or while it is read."""

from functools import partial

import numpy as np
import pytest

from testbed.dev import as_take
from training.data.corpus import clips
from tutor import analyze
from tutor.acoustics.sound import RATE, resample
from tutor.mandarin.parse import parse
from tutor.mandarin.prompt import Prompt, Variant
from tutor.scoring.alignment.sections import find_sections
from tutor.scoring.analysis import Analysis, assess
from tutor.scoring.evidence import speech
from tutor.scoring.evidence.pauses import Cutter
from tutor.scoring.evidence.speech import listen
from tutor.scoring.settings import Speaker


@pytest.fixture(scope="module", autouse=True)
def hear_each_piece_once():
    """These tests hear the same pieces again and again, and the network is most of their time."""
    hear, known = speech.frame_posteriors, {}

    def remembered(samples, progress):
        if (key := samples.tobytes()) not in known:
            known[key] = hear(samples, progress)
        return known[key]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(speech, "frame_posteriors", remembered)
        yield


@pytest.fixture(scope="module")
def sentences(shared):
    found = [clip for clip in clips(shared / "corpus", "train", "sentences") if "S0150" in clip.key]
    return [(as_take(clip.load()), clip.row["pinyin"]) for clip in found[:7]]


@pytest.fixture(scope="module")
def prompt(sentences):
    return parse(". ".join(say for _, say in sentences))


@pytest.fixture(scope="module")
def reading(sentences):
    return np.concatenate([take for take, _ in sentences])


@pytest.fixture(scope="module")
def heard(reading):
    heard = listen(reading, RATE)
    assert len(heard.pieces) > 2
    return heard


@pytest.fixture(scope="module")
def whole(heard, prompt):
    return assess(heard, prompt, Speaker())


def followed(sound, rate, prompt):
    """An analysis that has been shown the recording in steps of any size, as a microphone gives it."""
    analysis = Analysis(prompt, Speaker())
    for end in np.sort(np.random.default_rng(0).integers(0, len(sound), 60)):
        analysis.catch_up(sound[:end], rate)
    return analysis


def test_following_a_reading_with_slips_gives_what_analysing_it_afterwards_gives(sentences, prompt):
    sound = resample(np.concatenate([sentences[i][0] for i in (4, 0, 1, 2, 1, 2, 3, 5)]), RATE, 44100)
    afterwards = analyze(sound, 44100, prompt)
    assert afterwards.status == "scored"
    assert followed(sound, 44100, prompt).finish(sound, 44100) == afterwards


def test_only_the_last_of_a_followed_reading_is_left_to_hear(monkeypatch, reading, prompt, whole):
    analysis, hear, lengths = followed(reading, RATE, prompt), speech.frame_posteriors, []
    monkeypatch.setattr(
        speech, "frame_posteriors", lambda *given: lengths.append(len(given[0])) or hear(*given)
    )
    assert analysis.finish(reading, RATE) == whole
    assert 0 < sum(lengths) < len(reading) / 2


def test_a_cancelled_finish_can_be_made_again(reading, prompt, whole):
    def cancel(done):
        if done > 0.7:
            raise InterruptedError

    analysis = Analysis(prompt, Speaker())
    with pytest.raises(InterruptedError):
        analysis.finish(reading, RATE, cancel)
    assert analysis.finish(reading, RATE) == whole


def test_a_late_syllable_has_the_time_that_it_has_in_its_own_sentence(sentences, reading, whole):
    take, say = sentences[-1]
    start_s = (len(reading) - len(take)) / RATE
    alone_s = [start_s + result.final.start_s for result in analyze(take, RATE, say).syllables]
    together_s = [result.final.start_s for result in whole.syllables[-len(alone_s) :]]
    assert np.median(np.abs(np.subtract(together_s, alone_s))) < 0.02


def test_a_long_pause_is_reported_even_where_it_is_cut(reading, prompt):
    cutter = Cutter()
    cutter.advance(reading, RATE)
    sound = np.insert(reading, cutter.starts[-1], np.zeros(3 * RATE))
    assert [event.kind for event in analyze(sound, RATE, prompt).events] == ["paused"]


def test_a_long_wait_does_not_cut_a_sentence(sentences):
    room = partial(np.random.default_rng(0).normal, 0, 2.5e-4, 30 * RATE)
    assert listen(np.concatenate([room(), sentences[0][0], room()]), RATE).pieces == ()


def test_faint_talk_after_the_reading_is_not_heard(reading):
    heard = listen(np.concatenate([reading, reading[: len(reading) // 2] / 300]), RATE)
    last = heard.heard[-1][0]
    assert heard.recording.time_s(last.end * RATE // 100) < len(reading) / RATE


def test_a_line_skipped_just_before_a_section_ends_is_not_taken_for_a_stop(heard, prompt):
    place, line = find_sections(heard.pieces, prompt)[0].syllables.stop - 4, parse("zhuang4 " * 25).syllables
    longer = Prompt("", (*prompt.syllables[:place], *line, *prompt.syllables[place:]))
    events = assess(heard, longer, Speaker()).events
    assert [(event.kind, event.index, event.count) for event in events] == [("skipped", place, len(line))]


def test_no_section_ends_inside_a_variant(heard, prompt):
    edge = find_sections(heard.pieces, prompt)[1].syllables.start
    varied = Prompt("", prompt.syllables, (Variant(edge - 1, edge + 1, prompt.syllables[:1]),))
    assert edge not in [section.syllables.start for section in find_sections(heard.pieces, varied)]


def test_a_variant_late_in_a_reading_is_given_at_its_own_place(heard, prompt):
    place, syllables = len(prompt.syllables) - 5, list(prompt.syllables)
    said, syllables[place] = syllables[place], parse("zhuang4").syllables[0]
    varied = Prompt("", tuple(syllables), (Variant(place, place + 1, (said,)),))
    results = assess(heard, varied, Speaker()).syllables
    assert [(i, each.read_as) for i, each in enumerate(results) if each.read_as] == [(place, said.pinyin)]
