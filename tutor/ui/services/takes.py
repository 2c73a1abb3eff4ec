"""Scoring a take in the worker, and saving it."""

from collections.abc import Callable
from dataclasses import dataclass

from tutor.acoustics.sound import Floats
from tutor.scoring.assessment import Assessment
from tutor.study.attempts import is_an_attempt
from tutor.ui.services.context import Context


@dataclass(frozen=True, eq=False)
class Scored:
    samples: Floats
    rate: int
    assessment: Assessment


def score_and_save(
    context: Context,
    judge: Callable[[], Scored],
    done: Callable[[Scored], object],
    failed: Callable[[str], object],
    *,
    assignment: tuple[str, int] | None = None,
    from_file: bool = False,
) -> None:
    """The verdict does not wait for the disk, and the take is saved even if the window closes meanwhile.

    Talk in the room is not saved. `assignment` is its id and the item's index.
    """
    learner = context.learner.id
    scored: list[Scored] = []

    def score() -> Scored:
        scored.append(judge())
        return scored[0]

    def save() -> None:
        for take in scored:
            if is_an_attempt(take.assessment):
                context.profiles.save_take(
                    learner,
                    take.samples,
                    take.rate,
                    take.assessment,
                    assignment=assignment,
                    from_file=from_file,
                )

    context.worker.run(score, done, failed)
    context.worker.run(save, lambda _: context.history_changed.emit())
