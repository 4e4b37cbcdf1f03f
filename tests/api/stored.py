"""What a store holds, as text, for tests that something is nowhere in it."""

from pathlib import Path

from wellworn.api.memory import session_of


def all_text(memory):
    session = session_of(memory)
    with session.read() as tx:
        text = repr([tx.rows(f"SELECT * FROM {table}") for table in sorted(tx.tables())])
        if tx.engine == "sqlite":
            file = Path(session.store.dialect.label)
            logs = file.parent.glob(f"{file.name}-wal")
            text += "".join(log.read_bytes().decode("latin-1") for log in logs)
    return text.casefold()


def rows_by_table(memory, project=None):
    """Every row of every table, or of one project; the order of the rows is their own."""
    with session_of(memory).read() as tx:
        held = {table: tx.rows(f"SELECT * FROM {table}") for table in tx.tables()}
    held.pop("revision", None)  # it only counts the writes
    return {
        table: sorted((row for row in rows if project in (None, row[0])), key=repr)
        for table, rows in held.items()
    }
