"""`wellworn brief`, `tidy`, `merge` and `relearn`"""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from wellworn.interfaces.cli.shared import App, complain, json_option, say, say_json
from wellworn.model.ids import short
from wellworn.text.plain import counted, one_line

if TYPE_CHECKING:
    from wellworn.model.report import Tidied


@click.command()
@click.option("--budget", type=click.IntRange(min=1), metavar="TOKENS", help="At most this long.")
@json_option
@click.pass_obj
def brief(app: App, budget: int | None, as_json: bool) -> None:
    """Show the project's routines and most frequent mistakes.

    This is what an agent is told before it starts work.
    """
    from wellworn.api import brief as briefing

    text = briefing.brief(app.session, budget=budget or briefing.BUDGET)
    if as_json:
        say_json({"text": text})
    elif text:
        say(text)
    else:
        complain("Nothing has recurred often enough for a brief, or it does not fit the budget.")


@click.command()
@click.option("--dry-run", is_flag=True, help="Say what would change, and change nothing.")
@click.option("--undo", is_flag=True, help="Take back the latest tidy or merge.")
@json_option
@click.pass_obj
def tidy(app: App, dry_run: bool, undo: bool, as_json: bool) -> None:
    """Merge duplicates and retire stale lessons.

    Two procedures are duplicates if their steps are the same. A lesson is stale if it has stopped
    working, or needs a script or file that has left the project. Nothing is erased.
    """
    from wellworn.api import upkeep

    if dry_run and undo:
        raise click.UsageError("--dry-run and --undo do not go together")
    changes = upkeep.undo_tidy(app.session) if undo else upkeep.tidy(app.session, dry_run=dry_run)
    if as_json:
        say_json(changes)
    elif not changes:
        say("Nothing to undo." if undo else "Nothing to tidy.")
    else:
        for change in changes:
            title = one_line(change.title, 100)
            say(f"{_verb(change, dry_run, undo)} {change.kind} {short(change.id)}  {title}")
            if change.reason:
                say(f"  {change.reason}", dim=True)
        if not undo:
            say("Run it without --dry-run to do this." if dry_run else "Undo: wellworn tidy --undo")


def _verb(change: Tidied, dry_run: bool, undo: bool) -> str:
    if undo:
        return "Restored"
    if change.merged_into:
        return "Would merge" if dry_run else "Merged"
    return "Would retire" if dry_run else "Retired"


@click.command()
@click.argument("keep")
@click.argument("other")
@json_option
@click.pass_obj
def merge(app: App, keep: str, other: str, as_json: bool) -> None:
    """Merge two procedures into one.

    KEEP keeps its steps and gains the warnings, sources and ratings of OTHER, which is retired.
    """
    from wellworn.api import upkeep

    kept = upkeep.merge(app.session, keep, other)
    if as_json:
        say_json(kept)
    else:
        say(f"Merged into {short(kept.id)}  {one_line(kept.goal)}")
        say("Undo: wellworn tidy --undo")


@click.command()
@json_option
@click.pass_obj
def relearn(app: App, as_json: bool) -> None:
    """Rebuild the lessons from the stored episodes.

    Ids, edits and ratings stay, and what was forgotten stays forgotten. Useful after an upgrade.
    """
    from wellworn.api import upkeep

    report = upkeep.relearn(app.session)
    if as_json:
        say_json(report)
        return
    say(f"Read     {counted(report.episodes, 'stored episode')} of {counted(report.steps, 'step')}")
    say(
        f"Changed  {counted(report.procedures, 'procedure')}, "
        f"{counted(report.cautions, 'caution')}, {counted(report.fixes, 'fix', 'fixes')}"
    )
