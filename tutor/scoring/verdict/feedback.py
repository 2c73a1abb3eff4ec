"""Verdicts in words. The texts are in assets/feedback.toml."""

from collections.abc import Sequence

from tutor.mandarin.prompt import Prompt, Syllable
from tutor.mandarin.syllables import SYLLABLES, TWINS, printed_final, spell, with_mark
from tutor.resources import asset_table
from tutor.scoring.assessment import Feedback, Final, Initial, SyllableResult
from tutor.scoring.norms import vot_range_ms

ADVICE = ("weak_aspiration", "long_aspiration")
"""These come with an initial that passed, and so after every mistake."""
_ASPIRATION = ("unaspirated", "aspirated", "prevoiced")
_SHOWN_IN_FULL = 4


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


def summary(prompt: Prompt, results: Sequence[SyllableResult]) -> str:
    """The one thing to say about a take: the advice on its weakest syllable, or praise."""
    texts = asset_table("feedback")["take"]
    advised = [
        (result.ok, not result.said, result.score, i) for i, result in enumerate(results) if result.feedback
    ]
    if not advised:
        want = prompt.marked()
        return str(texts["right" if len(results) <= _SHOWN_IN_FULL else "right_passage"].format(want=want))
    index = min(advised)[-1]
    advice = results[index].feedback[0].text
    if len(results) == 1 or not results[index].said:
        return advice
    return str(texts["in_syllable"].format(want=prompt.syllables[index].marked(), advice=advice))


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
        "goal": texts["goals"][str(syllable.spoken_tone)],
    }
