"""An open store, whatever its engine."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path

from wellworn.errors import StoreError
from wellworn.store import briefs, sign_cache
from wellworn.store.dialect import Dialect, T, Transaction
from wellworn.store.migrate import migrate, require_unchanged

LOCK_WAIT_SECONDS = 60.0


class _Open(threading.local):
    tx: Transaction | None = None
    is_note = has_erased = False
    projects: frozenset[str | None] = frozenset()
    """Those of the write, and of the writes that joined it."""


class Store:
    """Safe to share between threads. A transaction opened inside a write joins that write.

    `upgrade` is called inside the write that migrates an older store, with the migrations' names.
    """

    def __init__(
        self,
        address: str,
        *,
        wait: float = LOCK_WAIT_SECONDS,
        upgrade: Callable[["Store", Sequence[str]], None] = lambda *_: None,
    ) -> None:
        def finish(tx: Transaction, applied: Sequence[str]) -> None:
            self._open.tx = tx
            try:
                upgrade(self, applied)
                briefs.outdate(tx, None)
            finally:
                self._open.tx = None

        self.dialect = _dialect_for(address, wait)
        self._address = address if "://" in address else self.dialect.location
        self._open = _Open()
        self._writers: list[str | None] = []  # the project of each write, begun or waiting
        try:
            self._migrations = migrate(self.dialect, finish)
        except BaseException:
            self.dialect.close()
            raise

    @property
    def writing(self) -> bool:
        """Whether this thread is inside a write or a note."""
        return self._open.tx is not None

    def read(self) -> AbstractContextManager[Transaction]:
        tx = self._open.tx
        return self.dialect.read() if tx is None else nullcontext(tx)

    def read_once(self, query: Callable[[Transaction], T]) -> T:
        """What `query` returns. It may run only one statement, and so needs no transaction."""
        tx = self._open.tx
        return self.dialect.read_once(query) if tx is None else query(tx)

    def write(self, project: str | None) -> AbstractContextManager[Transaction]:
        """A project's writers take turns. Pass None for what belongs to no project."""
        if (tx := self._open.tx) is None:
            return self._write(project)
        if self._open.is_note:
            raise RuntimeError("a write inside a note would be neither locked nor durable")
        self._open.projects |= {project}
        return nullcontext(tx)

    def is_written_here(self, project: str) -> bool:
        """Whether this process has a write to the project under way."""
        return project in self._writers

    def is_being_written(self, project: str, *locks: str) -> bool:
        """Whether a write would have to wait for another, or somebody has one of the `locks`."""
        return self.is_written_here(project) or self.dialect.is_locked(project, *locks)

    def append_only_write(self) -> AbstractContextManager[Transaction]:
        """A write that only appends and counts. It waits for no project, nor for the disk."""
        tx = self._open.tx
        return (
            self._begun(self.dialect.append_only_write(), is_note=True)
            if tx is None
            else nullcontext(tx)
        )

    def scrub_afterwards(self) -> None:
        """In a write: once the outermost one has committed, clear deleted text from the files."""
        self._open.has_erased = True

    @contextmanager
    def _write(self, project: str | None) -> Iterator[Transaction]:
        begun = self._begun(self.dialect.write(project), is_note=False)
        with self.counted_as_writing(project), begun as tx:
            self._open.projects, before = frozenset({project}), briefs.rows_changed(tx)
            yield tx
            if briefs.rows_changed(tx) != before:
                for each in [None] if self._open.has_erased else self._open.projects:
                    briefs.outdate(tx, each)

    @contextmanager
    def counted_as_writing(self, project: str | None) -> Iterator[None]:
        """Meanwhile, `is_written_here` holds."""
        self._writers.append(project)
        try:
            yield
        finally:
            self._writers.remove(project)

    @contextmanager
    def _begun(
        self, transaction: AbstractContextManager[Transaction], *, is_note: bool
    ) -> Iterator[Transaction]:
        with transaction as tx:
            if not is_note:
                require_unchanged(tx, self._migrations, self.dialect.label)
            self._open.tx, self._open.is_note, self._open.has_erased = tx, is_note, False
            try:
                yield tx
            finally:
                self._open.tx = None
        if not is_note:
            sign_cache.drop(self._address)
        if self._open.has_erased:
            self.dialect.scrub()

    def close(self) -> None:
        self.dialect.close()


def _dialect_for(address: str, wait: float) -> Dialect:
    scheme, is_url, _ = address.partition("://")
    if is_url and scheme in ("postgresql", "postgres"):
        from wellworn.store.postgres import Postgres

        return Postgres(address, wait)
    if is_url and scheme.lower() in ("http", "https"):
        raise StoreError(
            "that is a server's address, and this needs the store itself: a file or a "
            "postgresql:// address. Through a server you can use the hooks, MCP, `wellworn learn`, "
            "`wellworn recall` and the JSON API"
        )
    if is_url:
        raise StoreError(f"a store is a file or a postgresql:// address, not {scheme[:20]}://")
    if address == ":memory:":
        raise StoreError("a store is a file; for a throw-away one, use a temporary folder")
    from wellworn.store.sqlite import Sqlite

    return Sqlite(Path(address), wait)
