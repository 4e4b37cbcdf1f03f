"""A look at whether a store works, and what it holds."""

from wellworn.store.dialect import Transaction

_TABLES = {"procedure": "procedures", "fix": "fixes", "episode": "episodes"}


def try_writing(tx: Transaction, project: str) -> None:
    """Changes nothing, but fails as a write would."""
    tx.run("DELETE FROM injections WHERE project = ? AND id = ''", [project])


def counts(tx: Transaction, project: str) -> list[tuple[str, int]]:
    return [
        (noun, int(tx.rows(f"SELECT COUNT(*) FROM {table} WHERE project = ?", [project])[0][0]))
        for noun, table in _TABLES.items()
    ]
