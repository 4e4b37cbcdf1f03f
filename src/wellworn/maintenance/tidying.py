"""Keeping the lessons in order: merging, tidying, and learning them afresh."""

from dataclasses import replace
from uuid import UUID

from wellworn.curation import actions, staleness
from wellworn.errors import InputError
from wellworn.learn.duplicates import duplicates
from wellworn.learn.phrases import topic
from wellworn.lessons import lifecycle
from wellworn.lessons.content import Content
from wellworn.model.fix import Fix
from wellworn.model.ids import short_id
from wellworn.model.procedure import Procedure
from wellworn.model.report import Retirement, Tidied
from wellworn.model.standing import IN_USE
from wellworn.session import Session
from wellworn.store import fixes, procedures, standings, upkeep, versions
from wellworn.store import lessons as stored_lessons
from wellworn.store.dialect import Transaction

_RECORD = ("helped", "failed", "followed_and_worked", "followed_and_failed")


def tidy(session: Session, *, dry_run: bool = False) -> list[Tidied]:
    """Merge the duplicates and retire the dead. A dry run only says what it would do."""
    session = session.for_subject("")  # it is the shared lessons that are tidied
    if dry_run:
        with session.read() as tx:
            return _plan(session, tx)
    with session.write(embed=True) as tx:
        plan = _plan(session, tx)
        _carry_out(session, tx, plan)
        staleness.refresh(session, tx)
    return plan


def merge(session: Session, keep: UUID | str, other: UUID | str) -> Procedure:
    """Give one procedure the other's warnings, sources and ratings, and retire the other."""
    with session.write(embed=True) as tx:
        kept, merged = (procedures.find_visible(tx, session.scope, each) for each in (keep, other))
        if kept.id == merged.id:
            raise InputError("a procedure cannot be merged with itself")
        if kept.subject != merged.subject:
            raise InputError("a subject's own procedure cannot be merged with a shared one")
        if kept.kind != merged.kind:
            raise InputError(f"a {merged.kind} cannot be merged into a {kept.kind}")
        for each in (kept, merged):
            if each.status not in IN_USE or each.is_global:
                state = "global" if each.is_global else each.status
                raise InputError(
                    f"procedure {short_id(each.id)} is {state}, so it cannot be merged"
                )
        _carry_out(session.for_subject(kept.subject), tx, [_merging(kept, merged)])
        return procedures.get_many(tx, session.project, [kept.id])[kept.id]


def undo_tidy(session: Session) -> list[Tidied]:
    """Take back the latest tidying or merge; called again, the one before. Later edits stay."""
    session = session.for_subject("")
    with session.write(embed=True) as tx:
        changes = reversed(upkeep.pop_tidying(tx, session.project))
        return [undone for change in changes if (undone := _undo(session, tx, change))][::-1]


def _plan(session: Session, tx: Transaction) -> list[Tidied]:
    project = session.project
    listed = procedures.listed(tx, project, kind=None, statuses=IN_USE)
    own = [staleness.with_staleness(session, tx, each) for each in listed if not each.is_global]
    plan = [
        Tidied("procedure", p.id, p.goal, why)
        for p in own
        if (why := lifecycle.reason_to_retire(p))
    ]
    sound = (
        each for each in own if not (lifecycle.reason_to_retire(each) or each.standing.failing)
    )
    plan += [_merging(kept, other) for kept, other in duplicates(sound)]
    for fix in fixes.listed(tx, project, statuses=IN_USE):
        if why := lifecycle.reason_to_retire(staleness.with_staleness(session, tx, fix)):
            plan.append(Tidied("fix", fix.id, fix.error, why))
    return plan


def _merging(kept: Procedure, other: Procedure) -> Tidied:
    reason = f'the same method as {short_id(kept.id)}, "{kept.goal}"'
    return Tidied("procedure", other.id, other.goal, reason, kept.id)


def _carry_out(session: Session, tx: Transaction, plan: list[Tidied]) -> None:
    if done := [_retire(session, tx, change) for change in plan]:
        upkeep.push_tidying(tx, session.project, done)


def _retire(session: Session, tx: Transaction, change: Tidied) -> Retirement:
    project = session.project
    if change.kind == "fix":
        fix = fixes.find(tx, project, change.id)
        actions.retire(session, tx, fix)
        return Retirement("fix", fix.id, fix.status)
    other = staleness.with_staleness(session, tx, procedures.find(tx, project, change.id))
    actions.retire(session, tx, other)
    if change.merged_into is None:
        return Retirement("procedure", other.id, other.status)
    kept = procedures.find(tx, project, change.merged_into)
    sources = list(dict.fromkeys([*kept.source_episodes, *other.source_episodes]))
    procedures.put(tx, project, widened := replace(kept, source_episodes=sources))
    note = f"merged with {short_id(other.id)}"
    revised = versions.revise(tx, session.scope, widened, _combined(kept, other), note)
    add_record(tx, project, other.id, kept.id, 1)
    offered = standings.get(tx, project, other.id).offered
    standings.increment(tx, project, kept.id, offered=offered)
    return Retirement(
        "procedure",
        other.id,
        other.status,
        merged_into=kept.id,
        version_before=kept.version,
        origin_before=kept.origin,
        version_after=revised.version,
        offered=offered,
    )


def _combined(kept: Procedure, other: Procedure) -> Content:
    """The merged content. The other's goal joins the situation, so what found it finds this."""
    content = Content.of(kept).completed_by(replace(Content.of(other), name=""))
    if topic(other.goal) <= topic(f"{content.goal} {content.situation}"):
        return content
    return replace(content, situation=f"{content.situation} Also: {other.goal}".strip())


def add_record(tx: Transaction, project: str, source: UUID, target: UUID, sign: int) -> None:
    """Count the ratings of `source` for `target` too; with a `sign` of -1, no longer."""
    record = standings.get(tx, project, source)
    standings.increment(
        tx, project, target, **{key: sign * getattr(record, key) for key in _RECORD}
    )


def _undo(session: Session, tx: Transaction, change: Retirement) -> Tidied | None:
    """None if the lesson has been forgotten or revived since."""
    project = session.project
    other = stored_lessons.stored(tx, project, change.kind, change.id)
    if other is None or other.status != "retired":
        return None
    if isinstance(other, Fix):
        fixes.put(tx, project, lifecycle.revived(other, change.status))
        return Tidied("fix", other.id, other.error)
    procedures.put(tx, project, lifecycle.revived(other, change.status))
    if kept := change.merged_into and procedures.stored(tx, project, change.merged_into):
        _unmerge(session, tx, kept, other, change)
    return Tidied("procedure", other.id, other.goal, merged_into=change.merged_into)


def _unmerge(
    session: Session, tx: Transaction, kept: Procedure, other: Procedure, change: Retirement
) -> None:
    project = session.project
    add_record(tx, project, other.id, kept.id, -1)
    standings.increment(tx, project, kept.id, offered=-change.offered)
    kept.source_episodes = [e for e in kept.source_episodes if e not in other.source_episodes]
    history = {version.number: version.content for version in versions.stored(tx, project, kept)}
    before = history.get(change.version_before)
    if before is not None and Content.of(kept) == history.get(change.version_after):
        kept = versions.revise(tx, session.scope, kept, before, "the merge was undone")
        kept.origin = change.origin_before
    procedures.put(tx, project, kept)
