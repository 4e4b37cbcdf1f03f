"""Options that several commands take, so that one idea has one name."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

_COUNT = click.IntRange(min=1)
FILE = click.Path(dir_okay=False, path_type=Path)
OUTCOMES = click.Choice(["success", "failure", "unknown"])

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
yes_option = click.option("-y", "--yes", is_flag=True, help="Do not ask first.")
dry_run_option = click.option(
    "--dry-run", is_flag=True, help="Say what would change, and change nothing."
)
note_option = click.option("--note", default="", help="Why it changed, for the history.")
since_option = click.option(
    "--since", metavar="WHEN", help="On or after this day or time, like 2026-03-01."
)
until_option = click.option("--until", metavar="WHEN", help="Before this day or time.")


def limit_option(default: int | None, help: str = "The most to show.") -> Decorator:
    return click.option(
        "-n", "--limit", type=_COUNT, default=default, show_default=True, metavar="N", help=help
    )


def budget_option(default: str) -> Decorator:
    help = f"The most that the text may take. Default: {default}."
    return click.option("--budget", type=_COUNT, metavar="TOKENS", help=help)


def step_option(help: str, *, required: bool = False) -> Decorator:
    return click.option("-s", "--step", "steps", multiple=True, required=required, help=help)
