"""`wellworn subject`"""

import click

from wellworn.errors import NotFoundError
from wellworn.interfaces.cli.private import confirm_erasing, yes_option
from wellworn.interfaces.cli.shared import App, json_option, say, say_json
from wellworn.text.plain import counted


@click.group()
def subject() -> None:
    """List, export and erase end users.

    To work in one end user's memory, put --subject NAME before any other command.
    """


@subject.command("list")
@json_option
@click.pass_obj
def list_(app: App, as_json: bool) -> None:
    """List the subjects of whom anything is stored."""
    names = app.memory.subjects.list()
    say_json(names) if as_json else say("\n".join(names) or "No subjects.")


@subject.command()
@click.argument("name")
@click.pass_obj
def export(app: App, name: str) -> None:
    """Print all that is stored of a subject, as JSON."""
    say_json(app.memory.subjects.export(_known(app, name)))


@subject.command()
@click.argument("name")
@yes_option
@json_option
@click.pass_obj
def erase(app: App, name: str, yes: bool, as_json: bool) -> None:
    """Erase a subject's facts, episodes, tasks and offers for good."""
    confirm_erasing(f"all that is stored of {_known(app, name)!r}", yes)
    counts = app.memory.subjects.erase(name)
    told = ", ".join(counted(count, kind.removesuffix("s")) for kind, count in counts.items())
    say_json(counts) if as_json else say(f"Erased {told}.")


def _known(app: App, name: str) -> str:
    """A mistyped name must not pass for a finished export or erasure."""
    if name not in app.memory.subjects.list():
        raise NotFoundError(f"nothing is stored of a subject called {name!r}")
    return name
