"""Bring a store's schema up to date.

A migration is `NNNN_name.sql` in `migrations/`, and beside it, if an engine needs more,
`NNNN_name.ENGINE.sql`. Once released, a migration never changes.
"""

from pathlib import Path

from wellworn.errors import StoreError
from wellworn.store.dialect import Dialect, Transaction

FOLDER = Path(__file__).with_name("migrations")
_LEDGER = "wellworn_migrations"


def migrate(dialect: Dialect) -> None:
    """Apply what is missing, all or nothing. Another program's store is left untouched."""
    with dialect.read() as tx:
        if not _missing(tx, dialect):
            return
    dialect.prepare()
    with dialect.write(lock=_LEDGER) as tx:
        missing = _missing(tx, dialect)  # again: another process may have come first
        tx.run(f"CREATE TABLE IF NOT EXISTS {_LEDGER} (name TEXT PRIMARY KEY)")
        for name in missing:
            for script in (FOLDER / f"{name}.sql", FOLDER / f"{name}.{dialect.engine}.sql"):
                if script.exists():
                    tx.run_script(script.read_text(encoding="utf-8"))
            tx.run(f"INSERT INTO {_LEDGER} VALUES (?)", [name])


def _missing(tx: Transaction, dialect: Dialect) -> list[str]:
    known = {path.name.partition(".")[0] for path in FOLDER.iterdir() if path.suffix == ".sql"}
    tables = tx.tables()
    if _LEDGER not in tables:
        if tables:
            raise StoreError(f"{dialect.label} holds another program's tables; choose an empty one")
        return sorted(known)
    applied = {name for (name,) in tx.rows(f"SELECT name FROM {_LEDGER}")}
    if applied - known:
        raise StoreError(
            f"the store {dialect.label} was written by a newer wellworn; upgrade to open it"
        )
    return sorted(known - applied)
