"""The PostgreSQL dialect: pooled connections, and an advisory lock for each project."""

import itertools
import logging
import math
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from wellworn.errors import MissingExtraError, StoreError
from wellworn.store.dialect import Row, T, Transaction, unstorable
from wellworn.store.postgres_address import parse

try:
    import psycopg
    from psycopg.types.numeric import FloatLoader
    from psycopg_pool import ConnectionPool, PoolTimeout
except ImportError as missing:
    raise MissingExtraError("a PostgreSQL store", "postgres") from missing

Connection = psycopg.Connection[Row]

POOL_SIZE = 12
CONNECT_SECONDS = 10.0
_MAX_PREPARED = 400  # statements; learning alone has more than the driver's 100
_OLDEST_POSTGRES = 14  # the first with RETURN for a function's body
_PGVECTOR = (
    "SELECT extversion, extnamespace::regnamespace::text FROM pg_extension WHERE extname = 'vector'"
)
_OLDEST_PGVECTOR = (0, 8)  # the first whose index scan goes on until a filter is satisfied
_UNFIT = (psycopg.DataError, psycopg.errors.ProgramLimitExceeded, UnicodeEncodeError)

_REMEDIES = {
    "password authentication failed": "check the user and the password",
    "no password supplied": "put the password in the address, in PGPASSWORD or in ~/.pgpass",
    "does not exist": "create it, or correct the address",
    "Connection refused": "check that the server is running, and the host and port",
    "is not available": "install pgvector 0.8 or later on the database's machine",
    "permission denied to create extension": "have a superuser run CREATE EXTENSION vector in it",
    "permission denied for database": "grant this user CREATE on it, or a schema of its own",
    "lock timeout": "another writer has kept it locked; try again",
    "deadlock detected": "try again",
}

logging.getLogger("psycopg").addHandler(logging.NullHandler())  # its warnings become our errors


@lru_cache(maxsize=2048)
def _numbered(sql: str) -> bytes:
    numbers = itertools.count(1)
    return re.sub(r"\?", lambda _: f"${next(numbers)}", sql).encode()


class PostgresTransaction:
    engine = "postgresql"

    def __init__(self, connection: Connection, schema: str) -> None:
        self._cursor, self._schema = psycopg.RawCursor(connection), schema

    def run(self, sql: str, parameters: Sequence[object] = ()) -> int:
        return self._execute(sql, parameters).rowcount

    def run_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        try:
            if len(listed := list(rows)) == 1:  # a pipeline would cost twice as much
                self._execute(sql, listed[0])
            elif listed:
                self._cursor.executemany(_numbered(sql), listed)
        except _UNFIT as error:
            raise unstorable(error) from error

    def rows(self, sql: str, parameters: Sequence[object] = ()) -> list[Row]:
        return self._execute(sql, parameters).fetchall()

    def row(self, sql: str, parameters: Sequence[object] = ()) -> Row | None:
        return self._execute(sql, parameters).fetchone()

    def _execute(self, sql: str, parameters: Sequence[object]) -> psycopg.Cursor[Row]:
        try:
            return self._cursor.execute(_numbered(sql), parameters)
        except _UNFIT as error:
            raise unstorable(error) from error

    def run_script(self, script: str) -> None:
        # Ids and times must sort by their bytes, as on SQLite, whatever the database's locale.
        self._cursor.execute(re.sub(r"\bTEXT\b", 'TEXT COLLATE "C"', script).encode())

    def tables(self) -> set[str]:
        sql = "SELECT tablename FROM pg_tables WHERE schemaname = ?"
        return {name for (name,) in self.rows(sql, [self._schema])}

    def lock(self, name: str) -> None:
        self.run("SELECT pg_advisory_xact_lock(hashtextextended(?, 0))", [f"{self._schema} {name}"])


class Postgres:
    engine = "postgresql"

    def __init__(self, address: str, wait: float) -> None:
        self._address = parse(address)
        self.label = self.location = self._address.label
        self._wait = wait
        patience = min(wait, CONNECT_SECONDS)
        options: dict[str, Any] = {
            "autocommit": True,
            "client_encoding": "utf8",
            "connect_timeout": max(2, math.ceil(patience)),
        }
        # The pool would keep trying, and never say why it cannot connect.
        with self._explained(), psycopg.connect(self._address.url, **options) as first:
            self._require_fit(first)
            pgvector = first.execute(_PGVECTOR).fetchone()
        self._settings = self._settings_for(pgvector[1] if pgvector else "public")
        self._new_pool = partial(
            ConnectionPool[Connection],
            self._address.url,
            kwargs=options,
            min_size=1,
            max_size=POOL_SIZE,
            configure=self._configure,
            timeout=max(1.0, patience),
            reconnect_timeout=patience,
            open=True,
        )
        # By process: a forked child may neither use nor close its parent's connections.
        self._pools = {os.getpid(): self._new_pool()}
        self._closed = False

    def read(self) -> AbstractContextManager[Transaction]:
        return self._transaction(b"BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", None)

    def read_once(self, query: Callable[[Transaction], T]) -> T:
        """One round trip in place of three, unless a pooler is between or the connection broke."""
        if not self._closed:
            with self._explained(), self._pool.connection() as connection:
                if connection.prepare_threshold is not None:
                    with suppress(psycopg.OperationalError):
                        return query(PostgresTransaction(connection, self._address.schema))
        with self.read() as tx:
            return query(tx)

    def write(self, lock: str | None) -> AbstractContextManager[Transaction]:
        return self._transaction(b"BEGIN ISOLATION LEVEL READ COMMITTED", lock)

    def append_only_write(self) -> AbstractContextManager[Transaction]:
        return self.write(None)

    def is_locked(self, *locks: str) -> bool:
        tries = ["pg_try_advisory_xact_lock_shared(hashtextextended(?, 0))"] * len(locks)
        names = [f"{self._address.schema} {each}" for each in locks]
        return self.read_once(lambda tx: tx.row(f"SELECT {' AND '.join(tries)}", names)) != (True,)

    def turn(self, lock: str) -> AbstractContextManager[object]:
        return self.write(lock)

    def prepare(self) -> None:
        schema = self._address.schema
        with self.write(None) as tx:
            tx.run("SELECT pg_advisory_xact_lock(hashtextextended('wellworn setup', 0))")
            if not tx.row(_PGVECTOR):  # some hosts refuse even IF NOT EXISTS to an ordinary role
                tx.run("CREATE EXTENSION vector SCHEMA public")
            [(version, _)] = tx.rows(_PGVECTOR)
            if tuple(map(int, version.split(".")[:2])) < _OLDEST_PGVECTOR:
                raise StoreError(
                    f"the store {self.label} has pgvector {version}; install 0.8 or later and run "
                    "ALTER EXTENSION vector UPDATE"
                )
            # Even IF NOT EXISTS needs a right on the database that the schema's owner may lack.
            if not tx.row("SELECT 1 FROM pg_namespace WHERE nspname = ?", [schema]):
                tx.run(f'CREATE SCHEMA "{schema}"')

    def scrub(self) -> None:
        """Nothing: the server alone decides when dead rows and its log are overwritten."""

    def clear_log(self) -> None:
        """Nothing, as for `scrub`."""

    def backup(self, path: Path) -> None:
        raise StoreError(
            f"back up {self.label} with pg_dump, or copy it to a file with `wellworn copy`"
        )

    def close(self) -> None:
        self._closed = True
        if pool := self._pools.get(os.getpid()):
            pool.close()

    @property
    def _pool(self) -> ConnectionPool[Connection]:
        if (pool := self._pools.get(os.getpid())) is None:
            made = self._new_pool()
            if (pool := self._pools.setdefault(os.getpid(), made)) is not made:
                made.close()  # another thread came first
        return pool

    def _configure(self, connection: Connection) -> None:
        connection.adapters.register_loader("numeric", FloatLoader)  # what SUM and AVG return
        # A pooler gives each client a made-up process id. It may hand the next transaction to
        # another connection, which has none of the statements that were prepared on this one.
        [(process,)] = connection.execute("SELECT pg_backend_pid()").fetchall()
        if process != connection.info.backend_pid:
            connection.prepare_threshold = None
        else:
            connection.prepare_threshold, connection.prepared_max = 1, _MAX_PREPARED
            connection.execute(self._settings.replace(b"SET LOCAL", b"SET"), prepare=False)

    def _settings_for(self, extensions: str) -> bytes:
        """The SQL that follows each BEGIN behind a pooler: a connection is ours for no longer."""
        settings = (
            f'search_path = "{self._address.schema}", {extensions}',
            f"lock_timeout = {min(max(1, round(self._wait * 1000)), 2**31 - 1)}",
            "hnsw.iterative_scan = relaxed_order",
            # Every query has its index. A plan made while a table was empty must still use it.
            "enable_seqscan = off",
            "jit = off",
        )
        return "".join(f"; SET LOCAL {setting}" for setting in settings).encode()

    def _require_fit(self, connection: Connection) -> None:
        version = connection.info.server_version // 10_000
        if version < _OLDEST_POSTGRES:
            raise StoreError(
                f"the store {self.label} is on PostgreSQL {version}, and needs "
                f"{_OLDEST_POSTGRES} or later"
            )
        if connection.info.parameter_status("server_encoding") == "SQL_ASCII":
            raise StoreError(
                f"the store {self.label} is in a database with the encoding SQL_ASCII; "
                "create one with ENCODING 'UTF8' TEMPLATE template0"
            )

    @contextmanager
    def _transaction(self, begin: bytes, lock: str | None) -> Iterator[Transaction]:
        if self._closed:
            raise StoreError(f"the store {self.label} has been closed")
        with self._explained():
            connection = self._begun(begin)
            try:
                with connection:  # commits, or rolls back on an error
                    tx = PostgresTransaction(connection, self._address.schema)
                    if lock is not None:
                        tx.lock(lock)
                    yield tx
            finally:
                self._pool.putconn(connection)

    def _begun(self, begin: bytes) -> Connection:
        """A restarted server has dropped every pooled connection; nothing is lost by retrying."""
        for last_try in (False, True):
            connection = self._pool.getconn()
            try:
                is_pooled = connection.prepare_threshold is None
                connection.execute(begin + self._settings * is_pooled, prepare=False)
                break
            except psycopg.OperationalError:
                self._pool.putconn(connection)
                if last_try:
                    raise
                self._pool.drain()
            except BaseException:
                self._pool.putconn(connection)
                raise
        return connection

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except psycopg.Error as error:
            # Not chained: the driver's message may quote the address.
            raise StoreError(f"the store {self.label} cannot be used: {self._why(error)}") from None

    def _why(self, error: psycopg.Error) -> str:
        if isinstance(error, PoolTimeout):
            return "the server is down or busy; try again"
        said = self._address.hiding_secrets(str(error).strip().partition("\n")[0])
        cause = said.rpartition("FATAL:")[2].strip()
        remedy = next((remedy for sign, remedy in _REMEDIES.items() if sign in cause), None)
        return f"{cause}; {remedy}" if remedy else cause
