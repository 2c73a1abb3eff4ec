"""Cases as trials: each asks one model one question whose answer is known.

A recording of bā is a right answer to bā, and a real voice's wrong answer to pā, dā or bá.
"""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from training.data.utterances import Label
from training.edits.tones import NO_TONE
from training.models.verdict.cases import Case
from training.models.verdict.mistakes import WRONG_HEIGHT
from tutor.mandarin.prompt import Syllable
from tutor.mandarin.syllables import (
    ASPIRATED,
    FINALS,
    INITIALS,
    NEUTRAL,
    SPELLED_I,
    SYLLABLES,
    TWINS,
    UNASPIRATED,
    spell,
)
from tutor.scoring.alignment.targets import right_finals
from tutor.scoring.alignment.viterbi import align
from tutor.scoring.evidence.syllables import Evidence
from tutor.scoring.verdict.attempt import attempt_features, likeness, spelled_alike
from tutor.scoring.verdict.finals import erhua_features, final_features
from tutor.scoring.verdict.fitness import speech_features
from tutor.scoring.verdict.initials import aspiration_questions, place_features, voicing_features
from tutor.scoring.verdict.tones import tone_questions
from tutor.scoring.verdict.weights import Features

OWN_MISTAKE = 3.0
"""The weight of a mistake that is in the sound, against one that is made by changing the prompt."""
RARE_MISTAKE = 33.0
"""The same for real learners' initials and for foreign sounds, which are few here and common in use."""
UNEDITED = ("natural", "room", "spoiled")
_TYPICAL = {"c": "s", "ch": "sh", "q": "x", "m": "n", "n": "m"}
"""For a sound that was said, the one that learners most often mean by it, apart from its twin."""
_SIBILANTS = ("z", "c", "s", "zh", "ch", "sh")


class Trial(NamedTuple):
    question: str
    features: Features
    right: bool
    speaker: str
    source: str
    """The folder and the kind of case."""
    weight: float = 1.0


def trials_of(case: Case, texts: Sequence[Sequence[Syllable]], rng: random.Random) -> Iterator[Trial]:
    """`texts` are sentences, of which it is asked whether the case is a reading."""
    source = f"{case.clip.folder} {case.kind}"
    if case.speech is None or not case.speech.heard:
        return
    is_speech = case.kind not in ("noise", "whisper")
    found = [("speech", speech_features(case.speech), is_speech, 1.0)]
    if is_speech and case.kind in (*UNEDITED, "foreign"):
        found += _attempts(case, texts, rng)
    for index, label in enumerate(case.labels if is_speech else ()):
        if evidence := case.evidence[index]:
            syllable = case.prompt.syllables[index]
            found += _initials(case, index, label, evidence, rng)
            found += _finals(case, syllable, label, evidence, rng)
            for each in (evidence, *case.ranged[index : index + 1]):
                found += _tones(case, index, label, each) if each else []
    for question, features, right, weight in found:
        yield Trial(question, features, right, case.speaker, source, weight)


Found = Iterator[tuple[str, Features, bool, float]]


def _near(
    names: Sequence[str], likenesses: np.ndarray, allowed: Sequence[str], count: int, rng: random.Random
) -> set[str]:
    """Some of the allowed sounds, the nearer the likelier."""
    return (
        set(rng.choices(allowed, [likenesses[names.index(each)] + 0.02 for each in allowed], k=count))
        if allowed
        else set()
    )


def _initials(case: Case, index: int, label: Label, evidence: Evidence, rng: random.Random) -> Found:
    folder, asked = case.clip.folder, case.prompt.syllables[index].initial
    flag = case.clip.row["initial_ok"].split()[index] if folder == "learners" else "1"
    if (case.kind == "foreign" and label.foreign[0]) or flag == "0":
        yield "place", place_features(evidence, asked), False, RARE_MISTAKE * (1.2 if flag == "0" else 1)
    if label.initial is None or flag != "1" or case.kind in ("tone", "monotone", "foreign", "whisper"):
        return
    said = label.initial
    if folder == "foreign":  # Their stops are unaspirated, and b, d and g nearly always pre-voiced.
        said = said if said in UNASPIRATED else TWINS[said]
    if said in TWINS:
        for aspirated in (True, False):
            right = aspirated == (said in ASPIRATED)
            for question, features in aspiration_questions(evidence, aspirated=aspirated):
                yield (
                    question,
                    features,
                    right,
                    OWN_MISTAKE if case.kind == "vot" and question == "puff" else 1.0,
                )
    if said in UNASPIRATED and not evidence.inside and evidence.release.vot_ms < 0:
        edited = case.kind == "voicing" and label.marks.voicing < label.marks.burst
        yield "voicing", voicing_features(evidence), not (edited or folder == "foreign"), 1.0
    # Many of those who read sentences say z for zh, so their text does not tell what they said.
    if case.kind in UNEDITED and not (folder == "sentences" and said in _SIBILANTS):
        yield "place", place_features(evidence, said), True, 1.0
        others = [
            each for each in INITIALS if each not in (said, TWINS.get(said)) and _can_be(each, label.final)
        ]
        for other in sorted(_near(INITIALS, likeness()[0][INITIALS.index(said)], others, 3, rng)):
            yield "place", place_features(evidence, other), False, 1.0
        if said in _TYPICAL:
            yield "place", place_features(evidence, _TYPICAL[said]), False, RARE_MISTAKE / 2


def _can_be(initial: str, final: str) -> bool:
    finals = SPELLED_I if final in SPELLED_I else (final,)
    return any(SYLLABLES.get(spell(initial, each)) == (initial, each) for each in finals)


def _finals(case: Case, syllable: Syllable, label: Label, evidence: Evidence, rng: random.Random) -> Found:
    if case.kind == "foreign" and label.foreign[1]:
        yield "final", final_features(evidence, syllable), False, RARE_MISTAKE / 4
    if case.kind not in UNEDITED or case.clip.folder == "learners":
        return
    if case.clip.folder == "foreign":  # These three vowels are much the same in every language.
        yield from [("final", final_features(evidence, syllable), True, 1.0)] * (
            syllable.final in ("a", "i", "u")
        )
        return
    yield "final", final_features(evidence, syllable), True, 1.0
    if label.erhua or rng.random() < 0.3:
        yield "erhua", erhua_features(evidence), bool(label.erhua), 1.0
    right = [FINALS[index] for index in right_finals(syllable)]
    others = [
        f
        for f in FINALS
        if f not in right and SYLLABLES.get(spell(syllable.initial, f)) == (syllable.initial, f)
    ]
    # Learners' commonest slips are always asked: -n for -ng, and u or i for ü.
    typical = {
        f
        for f in others
        if f.rstrip("g") == syllable.final.rstrip("g")
        or sorted([f, syllable.final]) in (["i", "v"], ["u", "v"])
    }
    for other in sorted(typical | _near(FINALS, likeness()[1][FINALS.index(syllable.final)], others, 3, rng)):
        wrong = replace(syllable, base=spell(syllable.initial, other), erhua=False)
        yield "final", final_features(evidence, wrong), False, 2.0 if other in typical else 1.0


def _tones(case: Case, index: int, label: Label, evidence: Evidence) -> Found:
    syllable, said = case.prompt.syllables[index], label.tones
    if case.clip.folder == "foreign" or case.kind in ("vot", "voicing", "foreign") or not said:
        return
    asked, answers = syllable.spoken_tone, {}
    if case.clip.folder == "learners":
        flag = case.clip.row["tone_ok"].split()[index]
        answers = {asked: (flag == "1", 3 * OWN_MISTAKE)} if flag != "-" and not syllable.other_tones else {}
    elif case.kind == "monotone":
        answers = {asked: (False, 1.0)} if asked in (2, 3, 4) and not syllable.other_tones else {}
    elif case.kind == "tone":
        # Without the range, a low third tone and a small fourth are the same fall.
        is_shown = evidence.height is not None or (said[0] != WRONG_HEIGHT and {said[0], asked} != {3, 4})
        if asked == 3 and said[0] == NO_TONE:  # A learner's fall is a right third tone if it lies low enough.
            is_shown = evidence.height is not None and evidence.height > -1
        elif asked == said[0] == 3 and evidence.height is not None:
            is_shown = evidence.height < -1.5
        answers = (
            {asked: (said[0] == asked, OWN_MISTAKE / (1 if said[0] == asked else 2))} if is_shown else {}
        )
    else:
        answers = {tone: (False, 0.6) for tone in (1, 2, 3, 4) if tone not in said and NEUTRAL not in said}
        answers |= {asked: (True, 1.0)} if len(said) == 1 and (asked != NEUTRAL or evidence.inside) else {}
        answers |= {NEUTRAL: (False, 0.2)} if evidence.inside and NEUTRAL not in said else {}
    for tone, (right, weight) in answers.items():
        for question, features in tone_questions(evidence, tone):
            # Each model learns from the mistakes that it is there to catch.
            is_height = said[0] == WRONG_HEIGHT or (tone == 3 and said[0] in (1, 4, NO_TONE))
            own = {
                "tone": said[0] != WRONG_HEIGHT,
                "pitch": case.kind in ("tone", "monotone") and said[0] != WRONG_HEIGHT,
                "height": is_height or len(case.labels) == 1,
            }
            if evidence.height is not None and len(case.labels) == 1 and {tone, said[0]} in ({2, 3}, {3, 4}):
                own["tone"] = False  # A known range parts these, so the other two models learn from them.
            if right or own[question]:
                edited = case.kind in ("tone", "monotone") and not right
                yield (
                    question,
                    features,
                    right,
                    weight * {"tone": 0.3, "pitch": 1, "height": 1 + 4 * is_height}[question] ** edited,
                )


def _attempts(case: Case, texts: Sequence[Sequence[Syllable]], rng: random.Random) -> Found:
    def asked(syllables: Sequence[Syllable], right: bool, weight: float = 1.0) -> Found:
        if any(segments := align(case.speech, syllables)):
            yield "attempt", attempt_features(case.speech, syllables, segments), right, weight

    def random_word() -> list[Syllable]:
        return [Syllable(rng.choice(list(SYLLABLES)), 1, 1) for _ in range(rng.choice([1, 1, 2, 3]))]

    if case.clip.folder == "other":
        for _ in range(4):
            yield from asked(random_word(), False)
        yield from asked(rng.choice(texts), False)
    if case.prompt is None:
        return
    own = case.prompt.syllables
    yield from asked(own, True, OWN_MISTAKE if case.clip.folder in ("foreign", "learners") else 0.3)
    if rng.random() < 0.5:
        yield from asked([_misread(each, rng) for each in own], True)
    if len(own) == 1 and case.clip.folder != "foreign" and rng.random() < 0.5:
        yield from asked([_with_any_initial(own[0], rng)], True)
    if len(own) > 3:
        yield from asked(
            rng.choice([text for text in texts if text[0].base != own[0].base]), False, OWN_MISTAKE
        )
    if rng.random() < 0.15:  # The start of something longer, or an attempt with other speech before it.
        yield from asked([*own, *rng.choice(texts)[: rng.choice([1, 3, 10])]], True)
        yield from asked(own[1:], True, 0.3) if len(own) > 1 and all(case.evidence) else ()
    if len(own) <= 3 and rng.random() < 0.1:
        yield from asked(rng.choice(texts), False)


def _with_any_initial(syllable: Syllable, rng: random.Random) -> Syllable:
    """A syllable that rhymes is an attempt, whatever it starts with."""
    finals = [FINALS[index] for index in spelled_alike(syllable.final)]
    return replace(
        syllable, base=rng.choice([base for base, (_, final) in SYLLABLES.items() if final in finals])
    )


def _misread(syllable: Syllable, rng: random.Random) -> Syllable:
    """A syllable near this one: at times in its initial and its final both."""
    initial, final = syllable.initial, syllable.final
    initials, finals = likeness()
    for change in rng.choice([(0,), (1,), (1,), (0,), (0, 1)]):
        names, near = (
            (FINALS, finals[FINALS.index(final)] > 0.15)
            if change
            else (INITIALS, initials[INITIALS.index(initial)] > 0.1)
        )
        pairs = [(initial, each) if change else (each, final) for each in np.array(names)[near].tolist()]
        initial, final = rng.choice(
            [pair for pair in pairs if SYLLABLES.get(spell(*pair)) == pair] or [(initial, final)]
        )
    return replace(syllable, base=spell(initial, final))
