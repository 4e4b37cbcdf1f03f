"""`wellworn refine`"""

import sys

import click

from wellworn.errors import InputError
from wellworn.interfaces.cli.shared import App, json_option, say, say_json


@click.command()
@click.argument("name")
@click.argument("instructions", required=False)
@click.option("--goal", help="What the instructions are for. Default: the name, in words.")
@click.option("--note", default="", help="Why they changed, for the history.")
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
            raise InputError("--goal, --note and --pin go with new instructions")
        text = app.memory.instructions(name)
        say_json(app.memory.procedures.get(name)) if as_json else say(text)
        return
    text = sys.stdin.read().strip() if instructions == "-" else instructions
    refined = app.memory.refine_procedure(name, text, goal=goal, note=note, pinned=pinned)
    say_json(refined) if as_json else say(f"{refined.name} is at version {refined.version}.")
