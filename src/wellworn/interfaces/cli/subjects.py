"""`wellworn subject`"""

import click

from wellworn.errors import NotFoundError
from wellworn.interfaces.cli.app import App
from wellworn.interfaces.cli.editing import say_done
from wellworn.interfaces.cli.options import json_option, yes_option
from wellworn.interfaces.cli.terminal import answer, complain, confirm_erasing, say_json, tally


@click.group()
def subject() -> None:
    """List, export and forget end users.

    To work in one end user's memory, put --subject NAME before any other command.
    """


@subject.command("list")
@json_option
@click.pass_obj
def list_(app: App, as_json: bool) -> None:
    """List the subjects of whom anything is stored."""
    names = app.memory.subjects.list()
    if names or as_json:
        answer(as_json, names, "\n".join(names))
    else:
        complain("No subjects.")


@subject.command()
@click.argument("name")
@click.pass_obj
def export(app: App, name: str) -> None:
    """Print all that is stored of a subject, as JSON."""
    say_json(app.memory.subjects.export(_existing(app, name)))


@subject.command()
@click.argument("name")
@yes_option
@json_option
@click.pass_obj
def forget(app: App, name: str, yes: bool, as_json: bool) -> None:
    """Erase a subject's facts, episodes, tasks and offers for good."""
    confirm_erasing(f"all that is stored of {_existing(app, name)!r}", yes)
    counts = {kind.removesuffix("s"): n for kind, n in app.memory.subjects.forget(name).items()}
    answer(as_json, counts, f"Forgot {tally(counts)}.")


def _existing(app: App, name: str) -> str:
    """The name, or an error: a mistyped one must not pass for a finished export or erasure."""
    if name not in app.memory.subjects.list():
        raise NotFoundError(f"nothing is stored of a subject called {name!r}")
    return name


@click.command()
@click.argument("id")
@json_option
@click.pass_obj
def share(app: App, id: str, as_json: bool) -> None:
    """Give a subject's own procedure or fix to all.

    Name the subject with --subject. Placeholders replace the values that are known to be theirs.
    """
    from wellworn.api import lookup

    lesson = lookup.lesson(app.memory, id)
    say_done("Shared", lookup.group_of(app.memory, lesson).share(lesson.id), as_json)
