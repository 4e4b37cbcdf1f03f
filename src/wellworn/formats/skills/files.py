"""Markdown files as people save them, and their front matter."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from wellworn.errors import FormatError
from wellworn.text.plain import plain

SKILL_FILE = "SKILL.md"
MAX_BYTES = 1_000_000
MAX_FRONT_MATTER = 20_000
_ENDINGS = (".md", ".markdown")
_PASSED_OVER = (".git", ".venv", "node_modules")
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?\n)??(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_FIELD = re.compile(r"^(name|title|description):[ \t]+(.+)$", re.MULTILINE)


def is_skill(path: Path) -> bool:
    return path.name.lower() == SKILL_FILE.lower()


def markdown_files(path: Path) -> Iterator[Path]:
    """The file, or those under the folder. What lies beside a SKILL.md is part of that skill."""
    if not path.is_dir():
        yield path
        return
    entries = sorted(path.iterdir())
    skills = list(filter(is_skill, entries))
    for entry in skills or entries:
        if entry.is_file() and entry.suffix.lower() in _ENDINGS:
            yield entry
        elif (entry / SKILL_FILE).is_file():  # skills are often linked into a client's folder
            yield entry / SKILL_FILE
        elif entry.is_dir() and not entry.is_symlink() and entry.name not in _PASSED_OVER:
            yield from markdown_files(entry)


def read_bytes(path: Path) -> bytes:
    try:
        if path.exists() and not path.is_file():
            raise FormatError(f"{path}: not a file")
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise FormatError(f"{path}: cannot be read: {error.strerror}") from error
    if len(content) > MAX_BYTES:
        raise FormatError(f"{path}: a Markdown file may hold {MAX_BYTES:,} bytes at most")
    return content


def read_text(path: Path) -> str:
    content = read_bytes(path)
    wide = content.startswith((b"\xff\xfe", b"\xfe\xff"))
    try:
        text = content.decode("utf-16" if wide else "utf-8-sig").rstrip("\x00\x1a")
    except UnicodeError as error:
        raise FormatError(f"{path}: not UTF-8 text; save it as UTF-8") from error
    if "\x00" in text:
        raise FormatError(f"{path}: not UTF-8 text; save it as UTF-8")
    return plain(text.replace("\r\r\n", "\n"))


def split_front_matter(text: str) -> tuple[dict[str, Any], str]:
    """The fields, with every value as text, and the Markdown after them."""
    if not (found := _FRONT_MATTER.match(text[:MAX_FRONT_MATTER])):
        return {}, text
    head, body = (found[1] or "").replace("\xa0", " "), text[found.end() :]
    try:
        fields = yaml.load(head, yaml.BaseLoader)  # builds only texts, lists and mappings
    except (yaml.YAMLError, RecursionError):
        # Clients accept `description: Use when: …`, so such skills are common.
        fields = dict(_FIELD.findall(head))
    return (fields, body) if isinstance(fields, dict) else ({}, text if fields else body)


def field(fields: dict[str, Any], name: str) -> str:
    value = fields.get(name)
    return " ".join(value.split()) if isinstance(value, str) else ""
