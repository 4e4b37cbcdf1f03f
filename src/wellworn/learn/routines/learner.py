"""The learner of routines. Each command is sighted under its head."""

from collections.abc import Collection, Iterable
from typing import Any

from wellworn.learn.calls import is_shell_work
from wellworn.learn.details import as_detail
from wellworn.learn.evidence import Evidence, Lessons
from wellworn.learn.routines.grouping import MAX_TASK_STEPS, PREFIX, Habits
from wellworn.learn.routines.moves import read_run
from wellworn.learn.routines.uses import uses_in
from wellworn.learn.routines.writing import write_caution, write_routine
from wellworn.model.episode import Episode
from wellworn.model.procedure import Procedure


class RoutineLearner:
    prefix = PREFIX

    def observe(self, episode: Episode, private: bool) -> Iterable[tuple[str, dict[str, Any]]]:
        if not is_shell_work(episode):
            return []
        uses = uses_in(episode, read_run(episode, private), private)
        return [(PREFIX + head, as_detail(use)) for head, use in uses.items()]

    def conclude(self, keys: Collection[str], evidence: Evidence) -> dict[str, Lessons]:
        habits = Habits(evidence)
        heads = habits.affected_by({key.removeprefix(PREFIX) for key in keys})
        return {PREFIX + head: Lessons(_procedures(habits, head)) for head in sorted(heads)}


def _procedures(habits: Habits, head: str) -> list[Procedure]:
    habit = habits[head]
    if members := habits.routine(head):
        return [write_routine(habit, members)]
    failure = next((each for each in habit.seen if each.detail.blamed), None)
    if failure is None or any(run.at > failure.at for run in habit.runs) or habit.occasions > 1:
        return []
    before = [
        (neighbour.offset, each)
        for other, neighbour in failure.detail.neighbours.items()
        if neighbour.same_request and neighbour.offset < 0
        for each in habits[other].seen
        if each.episode == failure.episode
    ]
    steps = [each for _, each in sorted(before, key=lambda pair: pair[0])]
    return [write_caution(habit, [*steps, failure][-MAX_TASK_STEPS:])]
