"""A routine, written down for a reader."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, zip_longest
from uuid import UUID

from wellworn.learn.checks import JOBS, job_of
from wellworn.learn.evidence import MAX_CUES, MAX_WARNINGS, pattern_id
from wellworn.learn.phrases import capitalised, listed, lowered, topic
from wellworn.learn.routines.forms import Form
from wellworn.learn.routines.grouping import Member
from wellworn.learn.routines.habits import Habit, code, sort_key
from wellworn.learn.routines.heads import Role
from wellworn.learn.routines.languages import context_of
from wellworn.learn.routines.naming import stands_alone
from wellworn.lessons.routines import COMMON, PREFIX, ROUTINE, routine_id
from wellworn.model.procedure import Procedure, ProcedureStep, StepKind
from wellworn.model.standing import Support

_LONGEST_TITLE = 100


def write_routine(lead: Habit, members: Sequence[Member]) -> tuple[Procedure, tuple[UUID, ...]]:
    """The procedure, and the ids that its other commands would have on their own."""
    own = [member.habit for member in members if member.own]
    # Which of its commands leads can change with the next episode; the id should not.
    ranked = sorted(members, key=lambda m: (not m.optional, sort_key(m.habit.head, m.habit.role)))
    *aliases, id = (routine_id(member.habit.head) for member in ranked if member.own)
    tags = [ROUTINE] if any(habit.is_particular for habit in own) else [ROUTINE, COMMON]
    procedure = Procedure(
        id=id,
        goal=(goal := _goal(lead, members)),
        situation=_situation(lead) or (_example(lead) if goal.endswith("`") else ""),
        steps=numbered(_steps(lead, members)),
        warnings=list(dict.fromkeys(_warnings(lead, members)))[:MAX_WARNINGS],
        context=context_of((member.habit.head for member in members), lead.language, tags),
        cues=_cues(lead, own),
        origin="learned",
        status="stale" if lead.breakdown else "live",
        reason=lead.breakdown,
        support=Support(lead.runs, lead.verified, lead.last_seen),
        source_episodes=list(lead.episodes),
        source_patterns=[pattern_id(PREFIX + habit.head) for habit in own],
    )
    return procedure, tuple(reversed(aliases))


def numbered(steps: Iterable[ProcedureStep]) -> list[ProcedureStep]:
    return [replace(step, order=i) for i, step in enumerate(steps, 1)]


def step_of(label: str, form: Form, tool: str, *, optional: bool = False) -> ProcedureStep:
    command = " ".join(form)
    kind: StepKind = "call" if command.startswith(f"{tool}(") else "run"
    action = f"{label}: {code(form)}" if label else f"{kind.title()} {code(form)}"
    return ProcedureStep(0, action, tool, None, optional, kind, command)


def edit_step(paths: Sequence[str]) -> ProcedureStep:
    named = f"Edit {listed(f'`{path}`' for path in paths)}" if 0 < len(paths) <= 3 else ""
    return ProcedureStep(0, named or "Make the change", kind="edit")


def _goal(lead: Habit, members: Sequence[Member]) -> str:
    """The request that the runs agree on; else the words for the step that the others lead to."""
    if lead.request and lead.role == Role.ACT:
        return capitalised(lead.request)
    main = [each.habit for each in members if each.own and not each.optional]
    if lead.role == Role.CHECK and (phrase := checks_title(habit.head for habit in main)):
        return phrase
    equals = [habit for habit in main if habit.role == lead.role]
    last = [*equals, *(habit for habit in equals if not habit.head.startswith("git "))][-1]
    return (
        last.calls[0].label or capitalised(lead.request) or as_title(last.head, last.calls[0].form)
    )


def checks_title(heads: Iterable[str]) -> str:
    """The fixed phrase for checks of several kinds; "" for fewer."""
    jobs = {job_of(head) for head in heads}
    verbs = [job.verb for job in JOBS if job in jobs]
    return capitalised(f"{listed(verbs)} the code") if len(verbs) > 1 else ""


def as_title(head: str, form: Form) -> str:
    """The command itself, less its last words if it is long."""
    if form[0].startswith(f"{head}("):
        return f"Call `{head}`"
    ends = (i for i in range(len(form), 1, -1) if len(code(form[:i])) <= _LONGEST_TITLE)
    end = next(ends, 1)
    return f"Run {code((*form[:end], '…') if form[end:] else form)}"


def _situation(lead: Habit) -> str:
    if lead.trigger:
        return f"After changing `{lead.trigger}`."
    if lead.role != Role.CHECK or lead.edits is None:
        return ""
    before_a_commit = lead.cooccurrence.get("git commit", (0, 0))[1] > 0
    return "After changing code" + (", before a commit." if before_a_commit else ".")


def _example(lead: Habit) -> str:
    """A request that it answered, to tell a reader what a bare command is for."""
    requests = (cue for cue in lead.cues if lead.is_asked_for and stands_alone(cue))
    if lead.in_conversation:  # there a request may have led to it by chance
        requests = (cue for cue in requests if topic(cue) & topic(lead.head))
    return next((f'Asked for as "{request}".' for request in requests), "")


def _steps(lead: Habit, members: Sequence[Member]) -> Iterator[ProcedureStep]:
    edit_due = lead.is_task and lead.role == Role.ACT
    for habit, optional, own in members:
        if edit_due and habit.edits is not None:
            edit_due = False
            yield edit_step(habit.edits)
        for call in habit.calls:
            if not call.is_alternative:
                yield step_of(call.label, call.form, habit.tool, optional=optional)
            elif own:
                yield step_of(f"Or {lowered(call.label)}", call.form, habit.tool, optional=True)


def _warnings(lead: Habit, members: Sequence[Member]) -> Iterator[str]:
    for habit, optional, own in members:
        if not optional and habit.head in lead.skipped:
            yield f"A run that skipped `{habit.head}` failed{lead.skipped[habit.head]}"
        yield from habit.warnings if own else ()


def _cues(lead: Habit, own: Sequence[Habit]) -> list[str]:
    """The phrases by which it is found, taken from each command in turn so that none dominates."""
    sources = [habit.cues for habit in own]
    if lead.trigger:
        sources.append((f"Change {lead.trigger.rpartition('/')[2]}",))
    if lead.role == Role.CHECK:
        jobs = [job for job in JOBS if job in {job_of(habit.head) for habit in own}]
        sources += [(job.label, job.remedy) for job in jobs]
        sources += [("Run all the checks", "Make sure that everything passes")] * (len(jobs) > 1)
    turns = filter(None, chain.from_iterable(zip_longest(*sources)))
    return list({cue.casefold(): cue for cue in turns}.values())[:MAX_CUES]
