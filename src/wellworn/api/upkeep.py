"""Keeping the lessons in order: merging, tidying, and learning them afresh."""

from dataclasses import replace
from uuid import UUID

from wellworn.api import lessons, staleness
from wellworn.api.session import Session
from wellworn.errors import InputError
from wellworn.learn.duplicates import duplicates
from wellworn.learn.phrases import topic
from wellworn.model.content import Content
from wellworn.model.ids import short
from wellworn.model.instant import now
from wellworn.model.lesson import with_status
from wellworn.model.procedure import Procedure
from wellworn.model.report import LearnReport, Retirement, Tidied
from wellworn.store import episodes, fixes, procedures, sightings, standings, upkeep, versions
from wellworn.store.dialect import Transaction

_RECORD = ("helped", "failed", "followed_and_worked", "followed_and_failed")


def tidy(session: Session, *, dry_run: bool = False) -> list[Tidied]:
    """Merge the duplicates and retire the dead. A dry run only says what it would do."""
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
        kept, merged = (procedures.find(tx, session.project, each) for each in (keep, other))
        if kept.id == merged.id:
            raise InputError("a procedure cannot be merged with itself")
        if kept.kind != merged.kind:
            raise InputError(f"a {merged.kind} cannot be merged into a {kept.kind}")
        for each in (kept, merged):
            if each.status == "retired" or each.is_global:
                state = "global" if each.is_global else "retired"
                raise InputError(f"procedure {short(each.id)} is {state}, so it cannot be merged")
        _carry_out(session, tx, [_merging(kept, merged)])
        return procedures.get_many(tx, session.project, [kept.id])[kept.id]


def undo_tidy(session: Session) -> list[Tidied]:
    """Take back the latest tidying or merge; called again, the one before. Later edits stay."""
    with session.write(embed=True) as tx:
        changes = reversed(upkeep.pop_tidying(tx, session.project))
        return [undone for change in changes if (undone := _undo(session, tx, change))][::-1]


def relearn(session: Session) -> LearnReport:
    """Build the lessons again from the stored episodes of every subject."""
    report = LearnReport()
    with session.write(embed=True) as tx:
        keys = sightings.keys(tx, session.project)
        for subject in episodes.subjects(tx, session.project):
            theirs = session.about(subject)
            for episode in episodes.every(tx, theirs.scope):
                keys |= lessons.sight(theirs, tx, episode)
                report.episodes += 1
                report.steps += len(episode.steps)
        learned = lessons.conclude(session.about(""), tx, keys)
        staleness.refresh(session, tx)
    counts = map(len, (learned.procedures, learned.cautions, learned.fixes))
    report.procedures, report.cautions, report.fixes = counts
    return report


def _plan(session: Session, tx: Transaction) -> list[Tidied]:
    listed = procedures.listed(tx, session.project, kind=None, statuses=["live", "stale"])
    plan, alive = [], []
    for stored in (procedure for procedure in listed if not procedure.is_global):
        current = staleness.checked(session, tx, stored)
        if current.status == "stale" and not current.pinned:
            plan.append(Tidied("procedure", stored.id, stored.goal, current.reason))
        elif not current.standing.failing:  # a method that keeps failing is worth its warning
            alive.append(current)
    plan += [_merging(kept, other) for kept, other in duplicates(alive)]
    for fix in fixes.listed(tx, session.project, statuses=["live", "stale"]):
        if gone := staleness.missing(session, tx, fix):
            plan.append(Tidied("fix", fix.id, fix.error, f"{gone}{staleness.GONE}"))
        elif fix.standing.failing or fix.status == "stale":
            plan.append(Tidied("fix", fix.id, fix.error, "it has stopped working"))
    return plan


def _merging(kept: Procedure, other: Procedure) -> Tidied:
    reason = f'the same method as {short(kept.id)}, "{kept.goal}"'
    return Tidied("procedure", other.id, other.goal, reason, kept.id)


def _carry_out(session: Session, tx: Transaction, plan: list[Tidied]) -> None:
    if done := [_retire(session, tx, change) for change in plan]:
        upkeep.push_tidying(tx, session.project, done)


def _retire(session: Session, tx: Transaction, change: Tidied) -> Retirement:
    project, actor = session.project, session.scope.actor
    if change.kind == "fix":
        fix = fixes.find(tx, project, change.id)
        fixes.put(tx, project, with_status(fix, "retired", actor))
        return Retirement("fix", fix.id, fix.status)
    other = staleness.checked(session, tx, procedures.find(tx, project, change.id))
    procedures.put(tx, project, replace(with_status(other, "retired", actor), updated_at=now()))
    if change.merged_into is None:
        return Retirement("procedure", other.id, other.status)
    kept = procedures.find(tx, project, change.merged_into)
    sources = list(dict.fromkeys([*kept.source_episodes, *other.source_episodes]))
    procedures.put(tx, project, widened := replace(kept, source_episodes=sources))
    note = f"merged with {short(other.id)}"
    revised = versions.revise(tx, session.scope, widened, _combined(kept, other), note)
    _add_record(tx, project, other.id, kept.id, 1)
    return Retirement(
        "procedure",
        other.id,
        other.status,
        merged_into=kept.id,
        version_before=kept.version,
        origin_before=kept.origin,
        version_after=revised.version,
    )


def _combined(kept: Procedure, other: Procedure) -> Content:
    """The other's goal goes into the situation, so that what found it now finds this."""
    content = Content.of(kept).completed_by(replace(Content.of(other), name=""))
    if topic(other.goal) <= topic(f"{content.goal} {content.situation}"):
        return content
    return replace(content, situation=f"{content.situation} Also: {other.goal}".strip())


def _add_record(tx: Transaction, project: str, source: UUID, target: UUID, sign: int) -> None:
    record = standings.get(tx, project, source)
    standings.count(tx, project, target, **{key: sign * getattr(record, key) for key in _RECORD})


def _undo(session: Session, tx: Transaction, change: Retirement) -> Tidied | None:
    """None if the lesson has been forgotten or revived since."""
    project = session.project
    if change.kind == "fix":
        if (fix := fixes.get(tx, project, change.id)) is None or fix.status != "retired":
            return None
        fixes.put(tx, project, with_status(fix, change.status))
        return Tidied("fix", fix.id, fix.error)
    other = procedures.stored(tx, project, change.id)
    if other is None or other.status != "retired":
        return None
    procedures.put(tx, project, replace(with_status(other, change.status), updated_at=now()))
    if kept := change.merged_into and procedures.stored(tx, project, change.merged_into):
        _unmerge(session, tx, kept, other, change)
    return Tidied("procedure", other.id, other.goal, merged_into=change.merged_into)


def _unmerge(
    session: Session, tx: Transaction, kept: Procedure, other: Procedure, change: Retirement
) -> None:
    project = session.project
    _add_record(tx, project, other.id, kept.id, -1)
    kept.source_episodes = [e for e in kept.source_episodes if e not in other.source_episodes]
    history = {version.number: version.content for version in versions.stored(tx, project, kept.id)}
    before = history.get(change.version_before)
    if before is not None and Content.of(kept) == history.get(change.version_after):
        kept = versions.revise(tx, session.scope, kept, before, "the merge was undone")
        kept.origin = change.origin_before
    procedures.put(tx, project, kept)
