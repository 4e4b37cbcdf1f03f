"""An open store, whatever its engine."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from wellworn.errors import StoreError
from wellworn.store.dialect import Dialect, Transaction
from wellworn.store.migrate import migrate

LOCK_WAIT_SECONDS = 60.0


class Store:
    """Safe to share between threads. A transaction opened inside a write joins that write."""

    def __init__(self, address: str, *, wait: float = LOCK_WAIT_SECONDS) -> None:
        self.dialect = _dialect_for(address, wait)
        self._thread = threading.local()
        try:
            migrate(self.dialect)
        except StoreError:
            self.dialect.close()
            raise

    @property
    def writing(self) -> bool:
        """Whether this thread is inside a write."""
        return getattr(self._thread, "tx", None) is not None

    @contextmanager
    def read(self) -> Iterator[Transaction]:
        if self.writing:
            yield self._thread.tx
            return
        with self.dialect.read() as tx:
            yield tx

    @contextmanager
    def write(self, project: str | None) -> Iterator[Transaction]:
        """A project's writers take turns. Pass None for one that only appends and counts."""
        if self.writing:
            yield self._thread.tx
            return
        with self.dialect.write(project) as tx:
            self._thread.tx = tx
            try:
                yield tx
            finally:
                self._thread.tx = None

    def close(self) -> None:
        self.dialect.close()


def _dialect_for(address: str, wait: float) -> Dialect:
    scheme, is_url, _ = address.partition("://")
    if is_url and scheme in ("postgresql", "postgres"):
        from wellworn.store.postgres import Postgres

        return Postgres(address, wait)
    if is_url and scheme.lower() in ("http", "https"):
        raise StoreError(
            "this needs the store itself, a file or a postgresql:// address, and not a server's"
        )
    if is_url:
        raise StoreError(f"a store is a file or a postgresql:// address, not {scheme[:20]}://")
    if address == ":memory:":
        raise StoreError("a store is a file; for a throw-away one, use a temporary folder")
    from wellworn.store.sqlite import Sqlite

    return Sqlite(Path(address), wait)
