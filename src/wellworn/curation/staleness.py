"""A lesson is stale once a script or file that it needs has left the project."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING
from uuid import UUID

from wellworn.lessons.references import Reference, references
from wellworn.model.fix import Fix
from wellworn.model.ids import derived_id
from wellworn.model.lesson import Lesson
from wellworn.model.standing import IN_USE
from wellworn.project import has_file
from wellworn.session import Session
from wellworn.store import upkeep
from wellworn.store.dialect import Transaction

if TYPE_CHECKING:  # a hook loads this module for fixes alone, and has little time
    from wellworn.model.procedure import Procedure


def with_staleness(session: Session, tx: Transaction, lesson: Lesson) -> Lesson:
    """The lesson, marked stale if a file that it needs has left the checkout. Writes nothing."""
    if session.root is None or lesson.status not in IN_USE:
        return lesson
    if not ((gone := missing(session, tx, lesson)) or lesson.missing_file):
        return lesson
    from wellworn.lessons.lifecycle import with_missing_file

    return with_missing_file(lesson, str(gone or ""))


def note_files(session: Session, tx: Transaction, lesson: Procedure | Fix) -> None:
    """Remember which of the lesson's files are there, so as to miss them later."""
    if root := session.root:
        present = (_id(each) for each in references(lesson) if has_file(root, *each))
        upkeep.note_files(tx, session.project, present)


def refresh(session: Session, tx: Transaction) -> None:
    """Store what `checked` says of every procedure."""
    from wellworn.store import procedures

    project = session.project
    for procedure_id in procedures.goals(tx, project) if session.root else ():
        procedure = procedures.stored(tx, project, procedure_id)
        if procedure is not None:
            note_files(session, tx, procedure)
            if (current := with_staleness(session, tx, procedure)) != procedure:
                procedures.put(tx, project, current)


def missing(session: Session, tx: Transaction, lesson: Procedure | Fix) -> Reference | None:
    """The first file or task that the lesson needs, the project once had, and is gone."""
    root = session.root
    if root is None or (
        not isinstance(lesson, Fix) and (lesson.is_global or lesson.kind != "method")
    ):
        return None
    absent = (each for each in references(lesson) if not _exists(session, root, each))
    return next((each for each in absent if upkeep.had_file(tx, session.project, _id(each))), None)


def deciding(
    session: Session, sought: Mapping[tuple[str, str], bool]
) -> list[tuple[str, str, bool]]:
    """Those of `Session.files_sought` whose coming or going would change a lesson's status."""
    with session.read() as tx:
        return [
            (*each, found)
            for each, found in sought.items()
            if upkeep.had_file(tx, session.project, _id(Reference(*each)))
        ]


def _id(reference: Reference) -> UUID:
    return derived_id("file", *reference)


def _exists(session: Session, root: Path, reference: Reference) -> bool:
    found = has_file(root, *reference)
    # One answer for the whole call, or what is noted might not be what was used.
    sought = session.files_sought
    return found if sought is None else sought.setdefault(reference, found)
