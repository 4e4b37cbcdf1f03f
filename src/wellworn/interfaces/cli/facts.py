"""`wellworn fact`"""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from wellworn.errors import NotFoundError
from wellworn.interfaces.cli.private import confirm_erasing, day_and_time, yes_option
from wellworn.interfaces.cli.shared import App, json_option, say, say_json, say_table

if TYPE_CHECKING:
    from wellworn.model.fact import Fact


@click.group()
def fact() -> None:
    """State what is true, and look it up."""


@fact.command("set")
@click.argument("key")
@click.argument("value")
@click.option("--source", default="", help="Where it comes from.")
@json_option
@click.pass_obj
def set_(app: App, key: str, value: str, source: str, as_json: bool) -> None:
    """Give KEY a value. The one before it stays in the history."""
    stated = app.memory.facts.set(key, value, source=source)
    say_json(stated) if as_json else say(stated.text)


@fact.command()
@click.argument("key")
@json_option
@click.pass_obj
def get(app: App, key: str, as_json: bool) -> None:
    """Print the current value of KEY."""
    from wellworn.model.fact import written

    current = _history(app, key)[-1]
    say_json(current) if as_json else say(written(current.value))


@fact.command()
@click.argument("key")
@json_option
@click.pass_obj
def history(app: App, key: str, as_json: bool) -> None:
    """List every value that KEY has had."""
    from wellworn.model.fact import written

    values = _history(app, key)
    if as_json:
        return say_json(values)
    rows = [
        (day_and_time(each.since), day_and_time(each.until) or "now", written(each.value))
        for each in values
    ]
    return say_table(["from", "until", "value"], rows)


@fact.command("list")
@json_option
@click.pass_obj
def list_(app: App, as_json: bool) -> None:
    """List the current values."""
    _show(app.memory.facts.list(), as_json, "No facts yet. State one with `wellworn fact set`.")


@fact.command()
@click.argument("text")
@click.option("--limit", type=click.IntRange(1), default=5, show_default=True)
@json_option
@click.pass_obj
def find(app: App, text: str, limit: int, as_json: bool) -> None:
    """Find the facts that bear on a question."""
    _show(app.memory.facts.find(text, limit=limit), as_json, "No fact fits.")


@fact.command()
@click.argument("key")
@yes_option
@click.pass_obj
def forget(app: App, key: str, yes: bool) -> None:
    """Erase a fact and its history for good."""
    confirm_erasing(f"the fact {_history(app, key)[-1].key!r}", yes)
    app.memory.facts.forget(key)
    say("Forgotten.")


def _history(app: App, key: str) -> list[Fact]:
    if values := app.memory.facts.history(key):
        return values
    raise NotFoundError(f"no fact has the key {key!r}; `wellworn fact find` searches by meaning")


def _show(found: list[Fact], as_json: bool, if_none: str) -> None:
    from wellworn.model.fact import written

    if as_json:
        say_json(found)
    elif found:
        rows = [(day_and_time(f.since), f.key, written(f.value)) for f in found]
        say_table(["since", "key", "value"], rows)
    else:
        say(if_none)
