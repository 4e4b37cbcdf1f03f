"""`wellworn fact`"""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from wellworn.errors import NotFoundError
from wellworn.interfaces.cli.app import App
from wellworn.interfaces.cli.options import json_option, limit_option, yes_option
from wellworn.interfaces.cli.terminal import (
    answer,
    answer_list,
    confirm_erasing,
    day_and_time,
    say_erased,
)
from wellworn.model.fact import value_text
from wellworn.model.selection import Erased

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
    answer(as_json, stated, stated.text)


@fact.command()
@click.argument("key")
@json_option
@click.pass_obj
def get(app: App, key: str, as_json: bool) -> None:
    """Print the current value of KEY."""
    current = _history(app, key)[-1]
    answer(as_json, current, value_text(current.value))


@fact.command()
@click.argument("key")
@json_option
@click.pass_obj
def history(app: App, key: str, as_json: bool) -> None:
    """List every value that KEY has had."""
    values = _history(app, key)
    answer_list(
        as_json,
        values,
        ["since", "until", "value"],
        lambda f: [day_and_time(f.since), day_and_time(f.until) or "now", value_text(f.value)],
        "There are none.",
    )


@fact.command("list")
@json_option
@click.pass_obj
def list_(app: App, as_json: bool) -> None:
    """List the current values."""
    _show(app.memory.facts.list(), as_json, "No facts yet. State one with `wellworn fact set`.")


@fact.command()
@click.argument("text")
@limit_option(5)
@json_option
@click.pass_obj
def find(app: App, text: str, limit: int, as_json: bool) -> None:
    """Find the facts that bear on a question."""
    _show(app.memory.facts.find(text, limit=limit), as_json, "No fact fits.")


@fact.command()
@click.argument("key")
@click.option("--undo", is_flag=True, help="Give it only where it fits.")
@json_option
@click.pass_obj
def pin(app: App, key: str, undo: bool, as_json: bool) -> None:
    """Give a fact with every recall."""
    changed = app.memory.facts.pin(key, not undo)
    answer(as_json, changed, f"{'Unpinned' if undo else 'Pinned'} {changed.text}")


@fact.command()
@click.argument("key")
@click.option("--undo", is_flag=True, help="Keep it from subjects again.")
@json_option
@click.pass_obj
def share(app: App, key: str, undo: bool, as_json: bool) -> None:
    """Let every subject see a fact of the project's."""
    changed = app.memory.facts.share(key, not undo)
    answer(as_json, changed, f"{'No' if undo else 'Every'} subject now sees {changed.text}")


@fact.command()
@click.argument("key")
@yes_option
@json_option
@click.pass_obj
def forget(app: App, key: str, yes: bool, as_json: bool) -> None:
    """Erase a fact and its history for good."""
    current = _history(app, key)[-1]
    confirm_erasing(f"the fact {current.key!r}", yes, one_item=True)
    app.memory.facts.forget(key)
    say_erased([Erased("fact", current.id, current.key)], as_json)


def _history(app: App, key: str) -> list[Fact]:
    if values := app.memory.facts.history(key):
        return values
    raise NotFoundError(f"no fact has the key {key!r}; `wellworn fact find` searches by meaning")


def _show(found: list[Fact], as_json: bool, if_none: str) -> None:
    answer_list(
        as_json,
        found,
        ["since", "key", "value"],
        lambda f: [day_and_time(f.since), f.key, value_text(f.value)],
        if_none,
    )
