"""wellworn's entries in a client's files: finding, adding and removing them."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from wellworn.interfaces.clients.client import (
    OPENING_TOOL,
    SERVER,
    Client,
    Hook,
    HookCommand,
    nested,
    text,
)
from wellworn.interfaces.hooks.options import Options
from wellworn.interfaces.hooks.programs import command_line, program, show_command, words_of
from wellworn.interfaces.setup import documents
from wellworn.interfaces.setup.documents import SettingsFile
from wellworn.interfaces.setup.jsonc import Key

_RUNS_THE_HOOK = re.compile(r"\bwellworn(?:-hook|\.interfaces\.hooks)\b")
_OPENS_A_HINT = re.compile(
    rf"mcp__{SERVER}__{OPENING_TOOL}|Bash\(\W{{0,3}}(?:\w:)?/.*wellworn.* show:\*\)"
)
_ABSOLUTE = re.compile(r"/|[A-Za-z]:/")
_ALLOWED = ("permissions", "allow")


class SettingsEntry(NamedTuple):
    keys: tuple[Key, ...]
    command: str
    """As a line for the shell, however the file has it."""

    @property
    def is_by_hand(self) -> bool:
        """Whether the user wrote it, and it is left alone. Setup always writes an absolute path."""
        return not any(map(_ABSOLUTE.match, self.words[:1]))

    @property
    def words(self) -> list[str]:
        return words_of(self.command.removesuffix("; exit 0"))

    @property
    def options(self) -> Options:
        following = dict(pairwise(self.words))
        return Options(following.get("--store", ""), following.get("--project", ""))


def server_command(options: Options) -> list[str]:
    return [*program("wellworn"), *options.arguments(), "mcp"]


def hook_command(client: Client, options: Options) -> list[str]:
    return [*program("wellworn-hook"), client.name, *options.arguments()]


def hooks_in(document: SettingsFile, event: str) -> list[SettingsEntry]:
    if words := document.get([documents.PLUGIN_HOOK]):
        return [SettingsEntry(("hooks", event), command_line(words))]
    found = (
        _entry(document, keys)
        for item in _items(document, ("hooks", event))
        for keys in [*_items(document, (*item, "hooks"))] or [item]
    )
    return [entry for entry in found if _RUNS_THE_HOOK.search(entry.command)]


def server_in(document: SettingsFile, table: Sequence[str]) -> SettingsEntry | None:
    keys = (*table, SERVER)
    return None if document.get(keys) is None else _entry(document, keys)


def permissions_in(document: SettingsFile) -> dict[tuple[Key, ...], str]:
    rules = {keys: str(document.get(keys)) for keys in _items(document, _ALLOWED)}
    return {keys: rule for keys, rule in rules.items() if _OPENS_A_HINT.fullmatch(rule)}


def _entry(document: SettingsFile, keys: tuple[Key, ...]) -> SettingsEntry:
    value = document.get(keys)
    command, arguments = nested(value, "command"), nested(value, "args")
    if isinstance(arguments, list):
        command = [command or "", *arguments]
    is_split = isinstance(command, list) and all(command[:1])
    return SettingsEntry(
        keys, command_line([*map(str, command)]) if is_split else text(value, "command")
    )


def add_hooks(
    document: SettingsFile, client: Client, options: Options, *, for_project: bool
) -> None:
    words = hook_command(client, options)
    wanted = client.hook_entry(HookCommand(words, command_line(words), for_project))
    for event, hook in client.hooks.items():
        tools = _tools(client, hook)
        if present := hooks_in(document, event):
            if not present[0].is_by_hand:
                _update(document, present[0].keys, wanted)
                _widen_matcher(document, present[0].keys[:3], tools)
            continue
        matcher = {"matcher": "|".join(tools)} if tools else {}
        handler = {"type": "command", **wanted, "timeout": hook.timeout}
        item = {**matcher, "hooks": [handler]} if client.groups_hooks else {**matcher, **handler}
        # At the end, since Codex knows the hooks that the user has trusted by their places.
        _append(document, ("hooks", event), item)


def _tools(client: Client, hook: Hook) -> tuple[str, ...]:
    """The tools that the hook matches; empty if it is for all, or not about tools."""
    is_for_some = hook.kind in ("before_tool", "after_tool") and not hook.every_tool
    return (*client.shell_tools, *hook.also) if is_for_some else ()


def _widen_matcher(document: SettingsFile, group: tuple[Key, ...], tools: tuple[str, ...]) -> None:
    """Add the tools that an earlier release's hook lacks, unless other hooks share its group."""
    matcher = text(document.get(group), "matcher")
    if set(matcher.split("|")) < set(tools) and len([*_items(document, (*group, "hooks"))]) <= 1:
        document.put((*group, "matcher"), "|".join(tools))


def add_permissions(
    document: SettingsFile, client: Client, options: Options, original: SettingsFile
) -> None:
    wanted = client.permissions(show_command(options.arguments()))
    _remove_permissions(document, original, but=wanted)
    for rule in wanted:
        if rule not in permissions_in(document).values():
            _append(document, _ALLOWED, rule)


def add_server(
    document: SettingsFile, table: Sequence[str], client: Client, options: Options
) -> None:
    wanted, present = client.server_entry(server_command(options)), server_in(document, table)
    if present is None:
        document.put((*table, SERVER), wanted)
    elif not present.is_by_hand:
        _update(document, present.keys, wanted)


def _update(document: SettingsFile, keys: tuple[Key, ...], wanted: dict[str, Any]) -> None:
    """Replace how the program is started, and keep the user's other changes."""
    for key in ("command", "args", "shell"):
        if key in wanted:
            document.put((*keys, key), wanted[key])
        elif key in document.get(keys):
            document.remove((*keys, key))
    for name, value in wanted.get("env", {}).items():
        if document.get((*keys, "env", name)) is None:
            document.put((*keys, "env", name), value)
    names = document.get((*keys, "env_vars")) or []
    if missing := [name for name in wanted.get("env_vars", ()) if name not in names]:
        document.put((*keys, "env_vars"), [*names, *missing])


def _append(document: SettingsFile, keys: tuple[Key, ...], item: object) -> None:
    document.put((*keys, len([*_items(document, keys)])), item)


def remove_hooks(document: SettingsFile, original: SettingsFile) -> None:
    """Remove the hooks that setup added, and their permissions."""
    events = document.get(["hooks"])
    for event in events if isinstance(events, dict) else ():
        own = len([entry for entry in hooks_in(original, event) if not entry.is_by_hand])
        added = [entry for entry in hooks_in(document, event) if not entry.is_by_hand][own:]
        for entry in reversed(added):
            alone = len(document.get(entry.keys[:-1])) == 1
            _remove(document, entry.keys[:3] if alone else entry.keys, original)
    _remove_permissions(document, original, but=[])


def _remove_permissions(document: SettingsFile, original: SettingsFile, but: list[str]) -> None:
    kept = {*but, *permissions_in(original).values()}
    for keys, rule in reversed(permissions_in(document).items()):
        if rule not in kept:
            _remove(document, keys, original)


def remove_server(document: SettingsFile, table: Sequence[str], original: SettingsFile) -> None:
    entry = server_in(document, table)
    if entry and not entry.is_by_hand and server_in(original, table) is None:
        _remove(document, entry.keys, original)


def _remove(document: SettingsFile, keys: Sequence[Key], original: SettingsFile) -> None:
    """Remove the value, and each parent table that is now empty and was not there before."""
    document.remove(keys)
    around = keys[:-1]
    if around and document.get(around) in ({}, []) and original.get(around) is None:
        _remove(document, around, original)


def _items(document: SettingsFile, keys: tuple[Key, ...]) -> Iterator[tuple[Key, ...]]:
    items = document.get(keys)
    return ((*keys, i) for i in range(len(items) if isinstance(items, list) else 0))
