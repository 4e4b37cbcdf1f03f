"""The projects that a store holds, and checks of its health."""

from collections.abc import Sequence

from wellworn.store.dialect import Transaction

_TABLES = ("procedures", "fixes", "rules", "episodes", "facts", "tasks", "standings", "forgotten")
_WITHOUT_ITEMS = (
    "standings",
    "cursors",
    "project_files",
    "tidyings",
    "silent_lessons",
    "former_ids",
)


_COUNTED = {"procedure": "procedures", "fix": "fixes", "episode": "episodes"}


def names(tx: Transaction) -> list[str]:
    """All projects that have anything stored, including `GLOBAL`."""
    return sorted({name for table in _TABLES for name in _in_table(tx, table)})


def nonempty(tx: Transaction, wanted: Sequence[str]) -> set[str]:
    """Those of these projects that have anything, in one query: every hook asks."""
    listed = ", ".join(["(?)"] * len(wanted))
    tests = (f"EXISTS (SELECT 1 FROM {table} WHERE project = wanted.name)" for table in _TABLES)
    sql = f"WITH wanted (name) AS (VALUES {listed}) SELECT name FROM wanted WHERE "
    return {name for (name,) in tx.rows(sql + " OR ".join(tests), wanted)}


def authors(tx: Transaction, project: str) -> set[str]:
    """The tokens that added its episodes, procedures, tasks and rules."""
    columns = {
        "episodes": "added_by",
        "procedures": "added_by",
        "tasks": "person",
        "rules": "person",
    }
    each = [f"SELECT {column} FROM {table} WHERE project = ?" for table, column in columns.items()]
    return {name for (name,) in tx.rows(" UNION ".join(each), [project] * len(each))}


def erase_forgotten(tx: Transaction, project: str) -> None:
    """Delete the forgotten ids of a project that has moved: its items live on elsewhere."""
    tx.run("DELETE FROM forgotten WHERE project = ?", [project])


def erase_rest(tx: Transaction, project: str) -> None:
    """Delete what outlives a project's items.

    Left are the forgotten ids and the receipts, which keep erased work from coming back, and the
    clocks of the search index, by which running programs learn that it has gone.
    """
    for table in _WITHOUT_ITEMS:
        tx.run(f"DELETE FROM {table} WHERE project = ?", [project])


def _in_table(tx: Transaction, table: str) -> list[str]:
    # From one project's first row to the next's: DISTINCT would read every row between.
    found = [""]
    sql = f"SELECT project FROM {table} WHERE project > ? ORDER BY project LIMIT 1"
    while row := tx.row(sql, [found[-1]]):
        found.append(row[0])
    return found[1:]


def try_writing(tx: Transaction, project: str) -> None:
    """Changes nothing, but fails as a write would."""
    tx.run("DELETE FROM injections WHERE project = ? AND id = ''", [project])


def item_counts(tx: Transaction, project: str) -> list[tuple[str, int]]:
    return [
        (noun, int(tx.rows(f"SELECT COUNT(*) FROM {table} WHERE project = ?", [project])[0][0]))
        for noun, table in _COUNTED.items()
    ]
