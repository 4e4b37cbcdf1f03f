"""The SQLite dialect: one file, many threads and processes."""

import os
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import (
    AbstractContextManager,
    ExitStack,
    closing,
    contextmanager,
    nullcontext,
    suppress,
)
from pathlib import Path
from typing import Self

from wellworn.errors import StoreError
from wellworn.store.dialect import Row, T, Transaction, unstorable

_OLDEST = (3, 35)  # the first with RETURNING
_LOG_BYTES = 4_000_000
_SETTINGS = (
    "synchronous = FULL",
    "fullfsync = ON",  # on macOS, fsync alone leaves the data in the drive's cache
    "secure_delete = ON",
    "cache_size = -16000",  # 16 MB
    "wal_autocheckpoint = 0",  # see `keep_log_short`
    f"journal_size_limit = {_LOG_BYTES}",
)
_CLEAR_LOG = "PRAGMA wal_checkpoint(TRUNCATE)"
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


class _Connection(sqlite3.Connection):
    flushes = True
    """Whether its commits wait for the disk."""


class SqliteTransaction:
    """A transaction and its context manager; `@contextmanager` would slow a recall."""

    engine = "sqlite"

    def __init__(self, file: "Sqlite", begin: str, flush: bool | None = None) -> None:
        self._file, self._begin, self._flush = file, begin, flush

    def __enter__(self) -> Self:
        connection = self._connection = self._file.borrow()
        try:
            if self._flush not in (None, connection.flushes):
                connection.execute(f"PRAGMA synchronous = {'FULL' if self._flush else 'NORMAL'}")
                connection.flushes = bool(self._flush)
            connection.execute(self._begin)
        except BaseException as error:
            self._file.take_back(connection, error)
            raise
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if error is None:
            try:
                self._connection.commit()
            except BaseException as failure:
                self._file.take_back(self._connection, failure)
                raise
        self._file.take_back(self._connection, error)
        if error is None and self._flush is not None:
            self._file.keep_log_short()

    def run(self, sql: str, parameters: Sequence[object] = ()) -> int:
        return self._execute(sql, parameters).rowcount

    def run_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        try:
            self._connection.executemany(sql, rows)
        except (OverflowError, UnicodeEncodeError) as error:
            raise unstorable(error) from error

    def rows(self, sql: str, parameters: Sequence[object] = ()) -> list[Row]:
        return self._execute(sql, parameters).fetchall()

    def row(self, sql: str, parameters: Sequence[object] = ()) -> Row | None:
        rows = self._execute(sql, parameters).fetchall()  # to its end, or it would hold a lock
        return rows[0] if rows else None

    def _execute(self, sql: str, parameters: Sequence[object]) -> sqlite3.Cursor:
        try:
            return self._connection.execute(sql, parameters)
        except (OverflowError, UnicodeEncodeError) as error:
            raise unstorable(error) from error

    def run_script(self, script: str) -> None:
        # `executescript` would commit, and a migration must be all or nothing.
        statement = ""
        for line in script.splitlines(keepends=True):
            statement += line
            if sqlite3.complete_statement(statement):
                self.run(statement)
                statement = ""
        self.run(statement)  # the last one needs no semicolon

    def tables(self) -> set[str]:
        return {name for (name,) in self.rows("SELECT name FROM sqlite_master WHERE type='table'")}

    def lock(self, name: str) -> None:
        """Nothing more: a write has the whole file to itself."""


class Sqlite:
    engine = "sqlite"

    def __init__(self, path: Path, wait: float) -> None:
        if sqlite3.sqlite_version_info < _OLDEST:
            raise StoreError(
                f"this Python has SQLite {sqlite3.sqlite_version}, and the store needs 3.35 or "
                "later; `uv python install` provides a Python that has it"
            )
        self.label = str(path)
        try:
            self._path = path.expanduser().absolute()
        except RuntimeError as error:
            raise StoreError(f"the store {path} is in a home folder that is not known") from error
        self.location = os.path.realpath(self._path)
        self._wait, self._log = wait, f"{self.location}-wal"
        self._idle: list[_Connection] = []
        self._inherited: list[_Connection] = []
        self._process = os.getpid()
        self._closed = False
        self._create_privately()
        self._make_logs_writable()

    def read(self) -> AbstractContextManager[Transaction]:
        return SqliteTransaction(self, "BEGIN")

    def read_once(self, query: Callable[[Transaction], T]) -> T:
        with self.read() as tx:
            return query(tx)

    def write(self, lock: str | None) -> AbstractContextManager[Transaction]:
        return SqliteTransaction(self, "BEGIN IMMEDIATE", flush=True)

    def append_only_write(self) -> AbstractContextManager[Transaction]:
        return SqliteTransaction(self, "BEGIN IMMEDIATE", flush=False)

    def is_locked(self, *locks: str) -> bool:
        return False

    def turn(self, lock: str) -> AbstractContextManager[object]:
        return nullcontext()

    def prepare(self) -> None:
        from wellworn.store.disks import shared_by

        # A write-ahead log needs memory that all its users share, and must travel with its file.
        # Where SQLite cannot keep one, it stays with its rollback journal, which is as safe.
        mode = "DELETE" if shared_by(Path(self.location)) else "WAL"
        deadline = time.monotonic() + self._wait
        with self._connection() as connection:
            while True:
                try:
                    connection.execute(f"PRAGMA journal_mode = {mode}")
                    return
                except sqlite3.OperationalError as error:
                    # SQLite does not wait for this lock by itself.
                    if _code(error) != "SQLITE_BUSY" or time.monotonic() > deadline:
                        raise
                    time.sleep(0.01)

    def keep_log_short(self) -> None:
        """Checkpoint a long write-ahead log, unless somebody is writing: they will do it next.

        SQLite's own checkpoints take no write lock, and before 3.51.3 one that meets a commit can
        lose it (sqlite.org/wal.html#walresetbug). So a second connection holds the lock meanwhile.
        """
        with suppress(OSError, sqlite3.Error, StoreError):  # the write itself has succeeded
            if os.stat(self._log).st_size > _LOG_BYTES:  # noqa: PTH116 (after every write)
                with closing(sqlite3.connect(self._path, timeout=0, isolation_level=None)) as guard:
                    guard.execute("BEGIN IMMEDIATE")
                    with self._connection() as connection:
                        connection.execute("PRAGMA wal_checkpoint(PASSIVE)")

    def scrub(self) -> None:
        # `secure_delete` zeroes a row where it lies, but not the copies left by moving it between
        # pages, nor the earlier states of those pages in the log.
        deadline = time.monotonic() + self._wait
        with self._connection() as connection:
            try:
                connection.execute("VACUUM")
            except sqlite3.Error as error:
                raise self._not_scrubbed(_remedy(error)) from error
            # It waits for readers and writers by itself, but not for another checkpoint.
            while connection.execute(_CLEAR_LOG).fetchone()[0]:
                if time.monotonic() > deadline:
                    raise self._not_scrubbed("another program is in the middle of reading it")
                time.sleep(0.01)

    def clear_log(self) -> None:
        with self._connection() as connection:
            connection.execute(_CLEAR_LOG)

    def _not_scrubbed(self, cause: str) -> StoreError:
        return StoreError(
            f"it is forgotten, but traces may stay in the files of the store {self.label} until "
            f"the next `wellworn forget`: {cause}"
        )

    def backup(self, path: Path) -> None:
        import tempfile

        try:
            if path.exists():
                raise StoreError(f"{path} exists already; name a new file for the backup")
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
        try:
            if self._path.is_dir():
                raise StoreError(f"the store {self.label} is a folder; name a file in it")
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            # Never open a file that exists: closing it would drop this process's locks on it.
            with suppress(FileExistsError):
                os.close(os.open(self._path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
        except OSError as error:
            raise StoreError(f"the store {self.label} cannot be made: {error.strerror}") from error

    def _make_logs_writable(self) -> None:
        """Undo the read-only logs that opening a read-only store leaves, which block writes."""
        for log in (f"{self.location}-wal", f"{self.location}-shm"):
            if not os.access(log, os.W_OK) and os.access(self.location, os.W_OK):
                with suppress(OSError):  # there is none; or else the first write says what is wrong
                    Path(log).chmod(self._path.stat().st_mode & 0o777)

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        """A connection outside any transaction."""
        connection = self.borrow()
        try:
            yield connection
        except BaseException as error:
            self.take_back(connection, error)
            raise
        self.take_back(connection, None)

    def borrow(self) -> _Connection:
        if self._closed:
            raise StoreError(f"the store {self.label} has been closed")
        if self._process != os.getpid():
            # A forked child may neither use nor close its parent's connections.
            self._inherited += self._idle
            self._process, self._idle = os.getpid(), []
        try:
            return self._idle.pop()
        except IndexError:
            return self._connected()

    def take_back(self, connection: _Connection, error: BaseException | None) -> None:
        """Return a connection to the pool. After an error, roll back and raise `StoreError`."""
        try:
            if error is not None:
                connection.rollback()
            self._idle.append(connection)
        except sqlite3.Error:  # closing undoes it too, and the first error says more
            connection.close()
        if self._closed:
            self.close()
        if isinstance(error, sqlite3.Error):
            raise self._unusable(error) from error

    def _connected(self) -> _Connection:
        try:
            with ExitStack() as on_failure:
                connection = sqlite3.connect(
                    self._path,
                    timeout=self._wait,
                    isolation_level=None,
                    check_same_thread=False,
                    factory=_Connection,
                )
                on_failure.callback(connection.close)
                for setting in _SETTINGS:
                    connection.execute(f"PRAGMA {setting}")
                on_failure.pop_all()
        except sqlite3.Error as error:
            raise self._unusable(error) from error
        return connection

    def _unusable(self, error: sqlite3.Error) -> StoreError:
        return StoreError(f"the store {self.label} cannot be used: {_remedy(error)}")


def _remedy(error: sqlite3.Error) -> str:
    return _REMEDIES.get(_code(error), str(error))


def _code(error: sqlite3.Error) -> str:
    """The primary result code, such as SQLITE_IOERR for SQLITE_IOERR_WRITE."""
    return "_".join(getattr(error, "sqlite_errorname", "").split("_")[:2])
