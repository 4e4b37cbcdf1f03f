"""`wellworn fix`"""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

import click

from wellworn.interfaces.cli.app import App
from wellworn.interfaces.cli.editing import say_done
from wellworn.interfaces.cli.options import json_option, limit_option
from wellworn.interfaces.cli.terminal import answer, complain, read_input
from wellworn.text.frame import offer_tag

if TYPE_CHECKING:
    from wellworn.model.fix import FixOffer


@click.command()
@click.argument("error", nargs=-1)
@click.option("-c", "--command", default="", help="The command that failed.")
@click.option("--tool", default="", help="The tool that failed, if not the shell.")
@click.option("--add", "remedy", metavar="REMEDY", help="Write this down as the error's fix.")
@click.option("--before", metavar="COMMAND", help="Say whether this command is known to fail.")
@limit_option(2)
@json_option
@click.pass_obj
def fix(
    app: App,
    error: tuple[str, ...],
    command: str,
    tool: str,
    remedy: str | None,
    before: str | None,
    limit: int,
    as_json: bool,
) -> None:
    """Say what got past an error before, or write that down.

    ERROR is the message, or a whole output. Without it, the output is read from standard input.
    With --add, a <name> in ERROR stands for any value, and is filled in where REMEDY has it.

    \b
    wellworn fix "No module named pytest"
    make test 2>&1 | wellworn fix --command "make test"
    wellworn fix "No module named <module>" --add "Run uv add <module>."
    wellworn fix --before "pytest -q"
    """
    if before is not None:
        if error or command or tool or remedy is not None or not before.strip():
            raise click.UsageError("--before takes a command line, and no error or remedy with it")
        offers = app.any_memory.fixes.foresee(before, limit=limit)
        _show(offers, as_json, "This command is not known to fail.")
        return
    from_stdin = error == ("-",) or not (error or sys.stdin.isatty())
    output = read_input() if from_stdin else " ".join(error)
    if not output.strip():
        raise click.UsageError("give the error as an argument, or pipe an output in")
    if remedy is not None:
        added = app.any_memory.fixes.add(output, remedy, command=command, tool=tool)
        say_done("Added", added, as_json)
        return
    offers = app.any_memory.fixes.find(output, command=command, tool=tool, limit=limit)
    _show(offers, as_json, "No fix is known for this error. --add REMEDY writes one down.")


def _show(offers: list[FixOffer], as_json: bool, if_none: str) -> None:
    if offers or as_json:
        answer(as_json, offers, "\n\n".join(f"{o.text} {offer_tag(o.id)}" for o in offers))
    else:
        complain(if_none)
