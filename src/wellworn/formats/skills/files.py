"""Markdown files as people save them, and their front matter."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import yaml

from wellworn.errors import FormatError
from wellworn.formats import files
from wellworn.formats.folders import files_under
from wellworn.formats.limits import MAX_FRONT_MATTER, MAX_MARKDOWN_BYTES
from wellworn.model.report import Skipped
from wellworn.text.plain import one_line, plain

SKILL_FILE = "SKILL.md"
_ENDINGS = (".md", ".markdown")
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?\n)??(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_FIELD = re.compile(r"^([\w-]+):[ \t]+(.+)$", re.MULTILINE)


_MAX_NAMED = 20
_NOT_IMPLICIT = re.compile(
    r"(?im)^[^#\n]*\ballow_implicit_invocation[\"']?: *[\"']?(false|no|off)\b"
)


def is_skill(path: Path) -> bool:
    return path.name.lower() == SKILL_FILE.lower()


def markdown_files(path: Path, others: list[Path]) -> Iterator[Path]:
    """The file, or those under the folder. What lies beside a SKILL.md is part of that skill.

    What else the folder holds, unless it is hidden, is added to `others`.
    """
    if not os.path.isdir(path):  # noqa: PTH112 (Path's raises for some bad paths)
        yield path
        return
    skipped: list[Skipped] = []
    found = list(files_under(path, skipped.append))
    if damaged := next((each for each in skipped if each.damaged), None):
        raise FormatError(str(damaged))
    for link in (Path(each.path) for each in skipped):  # a skill's folder often is one
        found.append(link / SKILL_FILE if os.path.isfile(link / SKILL_FILE) else link)  # noqa: PTH113
    skills = {file.parent for file in found if is_skill(file)}
    for file in sorted(found):
        if not skills.isdisjoint(file.parent.parents if is_skill(file) else file.parents):
            continue
        if file.suffix.lower() in _ENDINGS and os.path.isfile(file):  # noqa: PTH113
            yield file
        elif not file.name.startswith("."):
            others.append(file.relative_to(path))


def read_bytes(path: Path) -> bytes:
    return files.read_bytes(path, MAX_MARKDOWN_BYTES)


def read_text(path: Path) -> str:
    return plain(files.read_text(path, MAX_MARKDOWN_BYTES).rstrip("\x00\x1a"))


def split_front_matter(text: str) -> tuple[dict[str, Any], str]:
    """The fields, with every value as text, and the Markdown after them."""
    if not (found := _FRONT_MATTER.match(text)):
        return {}, text
    if found.end() > MAX_FRONT_MATTER:
        if not _FIELD.search(found[0]):  # two rules across a page, and no front matter
            return {}, text
        raise FormatError(f"the front matter is longer than {MAX_FRONT_MATTER:,} characters")
    head, body = (found[1] or "").replace("\xa0", " "), text[found.end() :]
    try:
        fields = yaml.load(head, yaml.BaseLoader)  # builds only texts, lists and mappings
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError):
        # Clients accept `description: Use when: …`, so such skills are common.
        fields = dict(_FIELD.findall(head))
    return (fields, body) if isinstance(fields, dict) else ({}, text if fields else body)


def field(fields: dict[str, Any], name: str) -> str:
    value = fields.get(name)
    return one_line(value) if isinstance(value, str) else ""


def files_beside(skill: Path) -> list[Path]:
    """The other files in the skill's folder, relative to it, without the hidden ones."""
    unread: list[Skipped] = []
    found = [*files_under(skill.parent, unread.append), *(Path(each.path) for each in unread)]
    names = (path.relative_to(skill.parent) for path in found if path != skill)
    return [name for name in names if not name.as_posix().startswith(".")]


def names_text(paths: Sequence[Path]) -> str:
    more = f" and {len(paths) - _MAX_NAMED:,} more" if len(paths) > _MAX_NAMED else ""
    return ", ".join(path.as_posix() for path in paths[:_MAX_NAMED]) + more


def is_manual_for_codex(skill: Path) -> bool:
    policy = skill.parent / "agents" / "openai.yaml"
    return os.path.isfile(policy) and bool(_NOT_IMPLICIT.search(read_text(policy)))  # noqa: PTH113
