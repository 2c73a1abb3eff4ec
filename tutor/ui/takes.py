"""Scoring a take in the worker, and saving it."""

from collections.abc import Callable
from dataclasses import dataclass

import tutor
from tutor.acoustics.sound import Floats
from tutor.mandarin.prompt import Prompt
from tutor.scoring.assessment import Assessment
from tutor.scoring.settings import Speaker
from tutor.ui.context import Context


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
) -> None:
    """The verdict does not wait for the disk, and the take is saved even if the window closes meanwhile.

    `assignment` is its id and the item's index. It is marked as the teacher will mark it.
    """
    learner, (assignment_id, item) = context.learner, assignment or (None, None)
    # A file may hold anyone's voice.
    speaker = Speaker(
        None if from_file else learner.mid_f0_hz, "normal" if assignment else learner.strictness
    )
    results: list[Assessment] = []

    def score() -> Scored:
        results.append(tutor.analyze(samples, rate, prompt, speaker=speaker))
        return Scored(samples, rate, results[0])

    def save() -> None:
        if results and learner.id in {each.id for each in context.profiles.learners()}:
            context.history.save(
                learner.id,
                samples,
                rate,
                results[0],
                assignment=assignment_id,
                item=item,
                from_file=from_file,
            )
            context.profiles.refine_voice()

    context.worker.run(score, done, failed)
    context.worker.run(save, lambda _: context.history_changed.emit())
