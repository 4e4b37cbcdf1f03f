"""The files in which a project gives its agents instructions, and which client reads which."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from wellworn.utf8 import as_text


def _skills(*owners: str) -> list[str]:
    return [f".{owner}/skills/*/SKILL.md" for owner in owners]


# Of names joined by |, only the first that is there is read.
_READ_BY = {
    "claude-code": [
        *("CLAUDE.md|.claude/CLAUDE.md|CLAUDE.local.md|AGENTS.md", ".claude/CLAUDE.md"),
        *("CLAUDE.local.md", ".claude/rules/*.md", *_skills("claude")),
    ],
    "codex": ["AGENTS.override.md|AGENTS.md", *_skills("agents", "codex")],
    "gemini-cli": ["GEMINI.md", *_skills("agents", "gemini")],
    "copilot-cli": [
        *("AGENTS.md", "CLAUDE.md", "GEMINI.md", ".github/copilot-instructions.md"),
        *(".claude/rules/*.md", *_skills("agents", "claude", "github")),
    ],
    "opencode": ["AGENTS.md|CLAUDE.md", *_skills("agents", "claude", "opencode")],
}
_ALL = [*dict.fromkeys(n for each in _READ_BY.values() for names in each for n in names.split("|"))]
_IGNORE_INCLUDES = ("codex", "opencode")
_INCLUDED = r"(?<!\S)@([\w./-]+\.md)\b"
_UNLISTED = r"(?m)^disable-model-invocation: *true"

MAX_FILES, MAX_CHARACTERS = 200, 1_000_000
"""A hook reads no more than this, in all."""


class InstructionFiles(NamedTuple):
    read: list[str]
    """The texts that the client gives its agent."""
    unread: list[str]
    """The texts that only other clients read."""


def instructions(root: Path, folder: Path, client: str) -> InstructionFiles:
    """The instructions for `folder`: its files, those above it up to `root`, and their includes."""
    folder = folder.resolve()
    places = [root, *(place for place in (folder, *folder.parents) if root in place.parents)]
    texts: dict[Path, str] = {}
    own = [path for place in places for path in _in(place, _READ_BY.get(client, _ALL))]
    _gather(own, texts, with_includes=client not in _IGNORE_INCLUDES)
    read = {path for path, text in texts.items() if not _is_unlisted(path, text)}
    _gather([path for place in places for path in _in(place, _ALL)], texts, with_includes=True)
    return InstructionFiles(
        [text for path, text in texts.items() if path in read],
        [text for path, text in texts.items() if path not in read],
    )


def _gather(waiting: list[Path], texts: dict[Path, str], *, with_includes: bool) -> None:
    room, met = MAX_CHARACTERS - sum(map(len, texts.values())), set()
    while waiting and room > 0 and len(texts) < MAX_FILES:
        path = waiting.pop(0)
        if not _is_file(path) or (real := path.resolve()) in met:
            continue
        met.add(real)
        if real not in texts and (text := _read(path, room)):
            texts[real], room = text, room - len(text)
        if with_includes and "@" in (text := texts.get(real, "")):
            waiting += [path.parent / name for name in re.findall(_INCLUDED, text)]


def _in(folder: Path, patterns: list[str]) -> Iterator[Path]:
    for pattern in patterns:
        start, star, rest = pattern.partition("*")
        if not star:
            yield from [*filter(_is_file, map(folder.joinpath, pattern.split("|")))][:1]
        elif (folder / start).is_dir():
            yield from sorted((folder / start).glob(star + rest))


def _is_unlisted(path: Path, text: str) -> bool:
    """Whether it is a skill that only the user may start, which the agent is not shown."""
    return path.name == "SKILL.md" and bool(re.search(_UNLISTED, text))


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:
        return False


def _read(path: Path, most: int) -> str:
    try:
        with path.open("rb") as file:
            return as_text(file.read(most), "replace").replace("\r\n", "\n")
    except OSError:  # the agent cannot read it either
        return ""
