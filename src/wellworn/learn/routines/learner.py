"""The learner of routines. Each command is sighted under its head."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cache
from typing import Any

from msgspec.structs import replace

from wellworn.learn.calls import is_shell_work
from wellworn.learn.evidence import FOLLOWED, Evidence, Lessons, as_detail, pattern_id
from wellworn.learn.routines.forms import Form
from wellworn.learn.routines.grouping import routines
from wellworn.learn.routines.habits import Habit, habit_of
from wellworn.learn.routines.heads import Role
from wellworn.learn.routines.moves import MoveLog, read_run
from wellworn.learn.routines.single_runs import (
    leading_step,
    teaching_run,
    write_caution,
    write_task,
)
from wellworn.learn.routines.uses import CommandUse, uses_in
from wellworn.learn.routines.writing import write_routine
from wellworn.learn.speech import asked_in
from wellworn.learn.teammate_privacy import says_no_more
from wellworn.lessons.routines import MAX_HABITS, PREFIX, TURNS, Turn, Turns, mark_of
from wellworn.model.episode import Episode
from wellworn.model.sighting import Sighting

WINDOW = 30
"""How many of a command's latest runs are read, so that the cost does not grow with the store."""

Reader = Callable[[str], Sequence[Sighting[CommandUse]]]


class RoutineLearner:
    prefix = PREFIX

    def observe(
        self, episode: Episode, private: bool, quoted: bool = True
    ) -> Iterable[tuple[str, dict[str, Any]]]:
        if not is_shell_work(episode):
            return []
        run = read_run(episode, private)
        uses = uses_in(episode, run, private)
        if not quoted:
            uses = {head: _unquoted(use) for head, use in uses.items()}
        seen = [(PREFIX + head, as_detail(use)) for head, use in uses.items()]
        return seen if private else [*seen, (TURNS, as_detail(_turns(episode, run)))]

    def conclude(self, keys: Collection[str], evidence: Evidence) -> dict[str, Lessons]:
        changed = {key.removeprefix(PREFIX) for key in keys if key != TURNS}
        if not changed:
            return {}
        read: Reader = cache(lambda head: evidence.sightings(PREFIX + head, CommandUse, WINDOW))
        stored = evidence.commonest_summaries(PREFIX, Habit, MAX_HABITS, but=keys)
        habits = {habit.head: habit for habit in stored} | _habits(changed, read, evidence)
        found = _routines(habits, changed)
        # A short task is told under one of its new commands, and any of them may have recurred.
        tasks = (run.detail.task for head in changed for run in read(head))
        for head in changed.union(done.head for task in tasks for done in task) - habits.keys():
            found[head] = _of_single_runs(head, read, habits)
        return {PREFIX + head: found[head] for head in sorted(found)}


def _habits(heads: Collection[str], read: Reader, evidence: Evidence) -> dict[str, Habit]:
    keys = [PREFIX + head for head in heads]
    totals, habits = evidence.counts([*keys, *(FOLLOWED + key for key in keys)]), {}
    for head, key in zip(heads, keys, strict=True):
        followed = evidence.sightings(FOLLOWED + key, dict, 1) if FOLLOWED + key in totals else []
        at = followed[0].at if followed else None
        if totals.get(key, 0) > 1 and (habit := habit_of(head, read(head), totals[key], at)):
            habits[head] = habit
    return habits


def _routines(habits: Mapping[str, Habit], changed: set[str]) -> dict[str, Lessons]:
    """The lessons of each command that changed, or whose routine did."""
    found: dict[str, Lessons] = {}
    placed: set[str] = set()
    for lead, members in routines(habits):
        family = (lead.head, *(each.habit.head for each in members if each.habit is not lead))
        own = [each.habit for each in members if each.own]
        placed.update(habit.head for habit in own)
        if any(habit.family != family for habit in own) or not changed.isdisjoint(family):
            found |= {each.head: Lessons(summary=replace(each, family=family)) for each in own}
            procedure, aliases = write_routine(lead, members)
            found[lead.head].procedures.append(procedure)
            found[lead.head].aliases[procedure.id] = aliases
    for head, habit in habits.items():
        if head not in placed and (habit.family or head in changed):
            found[head] = Lessons(summary=replace(habit, family=()))
    return found


def _of_single_runs(head: str, read: Reader, habits: Mapping[str, Habit]) -> Lessons:
    if caution := write_caution(head, read(head)):
        return Lessons([caution])
    run = teaching_run(read(head))
    lead = leading_step(run.detail, habits) if run else None
    if run is None or lead is None or lead.head != head:
        return Lessons()
    new = (d.head for d in run.detail.task if d.head not in habits and d.role != Role.AID)
    uses = {
        other: each.detail for other in new for each in read(other) if each.episode == run.episode
    }
    procedure, aliases = write_task(head, run, uses)
    return Lessons([procedure], aliases={procedure.id: aliases})


def _unquoted(use: CommandUse) -> CommandUse:
    def is_plain(label: str, *forms: Form) -> bool:
        return says_no_more(label, " ".join(word for form in forms for word in form))

    labels = tuple(label for label in use.labels if is_plain(label, *use.forms))
    task = tuple(d if is_plain(d.label, d.form) else replace(d, label="") for d in use.task)
    return replace(use, labels=labels, task=task, quoted=False)


def _turns(episode: Episode, run: MoveLog) -> Turns:
    ran: dict[int, set[str]] = defaultdict(set)
    for move in run.moves:
        ran[move.turn].add(mark_of(pattern_id(PREFIX + move.head)))
    turns = (Turn(sorted(asked_in(text)), sorted(ran[i])) for i, text in enumerate(run.prompts))
    return Turns(episode.conversation, [turn for turn in turns if turn.terms])
