"""What an engine must provide. All other SQL is shared, and written with `?` for parameters."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, Protocol, TypeVar

from wellworn.errors import InputError

Row = tuple[Any, ...]
T = TypeVar("T")

NO_LIMIT = 2**62
"""For a `LIMIT ?` that should not limit: the engines share no word for that."""
_MAX_PARAMETERS = 500


class Transaction(Protocol):
    engine: str

    def run(self, sql: str, parameters: Sequence[object] = ()) -> int:
        """Run a statement, and return how many rows it changed."""

    def run_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None: ...

    def rows(self, sql: str, parameters: Sequence[object] = ()) -> list[Row]: ...

    def row(self, sql: str, parameters: Sequence[object] = ()) -> Row | None: ...

    def run_script(self, script: str) -> None:
        """Run the statements of a migration."""

    def tables(self) -> set[str]: ...

    def lock(self, name: str) -> None:
        """Take a named lock until this write transaction ends."""


class Dialect(Protocol):
    engine: str
    label: str
    """The store's address, fit to be shown."""
    location: str
    """The same for every way of naming one file."""

    def read(self) -> AbstractContextManager[Transaction]:
        """A consistent view. Like `write`, it raises only `StoreError` for the engine's faults."""

    def read_once(self, query: Callable[[Transaction], T]) -> T:
        """What `query` reads with one statement."""

    def write(self, lock: str | None) -> AbstractContextManager[Transaction]:
        """All or nothing, and durable on return. Writers that name one lock take turns."""

    def append_only_write(self) -> AbstractContextManager[Transaction]:
        """A write that takes no lock of ours. It survives a kill, but perhaps not a power cut."""

    def is_locked(self, *locks: str) -> bool:
        """Whether a writer is known to hold one of these just now."""

    def turn(self, lock: str) -> AbstractContextManager[object]:
        """A lock between processes, on engines where holding it blocks no writer."""

    def prepare(self) -> None:
        """Make a store that is known to be ours, or empty, ready for writing."""

    def scrub(self) -> None:
        """Remove deleted text from wherever the engine still keeps it. It may rewrite the store."""

    def clear_log(self) -> None:
        """The quick part of `scrub`: empty the write-ahead log, unless it is in use."""

    def backup(self, path: Path) -> None:
        """Write a consistent copy to a new file, while others go on writing."""

    def close(self) -> None: ...


def unstorable(error: Exception) -> InputError:
    """The error for a value that the engine rejects: the caller's fault, and not worth a retry."""
    cause = str(error).partition("\n")[0]
    return InputError(f"a name, an id or a number is not one that the store can hold: {cause}")


def placeholders(values: Sequence[object]) -> str:
    """One `?` for each value, for an `IN (…)`."""
    return ", ".join("?" * len(values))


def rows_in(
    tx: Transaction, sql: str, parameters: Sequence[object], values: Iterable[object]
) -> Iterator[Row]:
    """The rows of a query whose last parameters are an `IN ({})` of any number of `values`."""
    for batch in batches(map(str, values)):
        yield from tx.rows(sql.format(placeholders(batch)), [*parameters, *batch])


def batches(values: Iterable[T]) -> Iterator[list[T]]:
    """Pieces small enough for one `IN (…)`."""
    whole = list(values)
    return (whole[i : i + _MAX_PARAMETERS] for i in range(0, len(whole), _MAX_PARAMETERS))
