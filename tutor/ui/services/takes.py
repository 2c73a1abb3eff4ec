"""Scoring a take in the worker, and saving it."""

from collections.abc import Callable
from dataclasses import dataclass

import tutor
from tutor.acoustics.sound import Floats
from tutor.mandarin.prompt import Prompt
from tutor.scoring.assessment import Assessment
from tutor.study.takes import speaker_of
from tutor.ui.services.context import Context


@dataclass(frozen=True, eq=False)
class Scored:
    samples: Floats
    rate: int
    assessment: Assessment


def score_and_save(
    context: Context,
    samples: Floats,
    rate: int,
    prompt: Prompt,
    done: Callable[[Scored], object],
    failed: Callable[[str], object],
    *,
    assignment: tuple[str, int] | None = None,
    from_file: bool = False,
    known: Assessment | None = None,
) -> None:
    """The verdict does not wait for the disk, and the take is saved even if the window closes meanwhile.

    `assignment` is its id and the item's index. `known` is the verdict, if there already is one.
    """
    learner = context.learner
    speaker = speaker_of(learner, assignment=bool(assignment), from_file=from_file)
    scored: list[Scored] = []

    def score() -> Scored:
        scored.append(Scored(samples, rate, known or tutor.analyze(samples, rate, prompt, speaker=speaker)))
        return scored[0]

    def save() -> None:
        if scored:
            context.profiles.save_take(
                learner.id, samples, rate, scored[0].assessment, assignment=assignment, from_file=from_file
            )

    context.worker.run(score, done, failed)
    context.worker.run(save, lambda _: context.history_changed.emit())
