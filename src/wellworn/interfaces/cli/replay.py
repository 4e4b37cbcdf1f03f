"""`wellworn replay`"""

from __future__ import annotations

import os
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from wellworn.errors import InputError
from wellworn.interfaces.cli.app import App
from wellworn.interfaces.cli.learn import skipped_lines
from wellworn.interfaces.cli.options import FILE, json_option, limit_option
from wellworn.interfaces.cli.terminal import complain, progress_bar, say, say_json

if TYPE_CHECKING:
    from wellworn.replay.report import Mistake, ReplayReport

PAGE = Path("wellworn-replay.html")


@click.command()
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@click.option("--html", "page", type=FILE, help="Also write the report as one page, to this file.")
@limit_option(5, "The most mistakes to list on the terminal.")
@json_option
@click.pass_obj
def replay(app: App, paths: tuple[str, ...], page: Path | None, limit: int, as_json: bool) -> None:
    """See what it would have done in your past conversations.

    Goes through them in time order with an empty memory, and counts the mistakes that were
    repeated, the remedies that wellworn would have had, and its wrong advice. It stores nothing.

    A PATH is a file or a folder, as for `learn`. With none, this project's conversations with
    your coding agents. The exit status is 1 if the PATHs hold no conversation.
    """
    if page and not os.access(page.absolute().parent, os.W_OK):  # before minutes of work
        raise InputError(f"{page}: cannot be written: its folder is missing or read-only")
    report = run_replay(paths or None, app.project)
    if as_json:
        say_json(report)
    elif report.conversations:
        say_replay(report, limit)
    if not as_json:
        shown = [each for each in report.skipped if each.damaged or not report.conversations]
        for line in skipped_lines(shown):
            complain(line)
    if not report.conversations:
        complain(f"Found no conversations {'to replay there' if paths else 'of this project'}.")
        if paths or report.skipped:
            raise click.exceptions.Exit(1)
        complain("Run this in the project's folder, or name the files: wellworn replay PATH...")
    elif page:
        _write(report, page)
    elif not as_json:
        offer_page(report)


def run_replay(paths: Sequence[str] | None, project: str | None) -> ReplayReport:
    from wellworn.replay import replaying

    with _signals_as_ctrl_c(), replaying(project) as run:
        with progress_bar("Reading  ") as on_progress:
            run.read(paths, on_progress)
        with progress_bar("Replaying") as on_progress:
            return run.run(on_progress)


def say_replay(report: ReplayReport, limit: int) -> None:
    from wellworn.interfaces import replay_wording as words

    repeats = report.repeats
    say(f"Replayed {words.scope(report)}. Nothing was stored.\n")
    say(words.headline(report), bold=True)
    if report.conversations == 1:
        return
    if repeats.count:
        say(f"That cost {words.cost(repeats)}. wellworn would have had")
        for _, count, meaning in words.outcomes(repeats):
            say(f"{count:>7,} {count / repeats.count:>4.0%}  {meaning}")
    if repeats.foreseen:
        say(f"For {repeats.foreseen:,}, the remedy would have come before the command ran.")
    if report.mistakes:
        say("\nThe worst repeats", bold=True)
    for number, mistake in enumerate(report.mistakes[:limit], 1):
        _say_mistake(number, mistake, words.record(mistake))
    say("\nWhat it would have cost", bold=True)
    for figure, meaning in words.price(report):
        _say_item(f"{figure} {meaning}")
    say("\nWhat this cannot know", bold=True)
    for text in report.limits:
        _say_item(text)


def offer_page(report: ReplayReport) -> None:
    """Offer to save the report as a page now, since a second replay would take as long again."""
    can_ask = sys.stdin.isatty() and sys.stdout.isatty() and not os.path.lexists(PAGE)
    if report.repeats.count and can_ask and click.confirm(f"\nSave this as a page, in {PAGE}?"):
        _write(report, PAGE)


def _say_mistake(number: int, mistake: Mistake, record: str) -> None:
    say(f"\n{number:>2}. {mistake.error}")
    say(f"    {record}", dim=True)
    say(f"    Failed: {mistake.failed}")
    for label, line in zip(("Worked:", "then"), mistake.worked, strict=False):
        say(f"    {label:>7} {line}")
    for line in mistake.fix.splitlines():
        say(f"    | {line}")


def _say_item(text: str) -> None:
    say(click.wrap_text(text, 96, initial_indent="  - ", subsequent_indent="    "))


def _write(report: ReplayReport, page: Path) -> None:
    from wellworn.formats.files import write_whole
    from wellworn.interfaces.web.dashboard.replay import replay_page

    write_whole(page, replay_page(report))
    complain(f"Wrote {page}. It quotes your commands, so read it before you pass it on.")


@contextmanager
def _signals_as_ctrl_c() -> Iterator[None]:
    """Treat SIGTERM and SIGHUP as Ctrl-C, so that the temporary store is deleted."""
    is_main = threading.current_thread() is threading.main_thread()
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    heard = [n for n in numbers if is_main and signal.getsignal(n) == signal.SIG_DFL]
    for number in heard:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number in heard:
            signal.signal(number, signal.SIG_DFL)
