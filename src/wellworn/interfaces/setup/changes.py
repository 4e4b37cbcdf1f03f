"""What setup would do to each file, worked out in full before any is touched."""

import os
import shutil
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from difflib import unified_diff
from itertools import product
from pathlib import Path

from wellworn.errors import ConflictError, FormatError
from wellworn.interfaces import clients
from wellworn.interfaces.clients.client import OPENING_TOOL, OWN_FILE, Client
from wellworn.interfaces.hooks.options import Options
from wellworn.interfaces.setup import entries
from wellworn.interfaces.setup.backups import Backup
from wellworn.interfaces.setup.documents import SettingsFile, content_of, write_atomically
from wellworn.interfaces.setup.entries import SettingsEntry


@dataclass(frozen=True, slots=True)
class Target:
    """One of a client's files, and what of wellworn belongs in it."""

    client: Client
    path: Path
    root: Path | None
    has_hooks: bool
    servers: tuple[str, ...]
    """The table of MCP servers; empty if that is in another file."""
    is_own: bool = False
    """Whether the whole file is wellworn's, and so is written whole."""

    @property
    def backup(self) -> Backup:
        return Backup(self.path, "/".join(self.servers))

    def entries(self, document: SettingsFile) -> Iterator[SettingsEntry]:
        for event in self.client.hooks if self.has_hooks else ():
            yield from entries.hooks_in(document, event)
        if self.servers and (server := entries.server_in(document, self.servers)):
            yield server

    def described(self, content: bytes | None) -> list[str]:
        document, events = SettingsFile(self.path, content), defaultdict(list)
        lines = []
        for entry in self.entries(document):
            if entry.keys[0] == "hooks":
                events[entry.command].append(str(entry.keys[1]))
            else:
                lines.append(f"MCP server: {entry.command}")
        allowed = [*entries.permissions_in(document).values()]
        allowed += [OPENING_TOOL] if self.is_own and content and not self.has_hooks else []
        lines += [f"allowed without a question, to open a hint: {rule}" for rule in allowed]
        hooks = [f"hook: {command}\n    on {', '.join(on)}" for command, on in events.items()]
        return hooks + lines


@dataclass(frozen=True, slots=True)
class FileChange:
    target: Target
    options: Options | None
    """None to take wellworn out."""
    before: bytes | None
    after: bytes | None
    without_wellworn: bytes | None
    """Each is None for no file."""
    by_hand: bool
    """Whether the file has entries for wellworn that setup leaves alone."""

    @property
    def is_needed(self) -> bool:
        return self.before != self.after

    def summary(self) -> list[str]:
        """A line for each hook, server and permission that is removed or added, or else `diff`."""
        old, new = (self.target.described(each) for each in (self.before, self.after))
        gone = [f"- {line}" for line in old if line not in new]
        return gone + [f"+ {line}" for line in new if line not in old] or self.diff()

    def diff(self) -> list[str]:
        """The changed lines, without context, since these files hold other programs' keys."""
        old, new = ((each or b"").decode().splitlines() for each in (self.before, self.after))
        lines = [line for line in list(unified_diff(old, new, n=0))[2:] if line[0] in "+-"]
        # A line that only gained or lost its comma is no news.
        for line in [line for line in lines if line[0] == "-"]:
            twin = f"+{line[1:-1]}" if line.endswith(",") else f"+{line[1:]},"
            if twin in lines:
                lines.remove(line)
                lines.remove(twin)
        return lines


def installed_clients(root: Path | None = None) -> list[Client]:
    """The installed clients, and those that the project at `root` has hooks for."""
    return [
        client
        for client in map(clients.load, clients.NAMES)
        if shutil.which(client.program)
        or client.home().is_dir()
        or client.hooks_file(root).exists()
    ]


def targets(client: Client, root: Path | None) -> list[Target]:
    """The client's files that setup changes, for the project at `root` or for the user."""
    hooks, servers = client.hooks_file(root), client.servers(root)
    own, tables = client.own_files(root, []), {servers.path: servers.keys}
    return [
        Target(client, path, root, path == hooks, tables.get(path, ()), path in own)
        for path in dict.fromkeys([hooks, servers.path, *own])
    ]


def options_in_use(*roots: Path | None) -> Options:
    """The store and project of the first hooks that name any, in these scopes."""
    for root, client in product(roots, map(clients.load, clients.NAMES)):
        with suppress(FormatError, OSError):  # setup and doctor report such a file themselves
            document = SettingsFile.read(client.hooks_file(root))
            for entry in entries.hooks_in(document, next(iter(client.hooks))):
                if any(entry.options):
                    return entry.options
    return Options()


def plan_change(target: Target, options: Options | None) -> FileChange:
    if target.is_own:
        return _plan_whole_file(target, options)
    document = SettingsFile.read(target.path)
    before, without = document.content, _without_wellworn(target, document)
    if options is not None and target.has_hooks:
        entries.add_hooks(document, target.client, options, for_project=bool(target.root))
        entries.add_permissions(
            document, target.client, options, SettingsFile(target.path, without)
        )
    if options is not None and target.servers:
        entries.add_server(document, target.servers, target.client, options)
    after = without if options is None else document.content
    if after != before and before is not None and not os.access(target.path, os.W_OK):
        raise FormatError(f"{target.path} is read-only")
    by_hand = any(entry.is_by_hand for entry in target.entries(document))
    return FileChange(target, options, before, after, without, by_hand)


def _plan_whole_file(target: Target, options: Options | None) -> FileChange:
    before, after = content_of(target.path), None
    if before is not None and OWN_FILE.encode() not in before:
        return FileChange(target, options, before, before, before, by_hand=True)
    if options is not None:
        hook = entries.hook_command(target.client, options)
        after = target.client.own_files(target.root, hook)[target.path].encode()
    return FileChange(target, options, before, after, None, by_hand=False)


def apply(change: FileChange) -> None:
    target, backup = change.target, change.target.backup
    if content_of(target.path) != change.before:  # a running client writes to its files
        change = plan_change(target, change.options)
        if content_of(target.path) != change.before:
            raise ConflictError(f"{target.path} keeps changing; close the client and try again")
    backup.keep_previous(change.before)
    if change.after is None:
        target.path.resolve().unlink(missing_ok=True)
        _remove_empty_folders(target)
    else:
        if change.options is not None:
            backup.remember(change.without_wellworn, change.after)
        write_atomically(target.path, change.after)
    if change.options is None:
        backup.forget()


def _remove_empty_folders(target: Target) -> None:
    top = target.root or target.client.home()
    with suppress(OSError):  # it holds something else
        for folder in target.path.parents:
            if top in folder.parents:
                folder.rmdir()


def _without_wellworn(target: Target, current: SettingsFile) -> bytes | None:
    """The file as it was before setup, with whatever has been changed in it since."""
    backup = target.backup
    if backup.is_as_setup_left_it(current.content):
        return backup.original()
    document, original = (
        SettingsFile(target.path, c) for c in (current.content, backup.original())
    )
    if target.has_hooks:
        entries.remove_hooks(document, original)
    if target.servers:
        entries.remove_server(document, target.servers, original)
    nothing_left = (document.content or b"").strip() in (b"", b"{}")
    made_by_setup = backup.exists and original.content is None
    return None if nothing_left and made_by_setup else document.content
