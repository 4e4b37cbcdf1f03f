"""`wellworn episode`"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from wellworn.interfaces.cli.private import OUTCOMES, confirm_erasing, day_and_time, yes_option
from wellworn.interfaces.cli.shared import App, json_option, say, say_json, say_table
from wellworn.model.ids import short
from wellworn.text.plain import one_line

if TYPE_CHECKING:
    from wellworn.model.episode import Episode, Outcome


def _filters(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option("--limit", type=click.IntRange(1), default=20, show_default=True),
        click.option("--until", metavar="WHEN", help="Before this day or time."),
        click.option("--since", metavar="WHEN", help="From this day or time, like 2026-03-01."),
        click.option("--outcome", type=OUTCOMES),
    ):
        command = option(command)
    return command


@click.group()
def episode() -> None:
    """Record what happened, and find what is like it."""


@episode.command()
@click.argument("situation")
@click.argument("outcome", default="")
@click.option("--succeeded/--failed", default=None, help="The verdict, if there is one.")
@click.option("--step", "steps", multiple=True, help="What was done; repeat for each step.")
@click.option("--at", metavar="WHEN", help="Default: now.")
@click.option("--id", default="", help="Your own name for it, such as a ticket's number.")
@json_option
@click.pass_obj
def record(app: App, /, situation: str, outcome: str, as_json: bool, **options: Any) -> None:
    """Keep a SITUATION and its OUTCOME, both in words."""
    recorded = app.memory.episodes.record(situation, outcome, **options)
    say_json(recorded) if as_json else say(f"Recorded {short(recorded.uuid)}.")


@episode.command("list")
@_filters
@json_option
@click.pass_obj
def list_(app: App, /, as_json: bool, **filters: Any) -> None:
    """List the latest episodes."""
    _show(app.memory.episodes.list(**filters), as_json, "No episodes.")


@episode.command()
@click.argument("text")
@_filters
@json_option
@click.pass_obj
def find(app: App, /, text: str, as_json: bool, **filters: Any) -> None:
    """Has something like this happened before?"""
    _show(app.memory.episodes.find(text, **filters), as_json, "Nothing like it has happened.")


@episode.command()
@click.argument("id")
@json_option
@click.pass_obj
def show(app: App, id: str, as_json: bool) -> None:
    """Show an episode with its steps."""
    found = app.memory.episodes.get(id)
    if as_json:
        say_json(found)
        return
    verdict = found.outcome + (f" ({found.basis})" if found.basis else "")
    say(found.goal, bold=True)
    say(
        " · ".join(filter(None, [short(found.uuid), day_and_time(found.at), verdict, found.source]))
    )
    for number, step in enumerate(found.steps, 1):
        what = step.command or ", ".join(f"{key}={value}" for key, value in step.input.items())
        failed = " (failed)" if step.ok is False else ""
        say(f"{number:>3}. {one_line(f'{step.action} {what}', 160)}{failed}")
    if found.result:
        say(f"Result: {found.result}")


@episode.command("outcome")
@click.argument("id")
@click.argument("outcome", type=OUTCOMES)
@click.option("--result", help="What happened, in words.")
@json_option
@click.pass_obj
def set_outcome(app: App, id: str, outcome: Outcome, result: str | None, as_json: bool) -> None:
    """Say how an episode really ended. What was learned from it follows."""
    changed = app.memory.episodes.set_outcome(id, outcome, result=result)
    say_json(changed) if as_json else say(f"The outcome of {short(changed.uuid)} is now {outcome}.")


@episode.command()
@click.argument("id")
@yes_option
@click.pass_obj
def forget(app: App, id: str, yes: bool) -> None:
    """Erase an episode for good, with what was learned from it alone."""
    found = app.memory.episodes.get(id)
    confirm_erasing(f"the episode {one_line(found.goal, 60)!r}", yes)
    app.memory.episodes.forget(found.uuid)
    say("Forgotten.")


def _show(found: list[Episode], as_json: bool, if_none: str) -> None:
    if as_json:
        say_json(found)
    elif found:
        rows = [(short(e.uuid), day_and_time(e.at), e.outcome, " → ".join(_gist(e))) for e in found]
        say_table(["id", "when", "outcome", "situation"], rows)
    else:
        say(if_none)


def _gist(found: Episode) -> list[str]:
    return [one_line(text, 120) for text in (found.goal, found.result) if text]
