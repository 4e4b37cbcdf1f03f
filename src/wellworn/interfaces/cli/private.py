"""What the commands for facts, episodes, tasks and subjects share."""

import sys
from datetime import datetime

import click

from wellworn.errors import InputError

OUTCOMES = click.Choice(["success", "failure", "unknown"])
yes_option = click.option("--yes", "-y", is_flag=True, help="Do not ask first.")


def confirm_erasing(what: str, yes: bool) -> None:
    if yes:
        return
    if not sys.stdin.isatty():
        raise InputError(f"this erases {what} for good; add --yes to go ahead")
    click.confirm(f"Erase {what} for good?", abort=True, err=True)


def day_and_time(moment: datetime | None) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M}" if moment else ""
