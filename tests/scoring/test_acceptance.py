"""A small sample of the acceptance check, with floors a few points under today's figures on it."""

import json
import shlex
import subprocess
import sys

FLOORS = {
    "syllables.initial_passed": 94,
    "syllables.aspiration_caught": 95,
    "syllables.tone_passed": 94,
    "syllables.tone_caught": 95,
    "syllables.place_caught": 87,
    "syllables.unrelated_not_passed": 99,
    "room.initial_passed": 90,
    "room.tone_passed": 93,
    "words.take_passed": 94,
    "foreign.told_prevoiced": 88,
    "foreign.told_unaspirated": 85,
    "nonspeech.not_passed": 100,
    "vot.within_10ms": 93,
}


def test_accuracy_on_dev_voices_has_not_fallen(shared, tmp_path):
    suites = sorted({figure.split(".")[0] for figure in FLOORS})
    tutor = shlex.join([sys.executable, "-m", "tutor"])
    options = ["--tutor", tutor, "--suite", *suites, "--limit", "120", "--save", tmp_path / "figures.json"]
    subprocess.run([sys.executable, shared / "tools/score.py", *options], check=True)
    figures = json.loads((tmp_path / "figures.json").read_text())
    assert {name: figures[name] for name, floor in FLOORS.items() if figures[name] < floor} == {}
