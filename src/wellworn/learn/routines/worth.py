"""Whether a habit deserves a procedure of its own."""

from collections.abc import Sequence

from wellworn.learn.phrases import topic
from wellworn.learn.routines.habits import AGREED, EXPLAINED, Habit
from wellworn.learn.routines.heads import Role
from wellworn.text.sets import wordset

FAR_MORE = 5
"""A check pales beside another that does the same job so many times as often."""
CHANCE = 40
"""A command is chance if the work around it was done so many times as often without it."""
HABITUAL = 4
"""Any agent knows git. Seen on fewer occasions, a git command counts only if people ask for it."""
ASKED_FOR = 0.5
"""A request asks for a command if more than this share of its words is about that command."""
_EVERYDAY_OPTIONS = wordset("-a -am -b -c -m -q -u --amend --no-edit --set-upstream")


def is_worth_keeping(habit: Habit, company: Sequence[Habit]) -> bool:
    """`company` holds the other commands of its runs."""
    if habit.role == Role.AID or not habit.runs:
        return False
    if habit.occasions == 1:
        use = habit.uses[0]
        proved = use.outcome == "success" and habit.verified > 0
        return bool(use.correction) or (proved and _made_the_task(habit, company))
    if not habit.verified and any(use.verdict != "unknown" for use in habit.uses):
        return False
    if _is_everyday_git(habit):
        return False
    return _is_sought(habit) if habit.role == Role.LOOKUP else not _pales(habit, company)


def _is_everyday_git(habit: Habit) -> bool:
    """Committing, pushing or branching, with nothing that is this project's own way of it."""
    if habit.role != Role.RECORD or any(use.correction or use.rejected for use in habit.uses):
        return False
    options = ({word for word in use.forms[0] if word.startswith("-")} for use in habit.uses)
    unusual = sum(not each <= _EVERYDAY_OPTIONS for each in options)
    serves_a_task = bool(habit.request) and not habit.answers(habit.request)
    return unusual < AGREED * len(habit.uses) and not serves_a_task


def _made_the_task(habit: Habit, company: Sequence[Habit]) -> bool:
    """Whether a command seen once was what its task came down to, rather than an aside."""
    use = habit.uses[0]
    others = [other for other in company if other.role != Role.AID]
    familiar = [other for other in others if other.occasions > 1]
    new = 1 + sum(other.occasions == 1 for other in others)
    is_special = habit.role == Role.ACT and not habit.is_common_knowledge
    is_named = bool(topic(use.request) & topic(habit.head))
    is_named = is_named or habit.explained(use.request) >= EXPLAINED
    if not use.opening:
        has_a_routine = any(other.role == Role.ACT for other in familiar)
        return is_special and is_named and not has_a_routine
    if is_special:
        return is_named or use.short or new >= len(familiar)
    if habit.role == Role.LOOKUP and not use.short:
        return False
    return new > 2 * len(familiar) or (new >= len(familiar) and not use.edited)


def _is_sought(lookup: Habit) -> bool:
    """Any two tasks may look the same thing up. It is a routine if it is frequent, or asked for."""
    if lookup.occasions > 2:
        return bool(lookup.label or lookup.request)
    asked = sum(bool(use.cues) for use in lookup.uses)
    return bool(lookup.label) and min(asked, len(lookup.cues)) > 1


def _pales(habit: Habit, company: Sequence[Habit]) -> bool:
    """Whether it is an occasional way of doing a usual job, or so rare as to be chance."""
    if habit.role == Role.CHECK and habit.label:
        rivals = (other for other in company if other.label == habit.label and not other.breakdown)
        if any(rival.size >= FAR_MORE * habit.size for rival in rivals):
            return True
    if habit.is_git and habit.occasions < HABITUAL:
        return not any(map(habit.answers, habit.cues))
    asked_for = habit.request or any(habit.explained(cue) > ASKED_FOR for cue in habit.cues)
    return not asked_for and any(other.size >= CHANCE * habit.size for other in company)
