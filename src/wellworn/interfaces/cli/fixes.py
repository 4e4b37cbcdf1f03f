"""`wellworn fix`, and `wellworn fixes` to look after them."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

import click

from wellworn.interfaces.cli.shared import App, complain, json_option, say, say_json, say_table
from wellworn.model.ids import short
from wellworn.text.frame import offer_tag

if TYPE_CHECKING:
    from wellworn.model.fix import Fix

_command_option = click.option("--command", "-c", default="", help="The command that failed.")
_tool_option = click.option("--tool", default="", help="The tool that failed, if not the shell.")


@click.command()
@click.argument("error", nargs=-1)
@_command_option
@_tool_option
@click.option("--limit", default=2, type=click.IntRange(1), show_default=True, help="How many.")
@json_option
@click.pass_obj
def fix(
    app: App, error: tuple[str, ...], command: str, tool: str, limit: int, as_json: bool
) -> None:
    """Say what got past an error before.

    ERROR is the message, or a whole output. Without it, the output is read from stdin.

    \b
    wellworn fix "No module named pytest"
    make test 2>&1 | wellworn fix --command "make test"
    """
    from_stdin = error == ("-",) or not (error or sys.stdin.isatty())
    output = sys.stdin.read() if from_stdin else " ".join(error)
    if not output.strip():
        raise click.UsageError("Give the error as an argument, or pipe an output in.")
    offers = app.memory.fixes.find(output, command=command, tool=tool, limit=limit)
    if as_json:
        say_json(offers)
    elif offers:
        say("\n\n".join(f"{offer.text} {offer_tag(offer.id)}" for offer in offers))
    else:
        complain("No fix is known for this error. `wellworn fixes add` writes one down.")


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def fixes(ctx: click.Context, as_json: bool) -> None:
    """List, write, show and retire fixes."""
    if ctx.invoked_subcommand is None:
        ctx.invoke(list_fixes, as_json=as_json)


@fixes.command("list")
@click.option("--retired", is_flag=True, help="List the retired ones.")
@json_option
@click.pass_obj
def list_fixes(app: App, retired: bool, as_json: bool) -> None:
    """List the fixes, best supported first."""
    from wellworn.model.fix_text import fix_line

    found = app.memory.fixes.list(retired=retired)
    if as_json:
        say_json(found)
    elif found:
        rows = ([short(each.id), each.support.verified or "-", fix_line(each)] for each in found)
        say_table(["ID", "RUNS", "FIX"], rows)
    elif retired:
        say("There are none.")
    else:
        say(f"No fixes in {app.memory.project} yet. Try `wellworn learn` or `wellworn fixes add`.")


@fixes.command()
@click.argument("error")
@click.argument("remedy")
@_command_option
@_tool_option
@json_option
@click.pass_obj
def add(app: App, error: str, remedy: str, command: str, tool: str, as_json: bool) -> None:
    """Write down what to do about an error.

    A <name> in ERROR stands for any value, and is filled in where REMEDY has it.

    \b
    wellworn fixes add "No module named <module>" "Run uv add <module>."
    """
    say_fix(app.memory.fixes.add(error, remedy, command=command, tool=tool), as_json)


@fixes.command()
@click.argument("id")
@json_option
@click.pass_obj
def show(app: App, id: str, as_json: bool) -> None:
    """Show a fix with its sources."""
    say_fix(app.memory.fixes.get(id), as_json)


@fixes.command()
@click.argument("id")
@click.option("--error", help="The error that it answers.")
@click.option("--remedy", help="What to do.")
@json_option
@click.pass_obj
def edit(app: App, id: str, error: str | None, remedy: str | None, as_json: bool) -> None:
    """Reword a fix. Learning then leaves its text alone."""
    say_fix(app.memory.fixes.edit(id, error=error, remedy=remedy), as_json)


@fixes.command()
@click.argument("id")
@click.option("--undo", is_flag=True, help="Offer it again.")
@json_option
@click.pass_obj
def retire(app: App, id: str, undo: bool, as_json: bool) -> None:
    """Stop offering a fix."""
    say_fix(app.memory.fixes.revive(id) if undo else app.memory.fixes.retire(id), as_json)


@fixes.command()
@click.argument("id")
@json_option
@click.pass_obj
def forget(app: App, id: str, as_json: bool) -> None:
    """Erase a fix for good; it is not learned again."""
    fix_id = app.memory.fixes.get(id).id
    app.memory.fixes.forget(fix_id)
    if as_json:
        say_json({"forgotten": fix_id})
    else:
        say(f"Forgot fix {short(fix_id)}.")


def say_fix(shown: Fix, as_json: bool) -> None:
    from wellworn.model.fix_text import fix_text

    if as_json:
        say_json(shown)
        return
    say(f"Fix {short(shown.id)} ({shown.origin}, {shown.status})", bold=True)
    say(fix_text(shown))
    if shown.source_episodes:
        say(f"Episodes: {', '.join(map(short, shown.source_episodes))}", dim=True)
