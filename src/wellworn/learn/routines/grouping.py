"""Which habits make one routine. A command leads or belongs to one only, so none are twins."""

from collections.abc import Container, Iterator, Mapping
from typing import NamedTuple

from wellworn.learn.routines.habits import ALWAYS, OPTIONAL, REQUIRED, Habit, sort_key
from wellworn.learn.routines.heads import Role
from wellworn.learn.routines.novelty import has_a_switch
from wellworn.learn.routines.uses import MAX_TASK

MAX_STEPS = 5
_MOSTLY = 0.5
_NO_CHANCE = 3
"""How many conversations must run a command. Any two may try the same thing while debugging."""
_SELDOM = 0.08
"""The least share of the commonest command's count, since in a long history much recurs."""


class Member(NamedTuple):
    habit: Habit
    optional: bool
    own: bool
    """This routine answers for it. Any other step is only borrowed."""


def routines(habits: Mapping[str, Habit]) -> Iterator[tuple[Habit, list[Member]]]:
    """Each routine's leading command, and its steps in the order in which they ran."""
    least = _SELDOM * max((habit.occasions for habit in habits.values()), default=0)
    placed = (habit for habit in habits.values() if _earns_a_place(habit, least))
    # The same words in another order are one command, in its commoner form.
    by_words = {frozenset(habit.calls[0].form): habit for habit in sorted(placed, key=_rank)}
    worthy = {habit.head: habit for habit in by_words.values()}
    free = set(worthy)
    for lead in sorted(worthy.values(), key=_rank, reverse=True):
        if lead.head in free:
            members = [Member(lead, optional=False, own=True), *_steps(lead, habits, worthy, free)]
            free.difference_update(each.habit.head for each in members if each.own)
            yield lead, sorted(members, key=lambda each: _position(each.habit, lead))


def _earns_a_place(habit: Habit, least: float) -> bool:
    """Whether a newcomer could not guess it, or it is the usual answer to a request."""
    if habit.is_particular:
        has_a_reason = habit.is_asked_for or habit.is_task or habit.trigger or habit.warnings
        if habit.role == Role.CHECK:
            return bool(has_a_reason) or habit.occasions >= least / 2
        is_meant = habit.role == Role.ACT and (habit.calls[0].label or not habit.in_conversation)
        return bool(has_a_reason) or habit.occasions >= max(least, 2 if is_meant else _NO_CHANCE)
    is_tool = habit.calls[0].form[0].endswith(")")
    if is_tool and habit.in_conversation and "mcp" not in habit.head:  # the client's own
        return False
    if habit.role == Role.LOOKUP and not habit.head.startswith("git "):
        return habit.is_asked_for and (is_tool or has_a_switch(habit.calls[0].form))
    return habit.role > Role.RECORD and (habit.is_asked_for or habit.is_task)


def _rank(habit: Habit) -> tuple[object, ...]:
    is_git = habit.head.startswith("git ")
    return habit.role, not is_git, habit.occasions, sort_key(habit.head, habit.role)


def _position(habit: Habit, lead: Habit) -> tuple[object, ...]:
    return lead.cooccurrence.get(habit.head, (0, 0))[1], sort_key(habit.head, habit.role)


def _steps(
    lead: Habit, habits: Mapping[str, Habit], worthy: Container[str], free: Container[str]
) -> Iterator[Member]:
    """The commands that most often go with the lead, while enough runs had them all together."""
    together, room = (1 << len(lead.episodes)) - 1, MAX_TASK if lead.is_task else MAX_STEPS
    for head in sorted(lead.cooccurrence, key=lambda head: (-lead.share(head), head)):
        other, runs = habits.get(head), together & lead.cooccurrence[head][0]
        if other is None or other.breakdown or runs.bit_count() < OPTIONAL * len(lead.episodes):
            continue
        optional = lead.share(head) < REQUIRED
        if runs.bit_count() < 2 or room == 1 or (optional and other.is_harmful):
            continue
        own = head in free and _belongs(other, lead)
        if own or (not optional and _is_needed(other, lead, head in worthy)):
            together, room = runs, room - 1
            yield Member(other, optional, own)


def _belongs(other: Habit, lead: Habit) -> bool:
    """Whether it runs so seldom without the lead that its own routine would be a near copy."""
    return other.share(lead.head) >= (_MOSTLY if other.role == lead.role else ALWAYS)


def _is_needed(other: Habit, lead: Habit, has_a_routine: bool) -> bool:
    """Whether a command that is run for much else is nevertheless a step here."""
    if lead.is_task and lead.role == Role.ACT and other.role != Role.LOOKUP:
        return other.role < Role.ACT or not has_a_routine
    if has_a_routine or lead.cooccurrence[other.head][1] > 0:
        return False
    if other.head.startswith("git "):  # nearly all work ends in a commit, and needs none
        is_about_git = lead.head.startswith(("git ", "gh pr create", "glab mr create"))
        is_next = lead.cooccurrence[other.head][1] == -1 and other.role != Role.LOOKUP
        return is_about_git and is_next and lead.role == Role.ACT
    return other.role == Role.AID
