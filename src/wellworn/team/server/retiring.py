"""Take out of use all that one token added, in a way that can be undone.

Lessons and rules are retired, and edits are taken back by a new version. What it pinned is
unpinned, and what it retired is brought back. Episodes, facts and tasks have no such state, so
they move to an export, which `wellworn import` puts back.
"""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

from wellworn.api.memory import Memory, session_of
from wellworn.curation.actions import V, changeable
from wellworn.formats import archive
from wellworn.formats.archive import ExportRecord
from wellworn.ingest import updating
from wellworn.lessons import lifecycle
from wellworn.maintenance.erasing import DryRunError
from wellworn.model.access import Access
from wellworn.model.fix import Fix
from wellworn.model.ids import derived_id, short_id
from wellworn.model.instant import now
from wellworn.model.lesson import Lesson
from wellworn.model.scope import OUR_OWN_NAME
from wellworn.session import Session
from wellworn.store import (
    authors,
    episodes,
    facts,
    fixes,
    offers,
    procedures,
    rules,
    subjects,
    tasks,
    versions,
)
from wellworn.store import lessons as stored_lessons
from wellworn.store.dialect import Transaction
from wellworn.store.sections import WholeEpisode
from wellworn.team.server import tokens


@dataclass(frozen=True, slots=True)
class Retired:
    project: str
    counts: dict[str, int]
    file: str
    """Where its episodes, facts and tasks went; empty if there were none."""


def retire(memory: Memory, name: str, folder: Path, *, dry_run: bool = False) -> list[Retired]:
    """Revoke the token and retire its work, each project in one transaction."""
    session = session_of(memory)
    token = tokens.named(memory, name) if dry_run else tokens.revoke(memory, name)
    done = []
    for project in token.projects or tokens.projects_held(session) or [session.project]:
        stamp = f"{short_id(derived_id(project))}-{now():%Y%m%dT%H%M%S}"
        view = session.acting_as(OUR_OWN_NAME, Access(), project)
        retired = _retire_in(view, name, None if dry_run else folder / f"{name}-{stamp}.jsonl")
        done += [retired] if retired.counts else []
    return done


def _retire_in(session: Session, author: str, file: Path | None) -> Retired:
    with suppress(DryRunError), session.write(embed=True) as tx:
        counts = Counter(rating=_take_back_ratings(session, tx, author))
        moved = [*_remove_episodes(session, tx, author), *_remove_facts(session, tx, author)]
        moved += _remove_tasks(session, tx, author)
        counts.update(record.type for record in moved)
        for procedure_id in authors.lesson_ids(tx, session.project, "procedure", author):
            whose = session.for_subject(procedures.find(tx, session.project, procedure_id).subject)
            counts.update(_undo_lesson(session, tx, author, changeable(whose, tx, procedure_id)))
        for fix_id in authors.lesson_ids(tx, session.project, "fix", author):
            fix = fixes.find(tx, session.project, fix_id)
            counts.update(_undo_lesson(session, tx, author, fix))
        for rule in rules.every(tx, session.project):
            if rule.person == author and rule.status == "live":
                rules.put(tx, session.project, lifecycle.retired(rule))
                counts["rule"] += 1
        if file is None:
            raise DryRunError
        if moved:  # before the commit, so that nothing is lost if the file cannot be written
            file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            archive.write(file, session.project, moved)
    return Retired(session.project, dict(+counts), str(file) if file and moved else "")


def _take_back_ratings(session: Session, tx: Transaction, author: str) -> int:
    rated = authors.rated_offer_ids(tx, session.project, author)
    for subject, offer_id in rated:
        scope = session.for_subject(subject).scope
        old = offers.get(tx, scope, offer_id)
        new = replace(old, stated=None, inferred=None, reason="", reward=0.0, rated_at=None)
        offers.revise(tx, scope, old, new)
    return len(rated)


def _remove_episodes(session: Session, tx: Transaction, author: str) -> list[ExportRecord]:
    """Delete the author's episodes, relearn without them, and return them as records."""
    added, moved = authors.episode_ids(tx, session.project, author), []
    for subject, episode_id in added:
        scope = session.for_subject(subject).scope
        set_later = episodes.outcome_was_set_later(tx, scope, episode_id)
        whole = WholeEpisode(episodes.get(tx, scope, episode_id), set_later, author)
        moved.append(ExportRecord("episode", whole, subject))
        episodes.delete(tx, session.project, episode_id)
    updating.retract(session, tx, [episode_id for _, episode_id in added])
    return moved


def _remove_facts(session: Session, tx: Transaction, author: str) -> list[ExportRecord]:
    """Delete the author's values, so that earlier ones hold again, and return them as records."""
    moved = []
    for subject in ["", *subjects.names(tx, session.project)]:
        scope = session.for_subject(subject).scope
        values = facts.every(tx, scope)
        touched = {fact.id for fact in values if fact.added_by == author}
        for fact_id in touched:
            facts.delete(tx, scope, fact_id)
        for fact in values:
            if fact.added_by == author:
                moved.append(ExportRecord("fact", fact, subject))
            elif fact.id in touched:
                facts.put(tx, scope, fact)
    return moved


def _remove_tasks(session: Session, tx: Transaction, author: str) -> list[ExportRecord]:
    moved = [
        ExportRecord("task", whole, subject)
        for subject in ["", *subjects.names(tx, session.project)]
        for whole in tasks.every(tx, session.for_subject(subject).scope)
        if whole.task.added_by == author
    ]
    for record in moved:
        tasks.delete(tx, session.project, record.value.task)
    return moved


def _undo_lesson(session: Session, tx: Transaction, author: str, lesson: Lesson) -> list[str]:
    """Take back the author's changes to the lesson, and return the kind of each."""
    done, note = [], f"took back the edits of {author}"
    history = versions.stored(tx, session.project, lesson)
    if (before := _before_edits(history, author, note)) is not None:
        revised = versions.revise(tx, session.scope, lesson, before.content, note)
        done += ["edit"] if revised.version != lesson.version else []
        lesson = replace(revised, origin="learned") if before.learned else revised
    if not isinstance(lesson, Fix) and lesson.pinned_by == author:
        lesson = replace(lesson, pinned=False, pinned_by="")
        done.append("pin")
    # A learned one follows its episodes, of which the others' may still support it.
    goes = not lesson.source_episodes if lesson.origin == "learned" else lesson.added_by == author
    if goes and lesson.status != "retired":
        lesson = lifecycle.retired(lesson)
        done.append(stored_lessons.kind_of(lesson))
    elif not goes and lesson.retired_by == author:
        lesson = lifecycle.revived(lesson)
        done.append("retirement")
    if done or before:
        stored_lessons.put(tx, session.project, lifecycle.with_updated_at(lesson))
    return done


def _before_edits(history: list[V], author: str, note: str) -> V | None:
    """The version before its first edit. Later ones may build on that edit, whoever made them."""
    if any((each.note, each.author) == (note, OUR_OWN_NAME) for each in history):
        return None
    edits = (old for old, new in pairwise(history) if new.author == author and not new.learned)
    return next(edits, None)
