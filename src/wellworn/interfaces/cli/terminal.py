"""Printing, reading and asking. Imports nothing heavy: `--help` loads every command's module."""

from __future__ import annotations

import json
import os
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from datetime import datetime
from shutil import get_terminal_size
from typing import Any, TypeVar

import click

from wellworn.errors import InputError
from wellworn.model.codec import to_builtins
from wellworn.model.ids import short_id
from wellworn.model.selection import Erased
from wellworn.text.plain import counted, one_line, plain

T = TypeVar("T")

MAX_INPUT_CHARACTERS = 50_000_000
_NARROWEST_LAST_COLUMN = 30
# Some agents run their commands on a terminal of their own. These variables give them away.
_SET_BY_AGENTS = (
    "AI_AGENT",
    "CLAUDECODE",
    "CODEX_THREAD_ID",
    "CURSOR_AGENT",
    "GEMINI_CLI",
    "COPILOT_CLI",
    "OPENCODE",
)


def is_an_agents_shell() -> bool:
    return any(map(os.getenv, _SET_BY_AGENTS))


def say(text: str = "", *, bold: bool = False, dim: bool = False) -> None:
    """Print to stdout, without control characters, so stored text cannot steer the terminal."""
    click.secho(plain(text), bold=bold or None, dim=dim or None)


def complain(text: str) -> None:
    """Print a notice or an error to stderr."""
    click.echo(plain(text), err=True)


def say_json(value: object) -> None:
    data = to_builtins(value)
    text = json.dumps(data, indent=2, ensure_ascii=False)
    # Escaped, it is the same JSON in any encoding, and cannot steer a terminal.
    is_safe = plain(text) == text and (sys.stdout.encoding or "").lower() == "utf-8"
    click.echo(text if is_safe else json.dumps(data, indent=2))


def answer(as_json: bool, value: object, in_words: str) -> None:
    """Print `value` as JSON, or else `in_words`."""
    if as_json:
        say_json(value)
    else:
        say(in_words)


def answer_list(
    as_json: bool,
    items: Sequence[T],
    header: Sequence[str],
    row: Callable[[T], Sequence[object]],
    if_none: str,
) -> None:
    """Print the items as JSON or as a table. With none, say `if_none` on stderr."""
    if as_json:
        say_json(items)
    elif items:
        say_table(header, map(row, items))
    else:
        complain(if_none)


def say_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a table. On a terminal the last column is cut to fit, so put long text there."""
    cells = [[name.upper() for name in header]]
    cells += ([one_line(str(cell)) for cell in row] for row in rows)
    widths = [max(len(row[column]) for row in cells) for column in range(len(header) - 1)]
    room = max(_NARROWEST_LAST_COLUMN, get_terminal_size().columns - sum(widths) - 2 * len(widths))
    for row in cells:
        last = one_line(row[-1], room if sys.stdout.isatty() else None)
        padded = [cell.ljust(width) for cell, width in zip(row, widths, strict=False)]
        say("  ".join([*padded, last]).rstrip(), dim=row is cells[0])


def tally(counts: Mapping[str, int]) -> str:
    """The counts in words, such as "2 procedures, 1 fix"."""
    parts = (counted(n, noun, "fixes" if noun == "fix" else None) for noun, n in counts.items())
    return ", ".join(parts) or "nothing"


def day_and_time(moment: datetime | None) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M}" if moment else ""


def read_input() -> str:
    """Standard input, for a text that is given as `-` or piped in."""
    text = sys.stdin.read(MAX_INPUT_CHARACTERS + 1)
    if len(text) > MAX_INPUT_CHARACTERS:
        raise InputError(f"standard input may have {MAX_INPUT_CHARACTERS:,} characters at most")
    return text.removeprefix("\ufeff")


def confirm_erasing(what: str, yes: bool, *, one_item: bool = False) -> None:
    """Ask before erasing. Without a terminal, more than one named item needs --yes."""
    if yes:
        return
    if sys.stdin.isatty():
        click.confirm(plain(f"Erase {what} for good?"), abort=True, err=True)
    elif not one_item:
        raise InputError(f"this would erase {what} for good; add --yes to go ahead")


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[int, int], None] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    with ExitStack() as stack:
        bars: list[Any] = []  # made at the first report, which tells how many files there are

        def show(done: int, total: int) -> None:
            if not bars:
                bar = click.progressbar(
                    length=total, label=title, show_pos=True, width=0, file=sys.stderr
                )
                bars.append(stack.enter_context(bar))
            bars[0].update(done - bars[0].pos)

        yield show


def require_a_person() -> None:
    if is_an_agents_shell():
        raise InputError(
            "only a person can change a rule, and this is an agent's shell; "
            "ask the user to run this in their own terminal"
        )


def say_erased(erased: list[Erased], as_json: bool, *, dry_run: bool = False) -> None:
    if as_json:
        say_json(erased)
        return
    if dry_run:  # afterwards the words are not repeated: they may be what had to go
        listed = [each for each in erased if each.kind not in ("offer", "injection")]
        rows = [[each.kind, short_id(each.id), one_line(each.title, 120)] for each in listed]
        if rows:
            say_table(["kind", "id", "what"], rows)
    say(f"{'Would forget' if dry_run else 'Forgot'} {erased_summary(erased)}.")


def erased_summary(erased: list[Erased]) -> str:
    return tally(Counter(each.kind for each in erased))
