"""Finds a project's transcripts in the folders where the coding clients keep them."""

import os
from collections.abc import Callable, Iterator
from functools import cache
from itertools import islice
from pathlib import Path

from wellworn.errors import FormatError
from wellworn.formats.clients import opencode_paths, opencode_store
from wellworn.formats.fields import Record, mapping, text
from wellworn.formats.limits import MAX_UNKNOWN_RECORDS
from wellworn.formats.records import Position, open_json
from wellworn.project import Project, find_project, remote_name

_IsOurs = Callable[[str], bool]


def project_transcripts(project: Project) -> list[Path]:
    """The transcripts from anywhere in the repository: subfolders, worktrees, other clones."""

    @cache
    def is_ours(folder: str) -> bool:
        try:
            return Path(folder).is_absolute() and project.is_called(find_project(folder).name)
        except (OSError, ValueError):  # a path from another system, say
            return False

    return [
        *sorted(_claude_code(is_ours)),
        *sorted(_codex(project, is_ours)),
        *sorted(_gemini_cli(project, is_ours)),
        *sorted(_copilot_cli(is_ours)),
        *_opencode(is_ours),
    ]


def _home(variable: str, default: str) -> Path:
    return Path(os.environ.get(variable) or Path.home() / default).expanduser()


def _first(path: Path, wanted: Callable[[Record], object]) -> Record:
    """The file's first record that passes `wanted`; empty if none does, or it is unreadable."""
    try:
        with open_json(path) as file:
            entries = islice(file.entries(Position()), MAX_UNKNOWN_RECORDS)
            return next(filter(wanted, (mapping(entry.value) for entry in entries)), {})
    except FormatError:
        return {}


def _claude_code(is_ours: _IsOurs) -> Iterator[Path]:
    # The folders are named after paths, but a/b and a-b get one name: only the records can tell.
    for path in (_home("CLAUDE_CONFIG_DIR", ".claude") / "projects").rglob("*.jsonl"):
        if is_ours(text(_first(path, lambda record: record.get("cwd")).get("cwd"))):
            yield path


def _codex(project: Project, is_ours: _IsOurs) -> Iterator[Path]:
    for folder in ("sessions", "archived_sessions"):
        for path in (_home("CODEX_HOME", ".codex") / folder).rglob("rollout-*.jsonl*"):
            if path.suffix not in (".jsonl", ".zst"):
                continue
            header = mapping(_first(path, bool).get("payload"))
            remote = remote_name(text(mapping(header.get("git")).get("repository_url")))
            if project.is_called(remote or "") or is_ours(text(header.get("cwd"))):
                yield path


def _gemini_cli(project: Project, is_ours: _IsOurs) -> Iterator[Path]:
    home = _home("GEMINI_CLI_HOME", "") / ".gemini"
    registry = _first(home / "projects.json", bool)
    names = mapping(registry.get("projects")) or registry
    folders = {str(project.root), *filter(is_ours, [*names, str(Path.cwd())])}
    ours = {text(names.get(folder)) for folder in folders}
    for chats in (home / "tmp").glob("*/chats"):
        if chats.parent.name in ours:
            yield from (path for path in chats.rglob("*") if path.suffix in (".json", ".jsonl"))


def _copilot_cli(is_ours: _IsOurs) -> Iterator[Path]:
    home = _home("COPILOT_HOME", ".copilot") / "session-state"
    for path in [*home.glob("*/events.jsonl"), *home.glob("*.jsonl")]:
        context = mapping(mapping(_first(path, bool).get("data")).get("context"))
        if is_ours(text(context.get("cwd"))):
            yield path


def _opencode(is_ours: _IsOurs) -> Iterator[Path]:
    for database in opencode_paths.databases():
        try:
            sessions = opencode_store.sessions(database)
        except FormatError:
            yield database  # so that reading it says what is wrong
        else:
            yield from (path for path, folder in sessions.items() if is_ours(folder))
