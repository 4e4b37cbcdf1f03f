"""Find the findings, decisions, blockers and plans that an assistant's message spells out."""

import re
from collections.abc import Iterator
from typing import Literal

Section = Literal["finding", "decision", "blocker", "resolved", "action", "question"]

_HEADINGS: dict[Section, re.Pattern[str]] = {
    "finding": re.compile(r"(?:key |research )?findings?|evidence"),
    "decision": re.compile(r"decisions?"),
    "blocker": re.compile(r"blockers?|blocked(?: by)?"),
    "resolved": re.compile(r"resolved blockers?|unblocked"),
    "action": re.compile(r"next (?:action|step)s?"),
    "question": re.compile(r"(?:open )?questions?"),
}
# What follows these on their line introduces a list ("Blockers: two remain") and is no item.
_INTRODUCTIONS = ("decisions", "blockers", "resolved blockers", "questions")

_BULLET = re.compile(r"(?:(?:[-*+]|\d{1,4}[.)])\s+(?:\[[ xX]\]\s*)?|\[[ xX]\]\s+)")
_LABEL = re.compile(r"[*_`]*(\w[\w ]{0,39}?)[*_`]*(?::[*_]*(?:\s+|$))(.*)")
_DASHED_DECISION = re.compile(r"[*_`]*(decision)[*_`]* [-—] (.*)", re.IGNORECASE)
_EMPHASISED = re.compile(r"(\*\*|__)[^*_]+\1:?")
_NOTHING = re.compile(r"(?:none|n/a|nothing)(?: so far| yet)?\.?", re.IGNORECASE)
_FENCE = re.compile(r"(?:```|~~~)[^`]*")
# "Summary: all is well" starts a new topic; a longer run of words before a colon is a sentence.
_LABEL_WORDS = 2


def scan(text: str) -> Iterator[tuple[Section, str]]:
    """Each item with its section, in order."""
    section: Section | None = None
    paragraph: list[str] = []
    for line in [*_prose(text), ""]:
        bullet = _BULLET.match(line)
        rest = line[bullet.end() :] if bullet else line
        known = _known_heading(rest)
        unknown = not known and not bullet and _is_heading(line)
        if line and not (bullet or known or unknown):
            paragraph.append(line)
            continue
        yield from _item(section, " ".join(paragraph))
        paragraph.clear()
        if known:
            section, rest = known
        elif unknown:
            section = None
        yield from _item(section, rest)


def _prose(text: str) -> Iterator[str]:
    """The lines, with those of a code block left blank."""
    fenced = False
    for line in map(str.strip, text.splitlines()):
        fence = bool(_FENCE.fullmatch(line))
        fenced ^= fence
        yield "" if fenced or fence else line


def _item(section: Section | None, text: str) -> Iterator[tuple[Section, str]]:
    if section and text.strip("-*_= ") and not _NOTHING.fullmatch(text):
        yield section, text


def _known_heading(line: str) -> tuple[Section, str] | None:
    """The section that this line opens, and the item that follows on the same line."""
    line = line.lstrip("# ")
    if _EMPHASISED.fullmatch(line) and not line.endswith(":"):
        line = line[2:-2]
    match = _DASHED_DECISION.fullmatch(line) or _LABEL.fullmatch(line)
    name, item = match.groups() if match else (line.strip("*_`:"), "")
    name = name.strip().lower()
    for section, heading in _HEADINGS.items():
        if heading.fullmatch(name):
            return section, "" if name in _INTRODUCTIONS else item.strip()
    return None


def _is_heading(line: str) -> bool:
    if re.match(r"#+ ", line) or _EMPHASISED.fullmatch(line):
        return True
    match = _LABEL.fullmatch(line)
    return match is not None and (not match[2] or len(match[1].split()) <= _LABEL_WORDS)


def split_detail(item: str) -> tuple[str, str | None]:
    for dash in (" — ", " – ", " -- "):
        left, found, right = item.partition(dash)
        if found:
            return left.strip(), right.strip()
    return item, None


def split_rationale(item: str) -> tuple[str, str | None]:
    for words in (" because ", " so that "):
        if match := re.search(words, item, re.IGNORECASE):
            return item[: match.start()].strip(), item[match.start() :].strip()
    return item, None
