"""Which habits belong together as one routine, so that no two routines are near copies."""

from dataclasses import dataclass

from wellworn.learn.details import latest
from wellworn.learn.evidence import FOLLOWED, Evidence
from wellworn.learn.routines.belonging import REQUIRED, USUAL, is_step_of, takes_in
from wellworn.learn.routines.habits import Habit
from wellworn.learn.routines.heads import Role
from wellworn.learn.routines.uses import Use
from wellworn.learn.routines.worth import is_worth_keeping

PREFIX = "routine:"
WINDOW = 40
"""The latest runs of a command speak for all, so the cost does not grow with the store."""
MAX_STEPS = 5
MAX_TASK_STEPS = 14


@dataclass(frozen=True, slots=True)
class Member:
    habit: Habit
    optional: bool = False
    absorbed: bool = False
    """It has no routine of its own: this one answers for it."""


class Habits:
    """The project's habits, each read at most once."""

    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence
        self._habits: dict[str, Habit] = {}
        self._steps: dict[str, list[Habit]] = {}
        self._homes: dict[str, Habit | None] = {}

    def __getitem__(self, head: str) -> Habit:
        if head not in self._habits:
            key = PREFIX + head
            seen = latest(self.evidence, key, Use, WINDOW)
            total = self.evidence.counts([key])[key] if len(seen) == WINDOW else len(seen)
            followed = self.evidence.sightings(FOLLOWED + key, 1)
            self._habits[head] = Habit(head, seen, total, followed[0].at if followed else None)
        return self._habits[head]

    def affected_by(self, heads: set[str]) -> set[str]:
        """These, and the commands whose routines may take them in or be taken in by them."""
        affected = set(heads)
        for head in heads:
            habit = self[head]
            met: dict[str, int] = {}
            for each in habit.seen:
                for other, neighbour in each.detail.neighbours.items():
                    met[other] = met.get(other, 0) + (neighbour.near or neighbour.same_request)
            totals = self.evidence.counts([PREFIX + other for other in met.keys() - affected])
            for key, total in totals.items():
                other = key.removeprefix(PREFIX)
                if met[other] >= USUAL * min(total, len(habit.seen)) / 2:
                    affected.add(other)
        return affected

    def routine(self, head: str) -> list[Member]:
        """The steps of the routine that this command leads, in order; none if it leads none."""
        lead = self[head]
        if not self._stands_alone(lead) or self._home(lead) is not None:
            return []
        members = [
            Member(other, lead.company[other.head] < REQUIRED, self._home(other) is lead)
            for other in self._companions(lead)
        ]
        members.append(Member(lead, absorbed=True))
        if lead.role == Role.CHECK and not lead.is_one_task:
            return sorted(members, key=lambda member: member.habit.standing)
        return sorted(
            members,
            key=lambda m: (0 if m.habit is lead else lead.offset(m.habit.head), m.habit.standing),
        )

    def _stands_alone(self, habit: Habit) -> bool:
        # A neighbour has no sighting if it only followed our advice, or has an endless name.
        return is_worth_keeping(habit, [self[head] for head in habit.company if self[head].seen])

    def _companions(self, lead: Habit) -> list[Habit]:
        if lead.head not in self._steps:
            shares = sorted(lead.company.items(), key=lambda item: (-item[1], item[0]))
            usual = (self[head] for head, share in shares if share >= USUAL / 3)
            limit = MAX_TASK_STEPS if lead.is_one_task else MAX_STEPS
            self._steps[lead.head] = [other for other in usual if is_step_of(other, lead)][
                : limit - 1
            ]
        return self._steps[lead.head]

    def _home(self, habit: Habit) -> Habit | None:
        """The lead of the routine that leaves this command nothing to add on its own."""
        if habit.head not in self._homes:
            self._homes[habit.head] = None
            usual = (self[head] for head, share in habit.company.items() if share >= USUAL)
            above = [other for other in usual if _rank(other) > _rank(habit)]
            self._homes[habit.head] = next(
                (
                    other
                    for other in sorted(above, key=_rank, reverse=True)
                    if self._stands_alone(other)
                    and habit in self._companions(other)
                    and takes_in(other, habit)
                    and self._home(other) is None
                ),
                None,
            )
        return self._homes[habit.head]


def _rank(habit: Habit) -> tuple[object, ...]:
    return habit.role, habit.occasions * habit.scale, habit.standing
