"""A sample of both acceptance checks, through the command line.

Each figure has the level that is expected on all the dev rows. A sample of them is noisy, so it fails only when it is
too far under that level for its size. Models that are trained again then pass, and a lost ability does not.
"""

import re
import shlex
import subprocess
import sys

import pytest
from scipy.stats import binom

FALSE_ALARMS = 0.002
"""How often a figure that is at its level may fail all the same."""
LEAST_TRIALS = 15

# For each script and suite: the number of clips, and the figures' levels in percent.
SAMPLES = {
    "score": {
        "syllables": (
            200,
            {
                "initial_passed": 98,
                "aspiration_caught": 99,
                "tone_passed": 98,
                "tone_caught": 98.5,
                "place_caught": 93,
                "unrelated_not_passed": 99.9,
            },
        ),
        "room": (200, {"initial_passed": 95, "aspiration_caught": 97, "tone_passed": 97}),
        "words": (137, {"take_passed": 97, "tone_caught": 98}),
        "sentences": (15, {"initial_passed": 97, "aspiration_caught": 95, "tone_passed": 94}),
        "foreign": (287, {"told_prevoiced": 95, "told_unaspirated": 92}),
        "nonspeech": (10, {"not_passed": 99.9}),
        "vot": (152, {"within_10ms": 98}),
    },
    "learner_score": {
        "homes": (
            200,
            {
                "take_passed": 90,
                "initial_passed": 98,
                "tone_passed": 97,
                "aspiration_caught": 97,
                "tone_caught": 94,
            },
        ),
        "contours": (120, {"wrong_caught": 95, "right_passed": 98}),
        "flat": (
            35,
            {
                "word_tone_caught": 97,
                "sentence_tone_caught": 87,
                "own_pitch_passed": 94,
                "sentence_failed": 95,
            },
        ),
        "sounds": (300, {"initial_caught": 96, "final_caught": 92, "heard_whatever_the_prompt": 99}),
        "lists": (300, {"same_verdict": 97, "short_puff_caught": 95}),
        "whole": (40, {"native_passed": 90, "no_aspiration_failed": 95}),
        "other": (40, {"remark_asked_again": 90, "wrong_text_asked_again": 97, "poor_attempt_scored": 99}),
        "erhua": (100, {"missing_caught": 90, "passed": 87}),
    },
}


@pytest.mark.parametrize(
    ("script", "suite"), [(script, suite) for script, suites in SAMPLES.items() for suite in suites]
)
def test_accuracy_on_dev_voices_has_not_fallen(shared, script, suite):
    clips, levels = SAMPLES[script][suite]
    options = [
        "--tutor",
        shlex.join([sys.executable, "-m", "tutor"]),
        "--suite",
        suite,
        "--limit",
        str(clips),
    ]
    table = subprocess.check_output([sys.executable, shared / f"tools/{script}.py", *options], text=True)
    print(table)
    rows = re.findall(rf"{suite}\.(\w+) +([\d.]+) % +of (\d+)", table)
    figures = {name: (float(percent), int(trials)) for name, percent, trials in rows}
    fallen = []
    for name, level in levels.items():
        percent, trials = figures[name]
        assert trials >= LEAST_TRIALS, name
        right, needed = round(percent * trials / 100), int(binom.ppf(FALSE_ALARMS, trials, level / 100))
        if right < needed:
            fallen.append(f"{name}: {right} of {trials}, where {needed} are needed")
    assert not fallen
