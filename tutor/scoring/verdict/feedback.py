"""Verdicts in words. The texts are in assets/feedback.toml."""

from collections.abc import Sequence

from tutor.mandarin.prompt import Prompt, Syllable
from tutor.mandarin.syllables import FINALS, INITIALS, SYLLABLES, TWINS, printed_final, spell, with_mark
from tutor.resources import asset_table
from tutor.scoring.assessment import Feedback, Final, Habit, Initial, SyllableResult
from tutor.scoring.evidence.segments import Sounds
from tutor.scoring.norms import vot_range_ms
from tutor.scoring.verdict.habits import habit_texts

ADVICE = ("weak_aspiration", "long_aspiration")
"""These come with an initial that passed, and so after every mistake."""
_ASPIRATION = ("unaspirated", "aspirated", "prevoiced")
_SHOWN_IN_FULL, _SHOWN_HEARD = 4, 6


def feedback(
    codes: Sequence[str], syllable: Syllable, initial: Initial, final: Final
) -> tuple[Feedback, ...]:
    """`codes` are the initial's, the final's and the tone's, in that order."""
    if not codes:
        return ()
    texts, fields = asset_table("feedback"), _fields(syllable, initial, final)
    points = []
    for code in sorted(codes, key=ADVICE.__contains__):
        text = texts["sounds"].get(code) or texts["tones"][code]
        if code in _ASPIRATION and "wrong_place" in codes:
            text += texts["both"]["text"]
        points.append(Feedback(code, text.format_map(fields).strip()))
    return tuple(points)


def summary(prompt: Prompt, results: Sequence[SyllableResult], habits: Sequence[Habit], *, ok: bool) -> str:
    """The one thing to say about a take: that it stopped early, a habit, the weakest syllable's advice, or praise."""
    texts, said = asset_table("feedback")["take"], sum(result.said for result in results)
    if len(results) > _SHOWN_IN_FULL and not results[-1].said:
        return str(texts["stopped"].format(said=said, count=len(results)))
    if habits:
        habit = habits[0]
        return str(
            texts["habit"].format(**habit_texts(habit.kind), wrong=len(habit.wrong), count=habit.count)
        )
    advised = [(each.ok, not each.said, each.score, i) for i, each in enumerate(results) if each.feedback]
    if not advised:
        want = prompt.marked()
        if any(result.read_as for result in results):
            want = " ".join(
                _marked(each) for result in results for each in (result.read_as or result.pinyin).split()
            )
        return str(texts["right" if len(results) <= _SHOWN_IN_FULL else "right_passage"].format(want=want))
    index = min(advised)[-1]
    advice = results[index].feedback[0].text
    if len(results) > 1 and results[index].said:
        advice = texts["in_syllable"].format(want=prompt.syllables[index].marked(), advice=advice)
    return str(texts["good_enough"].format(advice=advice)) if ok and not results[index].ok else advice


def what_was_heard(heard: Sequence[Sounds], prompt: Prompt) -> str:
    """The text of a retry for other speech, with the Mandarin syllables that are nearest to it."""
    bases = list(SYLLABLES)
    initials = [INITIALS.index(initial) for initial, _ in SYLLABLES.values()]
    finals = [FINALS.index(final) for _, final in SYLLABLES.values()]
    nearest = [
        with_mark(
            bases[int((each.initial[initials] + each.final[finals]).argmax())],
            int(each.tone[:4].argmax()) + 1,
        )
        for each in heard[:_SHOWN_HEARD]
    ]
    got = " ".join(nearest) + "…" * (len(heard) > _SHOWN_HEARD)
    short = len(prompt.syllables) <= _SHOWN_IN_FULL
    return retry_text("other_speech" if short else "other_text").format(got=got, want=prompt.marked() * short)


def _marked(numbered: str) -> str:
    base, tone = numbered[:-1], int(numbered[-1])
    return with_mark(base, tone) if base in SYLLABLES else with_mark(base[:-1], tone) + "r"


def retry_text(cause: str) -> str:
    return str(asset_table("feedback")["retry"][cause])


def _fields(syllable: Syllable, initial: Initial, final: Final) -> dict[str, str]:
    texts = asset_table("feedback")

    def marked(first: str, rest: str) -> str:
        return with_mark(spell(first, rest), syllable.spoken_tone)

    heard_final = final.expected if final.ok or not final.heard else final.heard
    heard_initial = initial.expected if initial.ok else initial.heard
    if (
        spell(heard_initial, heard_final) not in SYLLABLES
        and spell(heard_initial, final.heard or "a") in SYLLABLES
    ):
        heard_final = final.heard or heard_final
    lengths = dict.fromkeys(texts["lengths"], "")
    if initial.vot_ms is not None and initial.expected in TWINS:
        vot_ms, (low_ms, high_ms) = initial.vot_ms, vot_range_ms(initial.expected)
        # A figure is quoted only where it shows the fault: an affricate's length alone often does not.
        shown = {"late": 0 <= vot_ms < low_ms, "early": vot_ms > high_ms, "before": vot_ms < 0}
        figures = {
            "vot": round(abs(vot_ms)),
            "low": 5 * round(low_ms / 5 + 0.4),
            "high": 5 * int(high_ms / 5),
        }
        lengths = {name: text.format_map(figures) * shown[name] for name, text in texts["lengths"].items()}
    return lengths | {
        "want": syllable.marked(),
        "got": marked(heard_initial, heard_final),
        "twin": marked(TWINS.get(initial.expected, initial.expected), final.expected),
        "initial": initial.expected,
        "heard_initial": initial.heard,
        "final": printed_final(final.expected),
        "heard_final": printed_final(final.heard),
        "ending": "ng" if final.expected.endswith("ng") else "n",
        "heard_ending": "ng" if final.heard.endswith("ng") else "n",
        "place": next(
            (text for group, text in texts["places"].items() if initial.expected in group.split()), ""
        ),
        "lips": texts["lips"].get(final.expected[0], ""),
        "spoken": syllable.marked(spoken=True),
        "rule": texts["rules"].get(syllable.sandhi, ""),
        "goal": texts["goals"][str(syllable.spoken_tone)],
    }
