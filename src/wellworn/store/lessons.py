"""Queries that treat procedures and fixes alike."""

from collections.abc import Iterable
from uuid import UUID

from wellworn.model.fix import Fix
from wellworn.model.lesson import LessonKind
from wellworn.model.procedure import Procedure
from wellworn.model.rule import Rule
from wellworn.model.scope import Scope
from wellworn.store import fixes, procedures, rules
from wellworn.store.dialect import Transaction, batches, placeholders


def kind_of(lesson: Procedure | Fix) -> LessonKind:
    return "fix" if isinstance(lesson, Fix) else "procedure"


def home_of(project: str, lesson: Procedure | Fix | Rule) -> str:
    """The project that the lesson is stored under: `GLOBAL` for a global one."""
    if isinstance(lesson, Rule):
        return rules.home_of(project, lesson)
    return project if isinstance(lesson, Fix) else procedures.home_of(project, lesson)


def stored(tx: Transaction, project: str, kind: LessonKind, id: UUID) -> Procedure | Fix | None:
    return fixes.get(tx, project, id) if kind == "fix" else procedures.stored(tx, project, id)


def among(tx: Transaction, project: str, ids: Iterable[UUID]) -> set[UUID]:
    """Those of the ids that belong to the project's own lessons."""
    sql = "SELECT id FROM {} WHERE project = ? AND id IN ({})"
    return {
        UUID(found)
        for batch in batches(map(str, ids))
        for table in ("procedures", "fixes")
        for (found,) in tx.rows(sql.format(table, placeholders(batch)), [project, *batch])
    }


def put(tx: Transaction, project: str, lesson: Procedure | Fix | Rule) -> None:
    if isinstance(lesson, Rule):
        rules.put(tx, project, lesson)
    elif isinstance(lesson, Fix):
        fixes.put(tx, project, lesson)
    else:
        procedures.put(tx, project, lesson)


def own(tx: Transaction, project: str, *, and_global: bool = False) -> list[Procedure | Fix]:
    """All of the project's procedures and fixes, as they are stored."""
    return [
        *(each for each in procedures.every(tx, project) if and_global or not each.is_global),
        *fixes.every(tx, project),
    ]


def of_subject(tx: Transaction, scope: Scope) -> list[Procedure | Fix]:
    """Those that were written through a subject's view, and have not been shared."""
    sql = "SELECT id FROM {} WHERE project = ? AND subject = ? AND subject <> '' ORDER BY id"
    tables: dict[LessonKind, str] = {"procedure": "procedures", "fix": "fixes"}
    found = (
        stored(tx, scope.project, kind, UUID(id))
        for kind, table in tables.items()
        for (id,) in tx.rows(sql.format(table), [scope.project, scope.subject])
    )
    return [lesson for lesson in found if lesson]


def held(tx: Transaction, project: str) -> list[Procedure | Fix]:
    """Those that wait for a release, retired or not."""
    return [*procedures.held(tx, project), *fixes.held(tx, project)]
