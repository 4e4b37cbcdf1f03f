"""Bring a store's schema up to date.

A migration is `NNNN_name.sql` in `migrations/`, and beside it, if an engine needs more,
`NNNN_name.ENGINE.sql`. Once released, a migration never changes. A release that stores a new field
or value in a `body` adds one too, if only an empty one: it is what keeps older releases out.
What SQL cannot do is done by the migration's steps in `maintenance/upgrades/steps.py`.
"""

from collections.abc import Callable, Sequence
from pathlib import Path

from wellworn.errors import StoreError
from wellworn.store.dialect import Dialect, Transaction

FOLDER = Path(__file__).with_name("migrations")
_LEDGER = "wellworn_migrations"


def migrate(dialect: Dialect, finish: Callable[[Transaction, Sequence[str]], None]) -> int:
    """Apply what is missing, all or nothing, and return how many migrations the store has had.

    Unless the store is new, `finish` is given the names of those applied, before the commit.
    """
    known = {path.name.partition(".")[0] for path in FOLDER.iterdir() if path.suffix == ".sql"}
    with dialect.read() as tx:
        if not _missing(tx, known, dialect.label):
            return len(known)
    dialect.prepare()
    with dialect.write(lock=_LEDGER) as tx:
        missing = _missing(tx, known, dialect.label)  # again: another process may have come first
        tx.run(f"CREATE TABLE IF NOT EXISTS {_LEDGER} (name TEXT PRIMARY KEY)")
        if missing and dialect.engine == "postgresql":
            # Every writer reads the ledger first, so none of an older release gets in between.
            tx.run(f"LOCK TABLE {_LEDGER}")
        for name in missing:
            for script in (FOLDER / f"{name}.sql", FOLDER / f"{name}.{dialect.engine}.sql"):
                if script.exists():
                    tx.run_script(script.read_text(encoding="utf-8"))
            tx.run(f"INSERT INTO {_LEDGER} VALUES (?)", [name])
        if 0 < len(missing) < len(known):
            finish(tx, missing)
    return len(known)


def require_unchanged(tx: Transaction, migrations: int, label: str) -> None:
    """Raise if a newer release has migrated the store: our writes would drop its new fields."""
    if tx.rows(f"SELECT COUNT(*) FROM {_LEDGER}")[0][0] > migrations:
        raise StoreError(
            f"the store {label} has been upgraded by a newer wellworn; "
            "start this program again with that release"
        )


def _missing(tx: Transaction, known: set[str], label: str) -> list[str]:
    tables = tx.tables()
    if _LEDGER not in tables:
        if tables:
            raise StoreError(f"{label} holds another program's tables; choose an empty one")
        return sorted(known)
    applied = {name for (name,) in tx.rows(f"SELECT name FROM {_LEDGER}")}
    if applied - known:
        raise StoreError(f"the store {label} was written by a newer wellworn; upgrade to open it")
    return sorted(known - applied)
