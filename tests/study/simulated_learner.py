"""A learner with known faults, who does whatever the course asks. Their takes are verdicts made to order."""

import random
import uuid
from dataclasses import replace
from datetime import date, datetime, time, timedelta

from tests.study.made_takes import verdict
from tutor.study import schema
from tutor.study.course.outcome import finish
from tutor.study.course.standing import finish_step, standing_of
from tutor.study.course.units import EXPLANATION
from tutor.study.database import Database
from tutor.study.history import History
from tutor.study.records import Take
from tutor.study.schedule import todays_practice


class SimulatedLearner:
    """`faults` maps a part and a sound to what is said instead: {("initial", "p"): "b"}.

    `slips` is the share of other tones and finals that go wrong at random, as with a real scorer.
    """

    id = "ana"

    def __init__(self, faults=(), slips=0.0, seed=0):
        self.history, self.today = History(), date(2027, 3, 1)
        self.faults, self._slips, self._rng = dict(faults), slips, random.Random(seed)
        self._database = Database(self.history.folder, print)

    @property
    def standing(self):
        return standing_of(self.history, self.id, self.today)

    @property
    def plan(self):
        return todays_practice(self.history, self.id, self.today)

    def say(self, items, tries=2):
        """Whether each was right in the end. All go into the history in one transaction, for speed."""
        marks, takes, start = {}, [], datetime.combine(self.today, time(18)).astimezone()
        for index, item in enumerate(items):
            for _ in range(tries):
                take = self._take(item)
                takes.append(
                    Take(uuid.uuid4().hex, self.id, start + timedelta(seconds=10 * len(takes)), take)
                )
                marks[index] = take.ok
                if take.ok:
                    break
        self._database.run(lambda db: [schema.insert(db, take) for take in takes], write=True)
        return marks

    def do(self, exercise):
        marks = self.say(exercise.drill.items, 1 if exercise.test else 2)
        return finish(self.history, self.id, exercise, marks, self.today)

    def live_a_day(self):
        """Returns the plan that was followed."""
        plan = self.plan
        if plan.unread:
            finish_step(self.history, self.id, plan.unread, EXPLANATION)
        self.do(plan.exercise)
        self.wait(1)
        return plan

    def wait(self, days):
        self.today += timedelta(days)

    def _take(self, item):
        right = verdict(item.say)
        results = tuple(
            replace(
                result,
                **{name: self._part(name, getattr(result, name)) for name in ("initial", "final", "tone")},
            )
            for result in right.syllables
        )
        return replace(
            right, syllables=results, ok=all(r.ok for r in results), score=min(r.score for r in results)
        )

    def _part(self, name, part):
        heard = self.faults.get((name, part.expected))
        if heard is None and self._rng.random() >= self._slips * (name != "initial"):
            return part
        return replace(part, heard=heard or part.expected, ok=False, score=10)
