"""Viterbi training from a flat start, and forced alignment.

Each stage leaves `STAGE.mdl` and `STAGE.tree` in the model's folder, and is skipped if they are there. The
features lie in the folder above.
"""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from training.data.hmm.features import Utterance
from training.data.hmm.kaldi import in_shards, read_table, run, write_lines
from training.data.hmm.language import PHONES, UNIT_IDS, UNITS, WORD_IDS, bases, write_language

SCALES = "--transition-scale=1.0 --acoustic-scale=0.1 --self-loop-scale=0.1"
BOUNDARY_STATES = 600


@dataclass(frozen=True)
class Stage:
    name: str
    frames: int
    """How much speech it learns from."""
    passes: int
    realign_every: int
    gaussians: tuple[int, int]
    """At its start and at its end."""


FLAT = Stage("flat", frames=500_000, passes=30, realign_every=1, gaussians=(260, 1500))
FULL = Stage("full", frames=2_500_000, passes=12, realign_every=3, gaussians=(3000, 10000))


@dataclass(frozen=True)
class Segment:
    unit: str
    start: int
    end: int
    """In frames of the padded clip; exclusive."""


class Shards:
    """Utterances shared out among the cores. In a command, JOB stands for a share's number."""

    def __init__(self, folder: Path, utterances: Sequence[Utterance]) -> None:
        self.folder = folder
        self.jobs = in_shards(self._write, sorted(utterances, key=lambda u: u.name))

    def _write(self, job: int, share: Sequence[Utterance]) -> int:
        write_lines(self.folder / f"feats.{job}", (f"{u.name} ../{u.location}" for u in share))
        texts = (" ".join([u.name, *(str(WORD_IDS[base]) for base in bases(u.clip))]) for u in share)
        write_lines(self.folder / f"text.{job}", texts)
        return job

    def run(self, command: str) -> None:
        in_shards(lambda job, _: run(self.folder, command.replace("JOB", str(job))), self.jobs)

    def files(self, stem: str) -> str:
        return " ".join(f"{stem}.{job}" for job in self.jobs)

    def table(self, stem: str) -> dict[str, str]:
        return {k: v for job in self.jobs for k, v in read_table(self.folder / f"{stem}.{job}").items()}

    def compile(self, tree: str, model: str) -> None:
        self.run(f"compile-train-graphs {tree} {model} L.fst ark:text.JOB ark:graphs.JOB")

    def align(self, model: str, beam: int = 10, graphs: str = "ark:graphs.JOB") -> None:
        """Leaves the alignments in `ali.JOB`, and each frame's log likelihood in `likes.JOB`."""
        options = f"{SCALES} --beam={beam} --retry-beam={8 * beam}"
        options += " --write-per-frame-acoustic-loglikes=ark,t:likes.JOB"
        self.run(f"gmm-align-compiled {options} {model} {graphs} scp:feats.JOB ark:ali.JOB")

    def segments(self, model: str) -> dict[str, list[Segment]]:
        """The latest alignment, by the name of each utterance that has one."""
        self.run(f"ali-to-phones --write-lengths {model} ark:ali.JOB ark,t:phones.JOB")
        return {name: _segments(lengths) for name, lengths in self.table("phones").items()}


def _segments(lengths: str) -> list[Segment]:
    segments, start = [], 0
    for entry in lengths.split(";"):
        unit, frames = map(int, entry.split())
        segments.append(Segment(UNITS[unit], start, start + frames))
        start += frames
    return segments


def _subset(utterances: Sequence[Utterance], frames: int, *, short_first: bool) -> list[Utterance]:
    """About this many frames: up to a third from isolated items, and the rest from sentences."""
    shuffled = random.Random(0).sample(list(utterances), len(utterances))
    isolated = [u for u in shuffled if u.clip.folder != "sentences"]
    sentences = [u for u in shuffled if u.clip.folder == "sentences"]
    if short_first:  # A flat start shares the frames out evenly, which long silences make a poor guess.
        sentences.sort(key=lambda u: u.frames / len(bases(u.clip)))
        sentences = random.Random(0).sample(sentences[: len(sentences) // 2], len(sentences) // 2)
    chosen, total = [], 0
    for group, limit in ((isolated, frames / 3), (sentences, frames)):
        for utterance in group:
            if total < limit:
                chosen.append(utterance)
                total += utterance.frames
    return chosen


def _estimate(shards: Shards, stage: Stage) -> None:
    """Improve `now.mdl` from the shards' alignments, and leave it as the stage's model."""
    first, last = stage.gaussians
    for done in tqdm(range(stage.passes), desc=f"GMM-HMM, {stage.name}", unit="pass"):
        if done and done % stage.realign_every == 0:
            shards.align("now.mdl", beam=8)
        shards.run("gmm-acc-stats-ali now.mdl scp:feats.JOB ark:ali.JOB acc.JOB")
        # Slowly at first: a large mixture would keep whatever frames a poor alignment gave it.
        gaussians = int(first + (last - first) * min(done / (stage.passes - 3), 1) ** 3)
        run(
            shards.folder,
            f"""gmm-sum-accs acc {shards.files("acc")}
            gmm-est --min-gaussian-occupancy=5 --power=0.25 --mix-up={gaussians} now.mdl acc now.mdl""",
        )
    (shards.folder / "now.mdl").rename(shards.folder / f"{stage.name}.mdl")


def _start_flat(shards: Shards) -> None:
    run(shards.folder, "gmm-init-mono --train-feats=scp:feats.0 topo 39 now.mdl flat.tree")
    shards.compile("flat.tree", "now.mdl")
    shards.run("align-equal-compiled ark:graphs.JOB scp:feats.JOB ark:ali.JOB")


def _tie_boundaries(shards: Shards) -> None:
    """Split the one boundary model by the phones on its sides."""
    context_free = ":".join(str(UNIT_IDS[phone]) for phone in PHONES)
    shards.run(f"acc-tree-stats --ci-phones={context_free} flat.mdl scp:feats.JOB ark:ali.JOB stats.JOB")
    leaves = 5 * len(PHONES) + BOUNDARY_STATES
    run(
        shards.folder,
        f"""sum-tree-stats stats {shards.files("stats")}
        compile-questions topo questions questions.bin
        build-tree --max-leaves={leaves} --cluster-thresh=-1 stats roots questions.bin topo full.tree
        gmm-init-model full.tree stats topo now.mdl""",
    )
    shards.run("convert-ali flat.mdl now.mdl full.tree ark:ali.JOB ark:tied.JOB; mv tied.JOB ali.JOB")
    shards.compile("full.tree", "now.mdl")


def train(utterances: Sequence[Utterance], folder: Path, *, boundaries: bool = True) -> None:
    """Leave `full.mdl` and `full.tree` in `folder`."""
    folder.mkdir(exist_ok=True)
    write_language(folder, boundaries=boundaries)
    if not (folder / "flat.mdl").exists():
        shards = Shards(folder, _subset(utterances, FLAT.frames, short_first=True))
        _start_flat(shards)
        _estimate(shards, FLAT)
    if not (folder / "full.mdl").exists():
        shards = Shards(folder, _subset(utterances, FULL.frames, short_first=False))
        shards.compile("flat.tree", "flat.mdl")
        shards.align("flat.mdl")
        if boundaries:
            _tie_boundaries(shards)
        else:
            run(folder, "cp flat.tree full.tree; cp flat.mdl now.mdl")
        _estimate(shards, FULL)


def align(utterances: Sequence[Utterance], folder: Path) -> Shards:
    """Force each utterance through its pinyin, with the model that `train` left in `folder`."""
    shards = Shards(folder, utterances)
    with tqdm(desc="GMM-HMM, aligning", total=2, unit="step") as progress:
        shards.compile("full.tree", "full.mdl")
        progress.update()
        shards.align("full.mdl", beam=12)
        progress.update()
    return shards
