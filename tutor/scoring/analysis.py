"""`analyze`: the one path from a recording and a prompt to an assessment."""

import math
import threading
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from statistics import fmean

import numpy as np
from numpy.typing import ArrayLike

from tutor.acoustics.pitch import MAX_F0_HZ, MIN_F0_HZ
from tutor.acoustics.resynthesis import hum
from tutor.acoustics.sound import RATE, Floats
from tutor.errors import TutorError
from tutor.mandarin.parse import parse
from tutor.mandarin.prompt import Prompt
from tutor.scoring.alignment.reading import reading_events
from tutor.scoring.alignment.sections import excerpt, find_sections
from tutor.scoring.alignment.variants import Choice, as_read, as_written, choose_variants, written_index
from tutor.scoring.alignment.viterbi import align
from tutor.scoring.assessment import PASS_SCORE, Assessment, SyllableResult
from tutor.scoring.evidence.classifier import classify
from tutor.scoring.evidence.segments import Segment
from tutor.scoring.evidence.speech import Listener, Speech, listen
from tutor.scoring.evidence.syllables import Evidence, measure
from tutor.scoring.settings import Speaker
from tutor.scoring.threads import Progress, in_threads, share
from tutor.scoring.verdict.attempt import attempt_features
from tutor.scoring.verdict.feedback import retry_text, summary, what_was_heard
from tutor.scoring.verdict.fitness import has_pitch, why_unfit
from tutor.scoring.verdict.habits import find_habits
from tutor.scoring.verdict.judging import Judge
from tutor.scoring.verdict.weights import shipped
from tutor.scoring.verdict.whole import allowed_slips, is_word, take_score

_HEARING_SHARE = 0.6
"""Of the time that a long take needs."""


def analyze(
    samples: ArrayLike,
    rate: float,
    say: str | Prompt,
    *,
    speaker: Speaker = Speaker(),  # noqa: B008
    progress: Progress = None,
) -> Assessment:
    """Judge a recording, of shape (frames,) or (frames, channels), against a syllable, a word or a passage.

    `progress` is given the fraction done during a long take, and may raise to cancel. Raises `TutorError` for a
    prompt or samples that cannot be read. A wrong pronunciation, or a take that must be made again, is a result.
    """
    prompt = parse(say) if isinstance(say, str) else say
    return Analysis(prompt, speaker).finish(samples, rate, progress)


def assess(speech: Speech | None, prompt: Prompt, speaker: Speaker) -> Assessment:
    """The second half of `analyze`. One recording's `Speech` can be held against several prompts."""
    return Analysis(prompt, speaker).assess(speech)


class Analysis:
    """Of one recording. `catch_up` does ahead of time what `finish` would have to do, and changes no result.

    Any thread may call them; they take turns.
    """

    def __init__(self, prompt: Prompt, speaker: Speaker) -> None:
        mid_f0_hz = speaker.mid_f0_hz
        if mid_f0_hz is not None and not (
            math.isfinite(mid_f0_hz) and MIN_F0_HZ / 2 <= mid_f0_hz <= 2 * MAX_F0_HZ
        ):
            raise TutorError(
                f"The middle of a voice cannot be {mid_f0_hz:g} Hz; it is usually from 80 to 400."
            )
        self.prompt, self._speaker = prompt, speaker
        self._listener, self._turn = Listener(), threading.Lock()
        self._known: dict[tuple[tuple[float, ...], range], _Section] = {}

    def catch_up(self, sound: Floats, rate: float) -> None:
        """`sound` is the mono recording so far, from its start."""
        with self._turn:
            if self._listener.catch_up(sound, rate) and (pieces := self._listener.pieces):
                *ended, last = self._sections(pieces)
                for section in ended:
                    section.judge()
                # The last is still being read, but while it is one piece, that keeps the VOTs measured in it.
                if not last.speech.pieces and last.speech.heard:
                    evidence_on(last.speech, [segment for segment, _ in last.speech.heard], None)

    def finish(self, samples: ArrayLike, rate: float, progress: Progress = None) -> Assessment:
        """Given the whole recording."""
        with self._turn:
            speech = self._listener.finish(samples, rate, share(progress, 0, _HEARING_SHARE))
            return self.assess(speech, share(progress, _HEARING_SHARE, 1))

    def assess(self, speech: Speech | None, progress: Progress = None) -> Assessment:
        prompt, mid_f0_hz, calibration = self.prompt, self._speaker.mid_f0_hz, shipped()

        def retry(reason: str, text: str) -> Assessment:
            return Assessment(prompt.text, "retry", text, reason=reason, mid_f0_hz=mid_f0_hz)

        if speech is None:
            return retry("no_speech", retry_text("silence"))
        if reason := why_unfit(speech, calibration):
            return retry(reason, retry_text(reason))

        sections = self._sections(speech.pieces or [speech])
        choices, segments = _joined_alignments(sections)
        read = as_read(prompt, choices)
        if (
            not any(segments)
            or calibration.odds("attempt", attempt_features(speech, read.syllables, segments)) < 0
        ):
            return retry("other_speech", what_was_heard([sounds for _, sounds in speech.heard], prompt))
        # Among enough other speech, any syllable would be found.
        if len(speech.heard) > 3 * len(read.syllables) + 2:
            return retry("too_much", retry_text("too_much"))

        in_threads(_Section.judge, [section for section in sections if not section.results], progress)
        results = [result for section in sections for result in section.results]
        # Creak can be a right third or fourth tone, but with no pitch to go by no tone is called wrong.
        if any(result.said and not result.tone.ok for result in results) and not has_pitch(speech):
            return retry("no_speech", retry_text("no_pitch"))
        events = tuple(
            replace(event, index=written_index(event.index, choices))
            for event in reading_events(speech.recording, read.syllables, segments, speech.heard)
        )
        habits = () if is_word(prompt) else find_habits(results, calibration.slips)
        running = fmean(pace for section in sections for pace in section.running)
        allowed = 0 if is_word(prompt) else allowed_slips(len(results), running, calibration)
        score = take_score(results, allowed, barred=bool(habits) or not results[-1].said)
        ok = score >= PASS_SCORE
        text = summary(prompt, results, habits, ok=ok)
        return Assessment(
            prompt.text, "scored", text, ok, score, tuple(results), events, None, mid_f0_hz, habits
        )

    def _sections(self, pieces: Sequence[Speech]) -> list["_Section"]:
        """Later speech may move a section's edges. One with the same pieces and syllables as before is kept."""
        known, self._known = self._known, {}
        for found, syllables in find_sections(pieces, self.prompt):
            key = tuple(piece.recording.offset_s for piece in found), syllables
            self._known[key] = known.get(key) or _Section(
                Speech.joined(found),
                excerpt(self.prompt, syllables),
                self._speaker,
                is_last=syllables.stop == len(self.prompt.syllables),
            )
        return list(self._known.values())


class _Section:
    """Some speech, held against the part of the prompt that it is a reading of. A short take is one section."""

    def __init__(self, speech: Speech, prompt: Prompt, speaker: Speaker, *, is_last: bool) -> None:
        self.speech, self.prompt, self._speaker, self._is_last = speech, prompt, speaker, is_last
        self.results: list[SyllableResult] = []
        """For each syllable as it is written, once the section is judged."""
        self.running: list[float] = []
        """For each syllable that was said, how far it is running speech."""

    @cached_property
    def alignment(self) -> tuple[list[Choice], list[Segment | None]]:
        """The variants that were read, and where each syllable of that reading lies."""
        segments = align(self.speech, self.prompt.syllables, may_stop=self._is_last)
        choices = choose_variants(self.speech.posteriors, self.prompt, segments)
        if choices:
            segments = align(self.speech, as_read(self.prompt, choices).syllables, may_stop=self._is_last)
        return choices, segments

    def judge(self) -> None:
        if not self.results:
            choices, segments = self.alignment
            evidence = evidence_on(self.speech, segments, self._speaker.mid_f0_hz)
            judge = Judge(self.speech, as_read(self.prompt, choices), self._speaker, shipped())
            self.running = [each.running for each in evidence if each]
            self.results = as_written(list(judge.results(evidence)), self.prompt, choices)


def _joined_alignments(sections: Sequence[_Section]) -> tuple[list[Choice], list[Segment | None]]:
    """As syllables of the whole prompt, and frames of the whole speech."""
    choices: list[Choice] = []
    segments: list[Segment | None] = []
    syllables = frames = 0
    for section in sections:
        chosen, aligned = section.alignment
        choices += [(syllables + start, syllables + end, read) for start, end, read in chosen]
        segments += [segment and segment.moved(frames) for segment in aligned]
        syllables, frames = syllables + len(section.prompt.syllables), frames + len(section.speech.posteriors)
    return choices, segments


def evidence_on(
    speech: Speech, segments: Sequence[Segment | None], mid_f0_hz: float | None
) -> list[Evidence | None]:
    measured = measure(speech, [segment for segment in segments if segment], mid_f0_hz)
    return [segment and next(measured) for segment in segments]


def warm_up() -> None:
    """Load the models and run them once, so that the first take is as quick as the rest."""
    if speech := listen(hum(np.linspace(220, 120, 30)), RATE):
        classify(speech.recording.samples, 8, 12, 16)
        judge = Judge(speech, parse("pa4"), Speaker(), shipped())
        list(judge.results(evidence_on(speech, [Segment(8, 12, 30)], None)))
