"""The SQLite dialect: one file, many threads and processes."""

import os
import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path

from wellworn.errors import StoreError
from wellworn.store.dialect import Row, Transaction

_DAMAGED = "it is damaged; restore a backup, or move it away to start afresh"
_REMEDIES = {
    "SQLITE_BUSY": "another program has kept it locked; try again",
    "SQLITE_CANTOPEN": "it cannot be opened; check the path and its permissions",
    "SQLITE_CORRUPT": _DAMAGED,
    "SQLITE_FULL": "the disk is full; free some space and try again",
    "SQLITE_IOERR": "the disk failed to read or write it; check the free space",
    "SQLITE_NOTADB": "it is not a wellworn store",
    "SQLITE_READONLY": "it is read-only; the file and its folder must both be writable",
}


class SqliteTransaction:
    engine = "sqlite"

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def run(self, sql: str, parameters: Sequence[object] = ()) -> int:
        return self._connection.execute(sql, parameters).rowcount

    def run_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        self._connection.executemany(sql, rows)

    def rows(self, sql: str, parameters: Sequence[object] = ()) -> list[Row]:
        return self._connection.execute(sql, parameters).fetchall()

    def row(self, sql: str, parameters: Sequence[object] = ()) -> Row | None:
        return next(iter(self.rows(sql, parameters)), None)

    def run_script(self, script: str) -> None:
        # `executescript` would commit, and a migration must be all or nothing.
        statement = ""
        for line in script.splitlines(keepends=True):
            statement += line
            if sqlite3.complete_statement(statement):
                self.run(statement)
                statement = ""

    def tables(self) -> set[str]:
        return {name for (name,) in self.rows("SELECT name FROM sqlite_master WHERE type='table'")}

    def lock(self, name: str) -> None:
        """Nothing more: a write has the whole file to itself."""


class Sqlite:
    engine = "sqlite"

    def __init__(self, path: Path, wait: float) -> None:
        self.label = str(path)
        self._path = path.expanduser().absolute()
        self._wait = wait
        self._idle: list[sqlite3.Connection] = []
        self._inherited: list[sqlite3.Connection] = []
        self._process = os.getpid()
        self._closed = False
        self._create_privately()

    def read(self) -> AbstractContextManager[Transaction]:
        return self._transaction("BEGIN")

    def write(self, lock: str | None) -> AbstractContextManager[Transaction]:
        return self._transaction("BEGIN IMMEDIATE")

    def prepare(self) -> None:
        deadline = time.monotonic() + self._wait
        with self._connection() as connection:
            while True:
                try:
                    connection.execute("PRAGMA journal_mode = WAL")
                    return
                except sqlite3.OperationalError as error:
                    # SQLite does not wait for this lock by itself.
                    if _code(error) != "SQLITE_BUSY" or time.monotonic() > deadline:
                        raise
                    time.sleep(0.01)

    def scrub(self) -> None:
        # `secure_delete` has zeroed the pages; their earlier states are still in the log.
        with self._connection() as connection:
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def backup(self, path: Path) -> None:
        import tempfile

        if path.exists():
            raise StoreError(f"{path} exists already; name a new file for the backup")
        try:
            handle, partial = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
            os.close(handle)
            try:
                self._copy_to(partial, path)
                Path(partial).replace(path)
            finally:
                Path(partial).unlink(missing_ok=True)
        except OSError as error:
            raise StoreError(f"the backup {path} cannot be made: {error.strerror}") from error

    def _copy_to(self, partial: str, path: Path) -> None:
        with self._connection() as connection, closing(sqlite3.connect(partial)) as copy:
            try:
                connection.backup(copy)
                [verdict] = copy.execute("PRAGMA quick_check(1)").fetchone()
            except sqlite3.OperationalError as error:
                raise StoreError(f"the backup {path} cannot be made: {_remedy(error)}") from error
        if verdict != "ok":
            raise StoreError(f"the store {self.label} was not backed up: {_DAMAGED}")

    def close(self) -> None:
        self._closed = True
        with suppress(IndexError):
            while self._process == os.getpid():
                self._idle.pop().close()

    def _create_privately(self) -> None:
        if self._path.is_dir():
            raise StoreError(f"the store {self.label} is a folder; name a file in it")
        try:
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            # Never open a file that exists: closing it would drop this process's locks on it.
            with suppress(FileExistsError):
                os.close(os.open(self._path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
        except OSError as error:
            raise StoreError(f"the store {self.label} cannot be made: {error.strerror}") from error

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Transaction]:
        with self._connection() as connection:
            connection.execute(begin)
            try:
                yield SqliteTransaction(connection)
                connection.commit()
            finally:
                connection.rollback()

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        if self._closed:
            raise StoreError(f"the store {self.label} has been closed")
        try:
            connection = self._borrow()
            try:
                yield connection
            finally:
                self._idle.append(connection)
                if self._closed:
                    self.close()
        except sqlite3.Error as error:
            raise StoreError(f"the store {self.label} cannot be used: {_remedy(error)}") from error

    def _borrow(self) -> sqlite3.Connection:
        if self._process != os.getpid():
            # A forked child may neither use nor close its parent's connections.
            self._inherited += self._idle
            self._process, self._idle = os.getpid(), []
        with suppress(IndexError):
            return self._idle.pop()
        connection = sqlite3.connect(
            self._path, timeout=self._wait, isolation_level=None, check_same_thread=False
        )
        try:
            connection.execute("PRAGMA synchronous = FULL")
            connection.execute("PRAGMA secure_delete = ON")
        except sqlite3.Error:
            connection.close()
            raise
        return connection


def _remedy(error: sqlite3.Error) -> str:
    return _REMEDIES.get(_code(error), str(error))


def _code(error: sqlite3.Error) -> str:
    """The primary result code, such as SQLITE_IOERR for SQLITE_IOERR_WRITE."""
    return "_".join(getattr(error, "sqlite_errorname", "").split("_")[:2])
