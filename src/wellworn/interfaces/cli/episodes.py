"""`wellworn episode`"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from wellworn.interfaces.cli.app import App
from wellworn.interfaces.cli.options import (
    OUTCOMES,
    json_option,
    limit_option,
    since_option,
    step_option,
    until_option,
)
from wellworn.interfaces.cli.terminal import (
    answer,
    answer_list,
    complain,
    day_and_time,
    say,
    say_json,
)
from wellworn.model.ids import short_id
from wellworn.text.plain import one_line

if TYPE_CHECKING:
    from wellworn.model.episode import Episode, Outcome


def _filters(command: Callable[..., None]) -> Callable[..., None]:
    outcome_option = click.option("--outcome", type=OUTCOMES, help="Only those that ended so.")
    for option in (limit_option(20), until_option, since_option, outcome_option):
        command = option(command)
    return command


@click.group()
def episode() -> None:
    """Record what happened, and find what is like it.

    `wellworn forget ID` erases an episode.
    """


@episode.command()
@click.argument("situation")
@click.argument("result", default="")
@click.option("--outcome", type=OUTCOMES, default="unknown", help="The verdict, if there is one.")
@step_option("What was done; repeat for each step.")
@click.option("--at", metavar="WHEN", help="Default: now.")
@click.option("--id", default="", help="Your own name for it, such as a ticket's number.")
@json_option
@click.pass_obj
def record(
    app: App, /, situation: str, result: str, outcome: Outcome, as_json: bool, **options: Any
) -> None:
    """Keep a SITUATION and its RESULT, both in words."""
    succeeded = None if outcome == "unknown" else outcome == "success"
    recorded = app.memory.episodes.record(situation, result, succeeded=succeeded, **options)
    answer(as_json, recorded, f"Recorded {short_id(recorded.uuid)}.")


@episode.command("list")
@_filters
@json_option
@click.pass_obj
def list_(app: App, /, as_json: bool, **filters: Any) -> None:
    """List the latest episodes."""
    found = app.memory.episodes.list(**filters)
    _show(found, as_json, "No episodes.")
    if len(found) == filters["limit"] and not as_json:
        complain("There may be more: raise --limit.")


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
        " · ".join(
            filter(None, [short_id(found.uuid), day_and_time(found.at), verdict, found.source])
        )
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
    answer(as_json, changed, f"The outcome of {short_id(changed.uuid)} is now {outcome}.")


def _show(found: list[Episode], as_json: bool, if_none: str) -> None:
    answer_list(as_json, found, ["id", "when", "outcome", "situation"], _row, if_none)


def _row(found: Episode) -> list[object]:
    gist = " → ".join(one_line(text, 120) for text in (found.goal, found.result) if text)
    return [short_id(found.uuid), day_and_time(found.at), found.outcome, gist]
