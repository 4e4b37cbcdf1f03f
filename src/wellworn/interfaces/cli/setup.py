"""`wellworn setup`"""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterable
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING

import click

from wellworn.api import admin
from wellworn.errors import EmbeddingError, FormatError, InputError, WellwornError
from wellworn.interfaces import clients
from wellworn.interfaces.cli.app import App
from wellworn.interfaces.cli.learn import say_report
from wellworn.interfaces.cli.options import json_option, yes_option
from wellworn.interfaces.cli.replay import offer_page, run_replay, say_replay
from wellworn.interfaces.cli.terminal import complain, progress_bar, say, say_json
from wellworn.interfaces.hooks.options import Options
from wellworn.interfaces.setup.others import MCP_ONLY
from wellworn.project import find_project
from wellworn.redaction import Redactor
from wellworn.settings import load_settings, user_file
from wellworn.team.client import server_in_use
from wellworn.text.plain import counted

if TYPE_CHECKING:
    from wellworn.interfaces.clients.client import Client
    from wellworn.interfaces.setup.changes import FileChange

_HOLDS_A_SECRET = r"(?i)://[^/@]*:[^/]*@|^https?://[^/]*@|[?&](?:password|token)="
_TEMPORARY_INSTALL = r"/archive-v\d+/|/pipx/\.cache/|/[.]?[Cc]aches?/pipx/"  # by uvx and pipx run


@click.command()
@click.argument(
    "names", nargs=-1, metavar="[CLIENT]...", type=click.Choice([*clients.NAMES, *MCP_ONLY])
)
@click.option(
    "--scope", type=click.Choice(["user", "project"]), default="user", show_default=True,
    help="For all your projects, or for this one.",
)  # fmt: skip
@click.option("--remove", is_flag=True, help="Take back what setup added. The memory stays.")
@click.option("--dry-run", is_flag=True, help="Show each line that would change, and stop.")
@yes_option
@click.option(
    "--learn/--no-learn", default=None,
    help="Learn from this project's earlier conversations.  [default: ask]",
)  # fmt: skip
@json_option
@click.pass_obj
def setup(
    app: App,
    names: tuple[str, ...],
    scope: str,
    remove: bool,
    dry_run: bool,
    yes: bool,
    learn: bool | None,
    as_json: bool,
) -> None:
    """Connect your coding agents: hooks and the MCP server.

    With no CLIENT, all that are installed. For claude-code, codex, gemini-cli, copilot-cli and
    opencode it changes their settings, after showing how. For cursor, vscode and claude-desktop it
    prints the entry to paste. Running it again changes nothing.

    To use another store or project, name it first: wellworn --store PATH setup
    """
    if app.subject:
        raise click.UsageError("a coding agent works for no subject; leave --subject out")
    root = find_project().root if scope == "project" else None
    to_paste: list[dict[str, str]] = []
    with redirect_stdout(sys.stderr if as_json else sys.stdout):
        if remove:
            changes = _disconnect(names, root, dry_run, yes)
        else:
            changes, to_paste = _connect(app, names, root, dry_run, yes, learn)
    if as_json:
        targets = (change.target for change in changes if change.is_needed)
        files = [{"client": each.client.name, "path": str(each.path)} for each in targets]
        say_json({"files": files, "to_paste": to_paste})


def _disconnect(
    names: tuple[str, ...], root: Path | None, dry_run: bool, yes: bool
) -> list[FileChange]:
    changes = _plan(_clients(names or clients.NAMES), root, None)
    if changes and not _change_files(changes, dry_run, yes):
        scope, other = ("project", "user") if root else ("user", "project")
        say(f"Setup added nothing for the {scope}. Did you mean `--scope {other}`?")
    for client in (MCP_ONLY[name] for name in names if name in MCP_ONLY):
        say(f"{client.title}: delete the entry that you pasted into {client.file()}")
    return changes


def _connect(
    app: App,
    names: tuple[str, ...],
    root: Path | None,
    dry_run: bool,
    yes: bool,
    learn: bool | None,
) -> tuple[list[FileChange], list[dict[str, str]]]:
    """Returns the changes, and the entries that are left for the user to paste."""
    from wellworn.interfaces.setup.changes import installed_clients

    options, chosen = _options(app, root), _clients(names) if names else installed_clients()
    others = [n for n, other in MCP_ONLY.items() if (n in names if names else other.is_installed())]
    if not chosen and not others:
        raise WellwornError(
            "found no coding client here. If one is installed, name it: wellworn setup CLIENT\n"
            f"CLIENT is one of {', '.join([*clients.NAMES, *MCP_ONLY])}."
        )
    changes = _plan(chosen, root, options)
    if not (dry_run or yes) and any(change.is_needed for change in changes):
        _offer_to_replay(options.project or None)
    if not dry_run:
        _open_memory(app, options)
    if chosen and not _change_files(changes, dry_run, yes):
        say("Already set up: nothing to change.")
    to_paste = [_say_entry(name, options) for name in others]
    if not dry_run:
        _fetch_model(app)
        if chosen:
            _offer_to_learn(app, learn, ask=not yes and _can_ask())
            _say_what_is_left(chosen, root)
    return changes, to_paste


def _can_ask() -> bool:
    return sys.stdin.isatty()


def _clients(names: Iterable[str]) -> list[Client]:
    return [clients.load(name) for name in dict.fromkeys(names) if name in clients.NAMES]


def _options(app: App, root: Path | None) -> Options:
    """The store and project to write down, since a client may start without this shell's."""
    from wellworn.interfaces.setup.changes import options_in_use

    store = app.store or os.environ.get("WELLWORN_STORE", "")
    if re.search(_HOLDS_A_SECRET, store):
        if app.store:
            raise InputError(
                "the store's address holds a secret, which would be written to the clients' files "
                f'and show in lists of processes. Put store = "ADDRESS" in {user_file()}, which '
                "hooks and the MCP server both read, and run setup without --store"
            )
        say("WELLWORN_STORE holds a secret and is not written down: start clients with it set,")
        say(f'Codex with --no-daemon. Or put store = "ADDRESS" in {user_file()}.')
        store = ""
    if store and "://" not in store:
        store = Path(store).expanduser().absolute().as_posix()
    # A variable that is set for one folder must not name the project of all the user's others.
    project = app.project or (os.environ.get("WELLWORN_PROJECT", "") if root else "")
    earlier = options_in_use(root)
    return Options(store or earlier.store, project or earlier.project)


def _open_memory(app: App, options: Options) -> None:
    """Open the store and say where it is, before any client is pointed at it."""
    from wellworn.interfaces.hooks.programs import command_line
    from wellworn.interfaces.setup.checks import with_tilde
    from wellworn.team.client.link import Link

    app.use(options)
    if address := server_in_use(app.store):
        name = Link.of(address, app.project, Path()).token(any_project=True).name
        say(f"The memory is kept by the server {address}, which knows you as {name}.")
    else:
        say(f"The memory is kept in {with_tilde(admin.store_label(app.memory))}.")
    if any(options):
        start = command_line(["wellworn", *options.arguments()])
        say(f"Other commands reach it as: {start} COMMAND")
    if re.search(_TEMPORARY_INSTALL, Path(sys.executable).as_posix()):
        say("This wellworn runs from a cache, and hooks stop when that is cleared: install it.")
    say()


def _plan(chosen: list[Client], root: Path | None, options: Options | None) -> list[FileChange]:
    from wellworn.interfaces.setup.changes import plan_change, targets

    try:
        return [
            plan_change(target, options) for client in chosen for target in targets(client, root)
        ]
    except FormatError as error:
        raise FormatError(f"{error}. No file was changed.") from error


def _change_files(changes: list[FileChange], dry_run: bool, yes: bool) -> bool:
    """Show the changes, ask, and apply them. False if there was nothing to change."""
    from wellworn.interfaces.setup.backups import backup_folder
    from wellworn.interfaces.setup.changes import apply
    from wellworn.interfaces.setup.checks import with_tilde

    for change in changes:
        _show(change, in_full=dry_run)
    if not (needed := [change for change in changes if change.is_needed]):
        return False
    files = counted(len(needed), "file")
    if dry_run:
        say(f"Would change {files}.")
        return True
    if not yes:
        if not _can_ask():
            raise InputError(f"this would change {files}; add --yes, or --dry-run for each line")
        click.confirm(f"Change {files}? (--dry-run shows each line)", default=True, abort=True)
    for change in needed:
        apply(change)
    kept = any(change.before is not None for change in needed)
    say(f"Changed {files}." + f" Backups are in {with_tilde(backup_folder())}." * kept)
    return True


def _show(change: FileChange, *, in_full: bool) -> None:
    from wellworn.interfaces.setup.checks import with_tilde

    if not (change.is_needed or change.by_hand):
        return
    state = " (new)" if change.before is None else " (deleted)" if change.after is None else ""
    say(f"{change.target.client.title}: {with_tilde(change.target.path)}{state}", bold=True)
    for line in change.diff() if in_full else change.summary():
        say(f"  {Redactor().text(line)}")
    if change.by_hand:
        say("  Its entries for wellworn that were written by hand stay as they are.")
    say()


def _say_entry(name: str, options: Options) -> dict[str, str]:
    from wellworn.interfaces.setup.checks import with_tilde
    from wellworn.interfaces.setup.entries import server_command

    other = MCP_ONLY[name]
    entry = other.to_paste(server_command(options))
    say(f"\n{other.title}: paste this into {with_tilde(other.file())}", bold=True)
    say(entry)
    return {"client": name, "path": str(other.file()), "text": entry}


def _fetch_model(app: App) -> None:
    """Download the embedding model now, since hooks never download."""
    if server_in_use(app.store):
        return
    try:
        admin.reindex(app.memory)
    except EmbeddingError:  # its notice has named the cause
        complain("Hooks work without the model. `wellworn reindex` fetches it later.")


def _earlier_transcripts(project: str | None) -> list[Path]:
    """The project's transcripts; none if it is paused or excluded."""
    from wellworn.formats.discovery import project_transcripts

    settings = load_settings((checkout := find_project()).root)
    is_watched = settings.watches(checkout, project or settings.project)
    return project_transcripts(checkout) if is_watched else []


def _offer_to_replay(project: str | None) -> None:
    """Offer a replay before anything is changed, so that its result can inform the choice."""
    if not _can_ask() or (count := len(_earlier_transcripts(project))) < 2:
        return
    say(f"This project has {count:,} earlier conversations.")
    if click.confirm("First see what wellworn would have done in them? It stores nothing", True):
        say_replay(report := run_replay(None, project), limit=3)
        offer_page(report)
    say()


def _offer_to_learn(app: App, wanted: bool | None, *, ask: bool) -> None:
    if wanted is False or not (transcripts := _earlier_transcripts(app.any_memory.project)):
        return
    earlier = f"{counted(len(transcripts), 'earlier conversation')} in this project"
    if wanted or (ask and click.confirm(f"\nLearn from the {earlier}?", default=True)):
        with progress_bar("Learning") as on_progress:
            say_report(app.any_memory.learn(transcripts, on_progress=on_progress))
    else:
        say(f"`wellworn learn` would learn from the {earlier}.")


def _say_what_is_left(chosen: list[Client], root: Path | None) -> None:
    from wellworn.interfaces.setup.checks import faults_of

    say()
    for client in chosen:
        for fault in faults_of(client, find_project().root, client.hooks_file(root)):
            say(f"{client.title} needs one more step.", bold=True)
            say(f"  {fault.problem}\n  {fault.remedy}\n")
    if load_settings(find_project().root).shadow:
        say("Shadow mode is on: advice is logged, and not injected.")
    say("Start a new conversation and work as before.")
    say("`wellworn log` shows what your agent is told, and `wellworn doctor` checks on the hooks.")
