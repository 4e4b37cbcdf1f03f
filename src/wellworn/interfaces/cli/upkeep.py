"""`wellworn brief`, `tidy`, `merge`, `relearn` and `reindex`"""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from wellworn.interfaces.cli.app import App
from wellworn.interfaces.cli.learn import lessons_in
from wellworn.interfaces.cli.options import budget_option, dry_run_option, json_option
from wellworn.interfaces.cli.terminal import answer, complain, say, say_json
from wellworn.model.ids import short_id
from wellworn.text.plain import counted, one_line

if TYPE_CHECKING:
    from wellworn.model.report import Tidied


@click.command()
@budget_option("450")
@json_option
@click.pass_obj
def brief(app: App, budget: int | None, as_json: bool) -> None:
    """Show the project's routines and most frequent mistakes.

    This is what an agent is told before it starts work.
    """
    text = app.memory.brief() if budget is None else app.memory.brief(budget=budget)
    if text or as_json:
        answer(as_json, {"text": text}, text)
    else:
        complain("Nothing has recurred often enough for a brief, or it does not fit the budget.")


@click.command()
@dry_run_option
@click.option("--undo", is_flag=True, help="Take back the latest tidy or merge.")
@json_option
@click.pass_obj
def tidy(app: App, dry_run: bool, undo: bool, as_json: bool) -> None:
    """Merge duplicates and retire stale lessons.

    Two procedures are duplicates if their steps are the same. A lesson is stale if it has stopped
    working, or needs a script or file that has left the project. Nothing is erased.
    """
    if dry_run and undo:
        raise click.UsageError("give --dry-run or --undo, not both")
    changes = app.memory.undo_tidy() if undo else app.memory.tidy(dry_run=dry_run)
    if as_json:
        say_json(changes)
    elif not changes:
        complain("Nothing to undo." if undo else "Nothing to tidy.")
    else:
        for change in changes:
            title = one_line(change.title, 100)
            say(f"{_verb(change, dry_run, undo)} {change.kind} {short_id(change.id)}  {title}")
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
    kept = app.memory.procedures.merge(keep, other)
    merged = f"Merged into {short_id(kept.id)}  {one_line(kept.goal)}"
    answer(as_json, kept, f"{merged}\nUndo: wellworn tidy --undo")


@click.command()
@json_option
@click.pass_obj
def relearn(app: App, as_json: bool) -> None:
    """Rebuild the lessons from the stored episodes.

    Ids, edits and ratings stay, and what was forgotten stays forgotten. Useful after an upgrade.
    """
    report = app.memory.relearn()
    read = f"{counted(report.episodes, 'stored episode')} of {counted(report.steps, 'step')}"
    answer(as_json, report, f"Read     {read}\nChanged  {lessons_in(report)}")


@click.command()
@json_option
@click.pass_obj
def reindex(app: App, as_json: bool) -> None:
    """Fetch the embedding model and embed what lacks a vector.

    Run it after changing the embedder: it also drops this project's vectors of other models.
    """
    from wellworn.api import admin

    if model := admin.reindex(app.memory):
        in_words = f"Everything is embedded with {model}."
    else:
        in_words = 'The embedder is "none": search goes by words alone.'
    answer(as_json, {"embedder": model or None}, in_words)
