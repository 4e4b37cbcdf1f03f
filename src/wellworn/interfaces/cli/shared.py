"""What all commands share. Imports nothing heavy: `--help` loads every command's module."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, TypeVar

import click

from wellworn.errors import NotFoundError
from wellworn.text.plain import one_line, plain

if TYPE_CHECKING:
    from wellworn.api.memory import Memory
    from wellworn.api.session import Session

T = TypeVar("T")

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


class App:
    """The global options, and the memory that they name. Commands get it by `click.pass_obj`."""

    def __init__(self, store: str | None, project: str | None, subject: str | None) -> None:
        self.store, self.project, self.subject = store, project, subject
        self._memory: Memory | None = None

    @property
    def memory(self) -> Memory:
        if self._memory is None:
            from wellworn.api.remote import open_memory

            self._memory = open_memory(self.store, self.project, on_notice=complain)
        return self._memory.scope(subject=self.subject)

    @property
    def session(self) -> Session:
        """For operations of `api` that are not part of the public `Memory`."""
        from wellworn.api.memory import session_of

        return session_of(self.memory)

    def close(self) -> None:
        if self._memory is not None:
            self._memory.close()


def first_found(otherwise: str, *lookups: Callable[[], T]) -> T:
    """For an id that may be of several kinds."""
    for lookup in lookups:
        with suppress(NotFoundError):
            return lookup()
    raise NotFoundError(otherwise)


def say(text: str = "", *, bold: bool = False, dim: bool = False) -> None:
    """Print an answer. Stored text never gets to steer the terminal."""
    click.secho(plain(text), bold=bold or None, dim=dim or None)


def complain(text: str) -> None:
    """Print a notice or an error, apart from the answer."""
    click.echo(plain(text), err=True)


def say_json(value: object) -> None:
    import json

    from wellworn.model.codec import to_builtins

    text = json.dumps(to_builtins(value), indent=2, ensure_ascii=False)
    click.echo(text.encode(errors="replace").decode())


def say_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Columns side by side. On a terminal the last is cut to fit, so put the long text there."""
    from shutil import get_terminal_size

    cells = [list(header), *([one_line(str(cell)) for cell in row] for row in rows)]
    widths = [max(len(row[column]) for row in cells) for column in range(len(header) - 1)]
    room = max(30, get_terminal_size().columns - sum(widths) - 2 * len(widths))
    for row in cells:
        last = one_line(row[-1], room if sys.stdout.isatty() else None)
        padded = [cell.ljust(width) for cell, width in zip(row, widths, strict=False)]
        say("  ".join([*padded, last]).rstrip(), dim=row is cells[0])
