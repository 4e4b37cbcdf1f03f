"""The lists that people browse. Each has its index in the schema."""

from typing import Literal

from wellworn.model.scope import GLOBAL, Scope
from wellworn.store.paging import Listing, Part
from wellworn.store.privacy import visible_lessons, visible_rows

Category = Literal["method", "caution", "stale", "held", "retired"]
Order = Literal["changed", "runs", "helped", "goal"]

_SHELF = "(CASE WHEN status = 'retired' THEN status ELSE kind END)"
_FAILING = "SELECT 1 FROM standings WHERE project = ? AND item_id = p.id AND failing = 1"
_HELPED = "(helped + followed_and_worked)"
_UNHELD = "status <> 'held'"
_METHOD = f"{_SHELF} = 'method' AND {_UNHELD}"
_IN_USE = f"status <> 'retired' AND {_UNHELD}"
_OWN = "FROM procedures AS p WHERE project = ?"


def procedures(
    scope: Scope, shelf: Category, order: Order = "changed", origin: str = ""
) -> Listing:
    """The project's own and the global ones. A method that keeps failing counts as a caution.

    In the order "helped", those that have never helped are left out.
    """
    project = scope.project
    seen, how = visible_lessons(project, scope.subject, "procedures")
    made = f" AND {seen}" + (" AND origin = ?" if origin else "")
    how += [origin] if origin else []
    parts = []
    for home in (project, GLOBAL):
        rated = _rated("procedures", home)
        start = f"{rated} AND {_HELPED} > 0" if order == "helped" else None
        source, whose = (start, [project, home]) if start else (_OWN, [home])
        if shelf == "stale":
            parts.append(Part(f"{source} AND status = 'stale'{made}", [*whose, *how]))
        elif shelf == "held":
            parts.append(Part(f"{source} AND held = 1 AND status = 'held'{made}", [*whose, *how]))
        elif shelf == "method":
            sound = f"{_METHOD} AND NOT EXISTS ({_FAILING})"
            parts.append(Part(f"{source} AND {sound}{made}", [*whose, project, *how]))
        else:
            shelved = f"{_SHELF} = ? AND {_UNHELD}"
            parts.append(Part(f"{source} AND {shelved}{made}", [*whose, shelf, *how]))
        if shelf == "caution":
            failing = f"{start or rated} AND failing = 1 AND {_METHOD}{made}"
            parts.append(Part(failing, [project, home, *how]))
    return {
        "changed": Listing(parts, "updated_at"),
        "runs": Listing(parts, "runs", int),
        "helped": Listing(parts, _HELPED, int, id="item_id"),
        "goal": Listing(parts, "lower(substr(goal, 1, 60))", descending=False),
    }[order]


def fixes(scope: Scope, status: str = "") -> Listing:
    """Best supported first. Without a status, all that are in use."""
    test, values = ("status = ?", [status]) if status else (_IN_USE, [])
    seen, whose = visible_lessons(scope.project, scope.subject, "fixes")
    part = Part(
        f"FROM fixes WHERE project = ? AND {test} AND {seen}", [scope.project, *values, *whose]
    )
    return Listing([part], "runs", int)


def failing_procedures(project: str) -> Listing:
    return Listing(
        [_failing("procedures", project, home) for home in (project, GLOBAL)], "updated_at"
    )


def failing_fixes(project: str) -> Listing:
    return Listing([_failing("fixes", project, project)], "runs", int)


def facts(scope: Scope) -> Listing:
    return Listing([_private("facts", scope, is_current=1)], "since")


def episodes(scope: Scope, outcome: str = "") -> Listing:
    return Listing([_private("episodes", scope, outcome=outcome)], "at", text="goal")


def tasks(scope: Scope, status: str) -> Listing:
    return Listing([_private("tasks", scope, status=status)], "updated_at")


def _rated(table: str, home: str) -> str:
    """Lessons with their standings. CROSS JOIN makes SQLite start from the smaller side."""
    sides = ["standings AS s", f"{table} AS p"]
    joined = " CROSS JOIN ".join(sides[::-1] if home == GLOBAL else sides)
    return f"FROM {joined} WHERE s.project = ? AND p.project = ? AND p.id = s.item_id"


def _failing(table: str, project: str, home: str) -> Part:
    return Part(f"{_rated(table, home)} AND failing = 1 AND {_IN_USE}", [project, home])


def _private(table: str, scope: Scope, **wanted: object) -> Part:
    given = {column: value for column, value in wanted.items() if value}
    tests = "".join(f" AND {column} = ?" for column in given)
    whose, values = visible_rows(scope, table)
    return Part(f"FROM {table} WHERE {whose}{tests}", [*values, *given.values()])
