"""`wellworn release`"""

import sys

import click

from wellworn.errors import InputError
from wellworn.interfaces.cli.app import App
from wellworn.interfaces.cli.browsing import say_lesson
from wellworn.interfaces.cli.editing import say_done
from wellworn.interfaces.cli.terminal import is_an_agents_shell, say


@click.command()
@click.argument("id")
@click.pass_obj
def release(app: App, id: str) -> None:
    """Let a held procedure or fix be offered.

    A lesson is held when a step of it could do harm. This shows it and asks, so it needs a person
    at a terminal. The release covers exactly the commands shown.
    """
    from wellworn.api import lookup

    if not (sys.stdin.isatty() and sys.stdout.isatty()) or is_an_agents_shell():
        raise InputError(
            "only a person can release a held lesson, and this is an agent's shell or no terminal"
        )
    lesson = lookup.lesson(app.any_memory, id)
    if lesson.status == "held":  # of any other, releasing says what is wrong
        say_lesson(lesson)
        say()
        click.confirm("Offer exactly this to agents from now on?", abort=True)
    group = lookup.group_of(app.any_memory, lesson)
    say_done("Released", group.release(lesson.id, if_version=lesson.version), as_json=False)
