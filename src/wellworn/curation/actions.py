"""What people do to a lesson: retire, revive, release, rate, forget, and compare its versions."""

from __future__ import annotations

from collections.abc import Sequence
from difflib import unified_diff
from typing import TypeVar
from uuid import UUID

from wellworn.curation import ratings
from wellworn.errors import InputError, NotFoundError
from wellworn.lessons import holding, lifecycle
from wellworn.lessons.content import Content, FixContent, FixVersion, Version
from wellworn.model.arguments import checked_count
from wellworn.model.fix import Fix
from wellworn.model.ids import short_id
from wellworn.model.lesson import Lesson, require_version
from wellworn.model.offer import OfferRecord
from wellworn.model.procedure import Procedure
from wellworn.model.rule import Rule
from wellworn.model.scope import GLOBAL
from wellworn.session import Session
from wellworn.store import forgotten, lessons, offers, procedures, versions
from wellworn.store.dialect import Transaction

V = TypeVar("V", Version, FixVersion)


def retire(session: Session, tx: Transaction, lesson: Lesson) -> Lesson:
    return _put(session, tx, lifecycle.retired(lesson, session.scope.actor))


def revive(session: Session, tx: Transaction, lesson: Lesson) -> Lesson:
    return _put(session, tx, lifecycle.revived(lesson))


def release(session: Session, tx: Transaction, lesson: Lesson, if_version: int | None) -> Lesson:
    session.access.require("admin", "releasing a held lesson")
    require_version(lessons.kind_of(lesson), lesson.version, if_version)
    return _put(session, tx, lifecycle.with_updated_at(holding.after_release(lesson)))


def rate(
    session: Session,
    tx: Transaction,
    lesson: Procedure | Fix,
    verdict: tuple[bool, str, float],
    query: str = "",
) -> None:
    """Give one vote to a lesson that was used without an offer: helped, reason and reward."""
    offer = OfferRecord(
        kind=lessons.kind_of(lesson),
        item_id=lesson.id,
        version=lesson.version,
        level="direct",
        query=query,
    )
    offers.record(tx, session.scope, [offer])
    ratings.rate(session, offer.id, *verdict)


def forget(session: Session, tx: Transaction, lesson: Procedure | Fix | Rule) -> None:
    """Erase it with its versions and offers, and keep it from being learned again."""
    if session.scope.subject not in ("", lesson.subject):
        raise InputError(f"{short_id(lesson.id)} is the project's; forget it with no subject")
    home = lessons.home_of(session.project, lesson)
    versions.delete(tx, session.project, lesson)
    offers.erase_of_item(tx, home, lesson.id)
    if not (isinstance(lesson, Fix) and lesson.origin == "written"):  # its text gives it its id
        forgotten.add(tx, home, [lesson.id])
    if isinstance(lesson, Rule) and lesson.wording:
        forgotten.add(tx, home, [lesson.wording])


def diff(history: Sequence[V], old: int, new: int) -> str:
    """A unified diff of two versions; empty when they say the same."""
    before, after = (outline(version_of(history, number).content) for number in (old, new))
    return "\n".join(unified_diff(before, after, f"version {old}", f"version {new}", lineterm=""))


def outline(content: Content | FixContent) -> list[str]:
    """The lines that two versions are compared by. A graph is in YAML, as it is edited."""
    if not (isinstance(content, Content) and content.graph):
        return content.outline()
    from wellworn.formats.graph.writing import to_yaml
    from wellworn.graph.model import Graph

    lines = to_yaml(Graph.from_document(content.graph)).splitlines()
    return [*content.outline(), "graph:", *(f"  {line}" for line in lines)]


def version_of(history: Sequence[V], number: int) -> V:
    number = checked_count(number, "a version")
    for version in history:
        if version.number == number:
            return version
    raise NotFoundError(f"it has no version {number}; its latest is {history[-1].number}")


def _put(session: Session, tx: Transaction, lesson: Lesson) -> Lesson:
    lessons.put(tx, session.project, lesson)
    return lesson


def changeable(session: Session, tx: Transaction, id: UUID | str) -> Procedure:
    """The stored procedure, for a caller who is about to change it."""
    procedure = procedures.find_visible(tx, session.scope, id)
    if not procedure.is_global:
        return procedure
    session.access.require_everywhere("changing a global procedure")
    tx.lock(GLOBAL)  # the writers of every project take turns at it
    return procedures.find(tx, session.project, procedure.id)
