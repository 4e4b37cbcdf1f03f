"""What one run is enough for: the method of a short task that succeeded, and a caution."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from uuid import UUID

from wellworn.learn.evidence import MAX_CUES, MAX_WARNINGS, pattern_id, support_of
from wellworn.learn.phrases import capitalised, topic, typical
from wellworn.learn.routines.habits import code, plain_label, sort_key, usual_edits, warnings_of
from wellworn.learn.routines.heads import Role
from wellworn.learn.routines.languages import context_of
from wellworn.learn.routines.novelty import is_particular
from wellworn.learn.routines.uses import CommandUse, TaskStep
from wellworn.learn.routines.writing import as_title, checks_title, edit_step, numbered, step_of
from wellworn.lessons.routines import PREFIX, routine_id
from wellworn.model.ids import derived_id
from wellworn.model.procedure import Procedure, ProcedureStep
from wellworn.model.sighting import Sighting
from wellworn.text.slots import SLOT


def teaching_run(seen: Sequence[Sighting[CommandUse]]) -> Sighting[CommandUse] | None:
    """The latest short run that succeeded, or in which the user put the agent right."""
    runs = (each for each in seen if each.detail.task and each.detail.counts)
    return next((r for r in runs if r.detail.outcome == "success" or r.detail.correction), None)


def leading_step(use: CommandUse, recurring: Container[str]) -> TaskStep | None:
    """The new command that the task came down to; None if the task is routine work."""
    heads = {done.head: done for done in use.task if done.role != Role.AID}
    new = [done for head, done in heads.items() if head not in recurring]
    if not new:
        return None
    lead = max(new, key=lambda done: sort_key(done.head, done.role))
    if use.conversation and not (use.correction or _asked_for(use, new)):
        return None
    is_special = lead.role == Role.ACT and is_particular(lead.head, lead.role, lead.form)
    return lead if is_special or 2 * len(new) > len(heads) else None


def _asked_for(use: CommandUse, steps: Iterable[TaskStep]) -> TaskStep | None:
    """The step that the request names, if a newcomer could not have guessed it."""
    named = (d for d in steps if topic(use.request) & topic(f"{d.head} {_label(d)}"))
    own = (d for d in named if d.role != Role.LOOKUP and is_particular(d.head, d.role, d.form))
    return max(own, key=lambda done: sort_key(done.head, done.role), default=None)


def write_task(
    head: str, run: Sighting[CommandUse], uses: Mapping[str, CommandUse]
) -> tuple[Procedure, tuple[UUID, ...]]:
    """The procedure and its aliases. `uses` are those of the run's commands that are new."""
    use = run.detail
    request = use.request * use.quoted
    lead = _asked_for(use, use.task) or next(done for done in use.task if done.head == head)
    # In a conversation the request is whatever somebody typed, and no title.
    title = "" if use.conversation else capitalised(request)
    if lead.role == Role.CHECK:
        title = title or checks_title(done.head for done in use.task)
    procedure = Procedure(
        id=routine_id(head),
        goal=title or _label(lead) or as_title(lead.head, lead.form),
        steps=numbered(_steps(use.task, uses)),
        warnings=list(dict.fromkeys(w for u in uses.values() for w in warnings_of([u])))[
            :MAX_WARNINGS
        ],
        context=context_of((done.head for done in use.task), use.language),
        cues=[cue for cue in dict.fromkeys([request, *use.cues * use.quoted, _label(lead)]) if cue],
        origin="learned",
        support=support_of([run], use.is_verified),
        source_episodes=[run.episode],
        source_patterns=[pattern_id(PREFIX + each) for each in uses],
    )
    return procedure, tuple(routine_id(each) for each in uses if each != head)


def _label(done: TaskStep) -> str:
    said = "" if SLOT.search(done.label) else done.label
    return said or plain_label(done.head, done.role)


def _steps(task: Sequence[TaskStep], uses: Mapping[str, CommandUse]) -> Iterator[ProcedureStep]:
    edit_due = True
    for done in task:
        use = uses.get(done.head)
        if edit_due and use and (paths := usual_edits([use])) is not None:
            edit_due = False
            yield edit_step(paths)
        yield step_of(_label(done), done.form, done.tool)


def write_caution(head: str, seen: Sequence[Sighting[CommandUse]]) -> Procedure | None:
    """A caution for a command that was blamed for a failure and has not worked since."""
    failures = [each for each in seen if each.detail.blamed]
    if not failures or any(run.detail.counts and run.at > failures[0].at for run in seen):
        return None
    last = failures[0].detail
    failed = f"{code(last.forms[0])} failed" + (f": {last.error}" if last.error else "")
    ended = f"the run that used {code(last.forms[0])} ended in failure"
    before = [done for done in last.task if last.near.get(done.head, 0) < 0]
    requests = [each.detail.request for each in failures if each.detail.quoted]
    title = "" if last.conversation else capitalised(last.request * last.quoted)
    return Procedure(
        id=derived_id("caution", PREFIX + head),
        kind="caution",
        goal=title or f"Run `{head}`",
        reason=last.reason * last.quoted
        or (failed if last.verdict in ("failed", "wrong") else ended),
        steps=numbered(
            step_of("", each.form, each.tool)
            for each in (*before, TaskStep(head, last.role, last.forms[0], last.tool))
        ),
        cues=typical(requests)[:MAX_CUES],
        origin="learned",
        support=support_of(failures, 0),
        source_episodes=[each.episode for each in failures],
        source_patterns=[pattern_id(PREFIX + head)],
    )
