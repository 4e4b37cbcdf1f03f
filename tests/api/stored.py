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
