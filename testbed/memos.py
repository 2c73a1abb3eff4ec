"""Voice memos made of dev voices, with the slips of a student who reads a list into a phone."""

import random
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile

from testbed.dev import CORPUS
from training.data.corpus import Clip, clips
from tutor import analyze
from tutor.acoustics.cochleagram import frame_power, speech_power
from tutor.acoustics.sound import RATE, Floats, resample
from tutor.audio.files import read_sound
from tutor.classroom.assignments import Assignment
from tutor.classroom.memos import find_items
from tutor.lists.items import Item
from tutor.mandarin.syllables import SYLLABLES, TWINS

PHONE_RATE = 44100
VOICE_LEVEL, HISS_LEVEL = 0.08, 3e-4
SKIPPED = REPEATED = REMARKED = 0.1
MISPRONOUNCED = 0.15
"""The chance of each slip at each item."""


@dataclass(frozen=True)
class Memo:
    assignment: Assignment
    samples: Floats
    said: list[tuple[int, float, Floats]]
    """For each attempt: its item, the time of its loudest moment, and the same sound as a take of its own."""


def voices() -> dict[str, list[Clip]]:
    """The dev speakers with enough different syllables or words for a list."""
    found = defaultdict(list)
    for clip in clips(CORPUS, "dev", "syllables", "words", "homes"):
        found[f"{clip.row['speaker']}, {clip.folder}"].append(clip)
    return {name: own for name, own in found.items() if len({clip.row["pinyin"] for clip in own}) >= 30}


def make_memo(own: Sequence[Clip], seed: int, count: int = 30) -> Memo:
    """A list of one speaker's clips, with near misses side by side where the speaker recorded any."""
    rng, recorded = random.Random(seed), {clip.row["pinyin"]: clip for clip in own}
    asked: dict[str, None] = {}
    while len(asked) < count:
        first = rng.choice(list(recorded))
        asked |= dict.fromkeys([first, *_near_misses(first, recorded)[: rng.randrange(2)]])
    listed = list(asked)[:count]
    remarks = clips(CORPUS, "dev", "other")
    script: list[tuple[int | None, Clip]] = [(None, rng.choice(remarks))]
    skipped = []
    for index, pinyin in enumerate(listed):
        if rng.random() < SKIPPED:
            skipped.append(index)
            continue
        for _ in range(1 + (rng.random() < REPEATED)):
            near = _near_misses(pinyin, recorded)
            script.append(
                (index, recorded[rng.choice(near) if near and rng.random() < MISPRONOUNCED else pinyin])
            )
            if rng.random() < REMARKED:
                script.append((None, rng.choice(remarks)))
    script += [(index, recorded[listed[index]]) for index in skipped[:1]]  # Remembered at the end.
    assignment = Assignment(title="Words", items=tuple(map(Item, listed)))
    return spoken(assignment, [(index, clip.load()) for index, clip in script], seed)


def spoken(assignment: Assignment, script: Sequence[tuple[int | None, Floats]], seed: int = 0) -> Memo:
    """Sounds at 16 kHz, each with its item or None, at one level and with pauses of 0.4 to 1.2 s between."""
    rng, parts, said = np.random.default_rng(seed), [np.zeros(RATE // 2)], []

    def with_hiss(sound: Floats) -> Floats:
        return (sound + rng.normal(0, HISS_LEVEL, len(sound))).astype(np.float32)

    for index, sound in script:
        edge = np.minimum(np.arange(len(sound)), np.arange(len(sound))[::-1])
        sound = (sound - sound.mean()) * (edge / 64).clip(max=1)
        sound = sound * VOICE_LEVEL / speech_power(frame_power(sound)) ** 0.5
        if index is not None:
            at_s = (sum(map(len, parts)) + int(np.abs(sound).argmax())) / RATE
            said.append((index, at_s, with_hiss(np.pad(sound, RATE * 3 // 10))))
        parts += [sound, np.zeros(int(rng.uniform(0.4, 1.2) * RATE))]
    return Memo(assignment, with_hiss(np.concatenate(parts)), said)


def write_m4a(path: Path, samples: Floats) -> None:
    """As a phone saves it: AAC at 64 kbit/s. This needs the `ffmpeg` program."""
    with tempfile.TemporaryDirectory() as folder:
        soundfile.write(wav := Path(folder, "memo.wav"), resample(samples, RATE, PHONE_RATE), PHONE_RATE)
        options = "-v error -nostdin -c:a aac -aac_coder fast -b:a 64k".split()
        subprocess.run(["ffmpeg", "-i", wav, *options, path], check=True)


def trial(memo: Memo, path: Path) -> tuple[list[bool], list[bool], int]:
    """For each item that was said: whether it was found where it was said. For each found: whether it gets the
    verdict that its clips get alone. And how many items were found that were never said."""
    write_m4a(path, memo.samples)
    samples, rate = read_sound(path)
    _, spans = find_items(samples, rate, [memo.assignment])
    found, agreed, invented = [], [], 0
    for index, item in enumerate(memo.assignment.items):
        said = [(at_s, sound) for each, at_s, sound in memo.said if each == index]
        cuts = [(start_s, end_s) for each, start_s, end_s in spans if each == index]
        if not said:
            invented += bool(cuts)
            continue
        found.append(any(start_s < at_s < end_s for start_s, end_s in cuts for at_s, _ in said))
        if found[-1]:
            takes = (samples[round(start_s * rate) : round(end_s * rate)] for start_s, end_s in cuts)
            in_memo = any(analyze(take, rate, item.say).ok for take in takes)
            agreed.append(in_memo == any(analyze(sound, RATE, item.say).ok for _, sound in said))
    return found, agreed, invented


def _near_misses(pinyin: str, recorded: dict[str, Clip]) -> list[str]:
    """The same with the other aspiration, or another tone."""
    initial = SYLLABLES.get(pinyin[:-1], ("",))[0]
    twin = [pinyin.replace(initial, TWINS[initial], 1)] if initial in TWINS else []
    return [
        each for each in (*twin, *(pinyin[:-1] + t for t in "1234")) if each != pinyin and each in recorded
    ]
