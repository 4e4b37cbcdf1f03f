"""Store what the learners have concluded, and withdraw what they no longer support."""

from collections.abc import Mapping
from dataclasses import replace
from typing import cast
from uuid import UUID

from wellworn.curation import staleness
from wellworn.learn.duplicates import restates
from wellworn.learn.evidence import Lessons
from wellworn.learn.phrases import alike
from wellworn.lessons import holding, lifecycle
from wellworn.lessons.lifecycle import adopted_ids
from wellworn.lessons.protests import with_bans_applied
from wellworn.model.fix import Fix
from wellworn.model.lesson import Lesson, LessonKind
from wellworn.model.procedure import Procedure
from wellworn.model.report import Learned
from wellworn.session import Session
from wellworn.store import (
    forgotten,
    former_ids,
    lessons,
    offers,
    procedures,
    sightings,
    silent,
    standings,
    tasks,
    versions,
)
from wellworn.store.bans import banned_commands
from wellworn.store.dialect import Transaction


def save(
    session: Session, tx: Transaction, by_key: Mapping[str, Lessons], *, erasing: bool = False
) -> Learned:
    """Store the lessons, and return what changed. With `erasing`, no erased text may stay."""
    learned, ids = Learned(), _ids(session.project, tx, by_key)
    links: dict[str, list[sightings.Lesson]] = {key: [] for key in by_key}
    bans = banned_commands(tx, session.project) if ids else ()
    for key, found in by_key.items():
        for procedure in (replace(p, id=ids[p.id]) for p in found.procedures if p.id in ids):
            links[key].append(("procedure", procedure.id))
            if _save(session, tx, with_bans_applied(procedure, bans), erasing):
                kind = learned.cautions if procedure.kind == "caution" else learned.procedures
                kind.add(procedure.id)
        for fix in (replace(each, id=ids[each.id]) for each in found.fixes if each.id in ids):
            links[key].append(("fix", fix.id))
            if _save(session, tx, with_bans_applied(fix, bans), erasing):
                learned.fixes.add(fix.id)
    for item_kind, item_id in sightings.relink(tx, session.project, links):
        learned.withdrawn.add(item_id)
        withdraw(session, tx, item_kind, item_id, erasing=erasing)
    return learned


def _ids(project: str, tx: Transaction, by_key: Mapping[str, Lessons]) -> dict[UUID, UUID]:
    """By a lesson's derived id, the id to store it under. A forgotten lesson is left out."""
    aliases: dict[UUID, tuple[UUID, ...]] = {}
    kinds: dict[UUID, LessonKind] = {}
    for found in by_key.values():
        each: list[Procedure | Fix] = [*found.procedures, *found.fixes]
        for lesson in each:
            aliases[lesson.id] = (*aliases.get(lesson.id, ()), *found.aliases.get(lesson.id, ()))
            kinds[lesson.id] = lessons.kind_of(lesson)
    for own, formers in former_ids.of(tx, project, aliases).items():
        aliases[own] += tuple(formers)
    gone = forgotten.among(tx, project, {*aliases, *(id for ids in aliases.values() for id in ids)})
    aliases = {own: others for own, others in aliases.items() if gone.isdisjoint([own, *others])}
    shifting = {id: kinds[own] for own, ids in aliases.items() if ids for id in (own, *ids)}
    records = standings.get_many(tx, project, shifting)
    stored: dict[UUID, Procedure | Fix | None] = {}
    for id in records.keys() | lessons.among(tx, project, shifting):
        # A key that was not concluded this time still supports its lesson under that id.
        if id in aliases or sightings.keys_of(tx, project, id) <= by_key.keys():
            known = lessons.stored(tx, project, shifting[id], id)
            stored[id] = replace(known, standing=records[id]) if known and id in records else known
    return adopted_ids(aliases, stored)


def _save(session: Session, tx: Transaction, new: Lesson, erasing: bool) -> bool:
    """Store one lesson, and return whether that changed anything."""
    project = session.project
    known = cast("Lesson | None", lessons.stored(tx, project, lessons.kind_of(new), new.id))
    if known and lessons.home_of(project, known) != project:
        return False
    if known is None and isinstance(new, Procedure) and _was_written_down(session, tx, new):
        return False
    staleness.note_files(session, tx, new)
    new = holding.held_if_harmful(replace(new, origin="learned"), str(session.root or ""))
    saved = versions.save_learned(
        tx, session.scope, known, staleness.with_staleness(session, tx, new)
    )
    silent.remove(tx, project, saved.id)
    if erasing:
        versions.delete_earlier_learned(tx, project, saved)
    return saved != known


def _was_written_down(session: Session, tx: Transaction, new: Procedure) -> bool:
    """Whether it comes from a task that was closed with a method, which already says as much."""
    oldest = new.source_episodes[-1:]
    task = next((tasks.stored(tx, session.scope, episode) for episode in oldest), None)
    if task is None:
        return False
    # A task that is still being closed does not yet name its method.
    ids = [task.method] if task.method else []
    if task.status != "closed":
        ids = [
            i for i, goal in procedures.goals(tx, session.project).items() if alike(goal, task.goal)
        ]
    return any(
        not each.subject and restates(new, each)
        for each in procedures.get_many(tx, session.project, ids).values()
    )


def withdraw(
    session: Session, tx: Transaction, kind: LessonKind, id: UUID, *, erasing: bool
) -> None:
    """Take a lesson that no episode supports out of use. Its ratings wait for its return."""
    project = session.project
    known = lessons.stored(tx, project, kind, id)
    if known and lessons.home_of(project, known) != project:
        return
    left = known and lifecycle.without_evidence(known, erasing=erasing)
    if left:
        lessons.put(tx, project, left)
    elif known:
        versions.delete(tx, project, known)
    if erasing:
        if left:
            versions.delete_earlier_learned(tx, project, left)
        elif kind == "fix":  # the offers of a fix quote its error
            offers.erase_of_item(tx, project, id)
    elif known and (left or standings.get_many(tx, project, [id])):
        for episode_id in known.source_episodes:
            silent.add(tx, project, silent.Source(kind, id, episode_id))
