"""`wellworn learn`"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from wellworn.interfaces.cli.app import App
from wellworn.interfaces.cli.options import json_option
from wellworn.interfaces.cli.terminal import complain, progress_bar, say, say_json, tally
from wellworn.text.plain import counted

if TYPE_CHECKING:
    from wellworn.model.report import LearnReport, Skipped

_SKIPPED_SHOWN = 20


@click.command()
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@json_option
@click.pass_obj
def learn(app: App, paths: tuple[str, ...], as_json: bool) -> None:
    """Learn from transcripts and episode files.

    A PATH is a file (gzip too) or a folder, and its format is told from its content. With no
    PATH, learn from this project's conversations with your coding agents.

    A bad line or file is named and the rest is kept. The exit status is 1 if a file was bad and
    nothing at all could be read.
    """
    with progress_bar("Learning") as on_progress:
        report = app.any_memory.learn(paths or None, on_progress=on_progress)
    if as_json:
        say_json(report)
    elif paths or report.files or report.skipped:
        say_report(report)
    else:
        complain(f"Found no conversations of the project {app.any_memory.project}.")
        complain("Run this in the project's folder, or name the files: wellworn learn PATH...")
    if report.skipped and not report.episodes + report.already_known and not report.files:
        raise click.exceptions.Exit(1)


def say_report(report: LearnReport) -> None:
    formats = ", ".join(f"{name}: {count}" for name, count in sorted(report.files.items()))
    files = counted(sum(report.files.values()), "file") + (f" ({formats})" if formats else "")
    new = f"{counted(report.episodes, 'new or changed episode')} of {counted(report.steps, 'step')}"
    known = f"; {report.already_known:,} read before" if report.already_known else ""
    say(f"Read     {files}: {new if report.episodes else 'nothing new'}{known}")
    if report.episodes:
        say(f"Learned  {lessons_in(report)}")
    for line in skipped_lines(report.skipped):
        say(line)


def skipped_lines(skipped: list[Skipped]) -> Iterator[str]:
    for number, each in enumerate(sorted(skipped, key=lambda s: not s.damaged)[:_SKIPPED_SHOWN]):
        yield f"{'' if number else 'Skipped':<9}{each}"
    if len(skipped) > _SKIPPED_SHOWN:
        yield f"{'':<9}and {len(skipped) - _SKIPPED_SHOWN:,} more; --json lists them"


def lessons_in(report: LearnReport) -> str:
    return tally({"procedure": report.procedures, "caution": report.cautions, "fix": report.fixes})
