"""Which habits belong together as one routine, so that no two routines are near copies."""

from dataclasses import dataclass

from wellworn.learn.details import latest
from wellworn.learn.evidence import FOLLOWED, Evidence
from wellworn.learn.routines.habits import Habit
from wellworn.learn.routines.heads import Role
from wellworn.learn.routines.uses import Use

PREFIX = "routine:"
WINDOW = 40
"""The latest runs of a command speak for all, so the cost does not grow with the store."""
USUAL = 0.3
"""A command that goes with another in this share of its runs is a step, if an optional one."""
REQUIRED = 0.6
INSEPARABLE = 0.85
FAR_MORE, CHANCE = 5, 40
"""How many times as often another command has to run, for this one to pale or to be chance."""
HABITUAL = 4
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
        if habit.role == Role.AID or not habit.runs:
            return False
        if habit.occasions > 1:
            sound = habit.verified > 0 or all(use.verdict == "unknown" for use in habit.uses)
            worthwhile = _is_sought(habit) if habit.role == Role.LOOKUP else not self._pales(habit)
            return sound and worthwhile
        if any(use.correction for use in habit.uses):
            return True
        succeeded = any(use.outcome == "success" for use in habit.uses)
        return succeeded and habit.verified > 0 and self._made_the_task(habit)

    def _pales(self, habit: Habit) -> bool:
        """Whether it is an occasional way of doing a usual job, or so rare as to be chance."""
        others = [self[head] for head in habit.company]
        if habit.role == Role.CHECK and any(
            other.label == habit.label
            and other.size >= FAR_MORE * habit.size
            and not other.breakdown
            for other in others
        ):
            return True
        if habit.head.startswith("git ") and habit.occasions < HABITUAL:
            # Any agent knows git. Its rarer commands are worth a note only if people ask for them.
            return not any(map(habit.answers, habit.cues))
        asked_for = habit.request or any(habit.explained(cue) > 0.5 for cue in habit.cues)
        return not asked_for and any(other.size >= CHANCE * habit.size for other in others)

    def _made_the_task(self, habit: Habit) -> bool:
        """Whether a command seen once was what its task came down to, rather than an aside."""
        others = [self[head] for head in habit.company]
        familiar = sum(other.occasions > 1 and other.role != Role.AID for other in others)
        new = 1 + sum(other.occasions == 1 and other.role != Role.AID for other in others)
        if (
            any(other.occasions > 1 and other.role == Role.ACT for other in others)
            and not habit.uses[0].opening
        ):
            return False
        use, rare = habit.uses[0], habit.role == Role.ACT and not habit.is_common_knowledge
        if rare and (
            habit.answers(use.request) or (use.opening and (use.short or new >= familiar))
        ):
            return True
        if habit.role == Role.LOOKUP and not use.short:
            return False
        return use.opening and (new > 2 * familiar or (new >= familiar and not use.edited))

    def _companions(self, lead: Habit) -> list[Habit]:
        if lead.head not in self._steps:
            shares = sorted(lead.company.items(), key=lambda item: (-item[1], item[0]))
            usual = (self[head] for head, share in shares if share >= USUAL / 3)
            limit = MAX_TASK_STEPS if lead.is_one_task else MAX_STEPS
            self._steps[lead.head] = [other for other in usual if _joins(other, lead)][: limit - 1]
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
                    and _takes_in(other, habit)
                    and self._home(other) is None
                ),
                None,
            )
        return self._homes[habit.head]


def _rank(habit: Habit) -> tuple[object, ...]:
    return habit.role, habit.occasions * habit.scale, habit.standing


def _is_sought(lookup: Habit) -> bool:
    """Any two tasks may look the same thing up. It is a routine if it is frequent, or asked for."""
    if lookup.occasions > 2:
        return bool(lookup.label or lookup.request)
    return (
        sum(bool(use.cues) for use in lookup.uses) > 1
        and len(lookup.cues) > 1
        and bool(lookup.label)
    )


def _joins(other: Habit, lead: Habit) -> bool:
    """Whether the other command is a step of the lead's routine."""
    share = lead.company[other.head]
    if not other.runs or other.breakdown or (other.role == Role.AID and not _aids(other, lead)):
        return False
    if lead.occasions == 1:
        shared = {run.episode for run in lead.runs} & {run.episode for run in other.runs}
        return bool(shared) and (other.occasions == 1 or other.role <= lead.role)
    if other.role > lead.role or other.occasions < 2 or round(share * len(lead.runs)) < 2:
        return False
    if other.role == Role.AID:
        return share >= 0.5
    returned = other.company.get(lead.head, 0)
    if other.role == lead.role == Role.LOOKUP and returned >= REQUIRED and other.occasions > 2:
        return True
    aside = other.role == Role.CHECK != lead.role and not lead.is_one_task
    if share * lead.size / other.size >= (REQUIRED if aside else USUAL):
        return share >= (USUAL if other.role == lead.role else 0.5)
    # A command that goes with everything belongs here only as a preparation.
    prepares = lead.role == Role.ACT and lead.offset(other.head) < 0
    if other.role == Role.RECORD:
        return share >= (REQUIRED if prepares else INSEPARABLE) and lead.role == Role.ACT
    return prepares and share >= INSEPARABLE and lead.is_one_task and lead.occasions > 2


def _aids(aid: Habit, lead: Habit) -> bool:
    """Git's own preparations help only git; any other helps what follows it."""
    if aid.head.startswith("git "):
        in_place = lead.offset(aid.head) < 0 or lead.role == Role.ACT
        return (lead.head.startswith("git ") and in_place) or lead.occasions == 1 < len(
            lead.company
        )
    return lead.offset(aid.head) < 0 or (lead.is_one_task and lead.uses[0].short)


def _takes_in(lead: Habit, habit: Habit) -> bool:
    share = habit.company[lead.head]
    if habit.role != lead.role:
        return share >= INSEPARABLE or (habit.role == Role.LOOKUP and share >= REQUIRED)
    own_task = (
        habit.role == Role.ACT
        and habit.occasions > 1
        and habit.is_one_task
        and not lead.is_one_task
    )
    return share >= 0.5 and not (own_task and lead.company[habit.head] < REQUIRED)
