"""`wellworn refine`"""

import click

from wellworn.interfaces.cli.app import App
from wellworn.interfaces.cli.options import json_option, note_option
from wellworn.interfaces.cli.terminal import answer, read_input


@click.command()
@click.argument("name")
@click.argument("instructions", required=False)
@click.option("--goal", help="What the instructions are for. Default: the name, in words.")
@note_option
@click.option("--pin/--unpin", "pinned", default=None, help="Offer them with every recall.")
@json_option
@click.pass_obj
def refine(
    app: App,
    name: str,
    instructions: str | None,
    goal: str | None,
    note: str,
    pinned: bool | None,
    as_json: bool,
) -> None:
    """Give named instructions a new version, or print them.

    With no INSTRUCTIONS, print the current text. With "-", read them from standard input.
    """
    if instructions is None:
        if goal or note or pinned is not None:
            raise click.UsageError("--goal, --note and --pin go with new instructions")
        text = app.memory.instructions(name)
        answer(as_json, app.memory.procedures.get(name), text)
        return
    text = read_input().strip() if instructions == "-" else instructions
    refined = app.memory.refine_procedure(name, text, goal=goal, note=note, pinned=pinned)
    answer(as_json, refined, f"{refined.name} is at version {refined.version}.")
