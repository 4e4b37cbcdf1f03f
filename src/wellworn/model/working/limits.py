"""How long each text and list may be, and how they are shortened.

A full list evicts items from tool calls first, then those that someone stated.
"""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from wellworn.model.working.items import Blocker, Decision, Entry, Finding, Resource

# The wire format's own lengths, in code points. A cut text has one more, the ellipsis.
RESOURCE_VALUE = 280
CLAIM = 220
EVIDENCE = 140
SUMMARY = 180
NOTE = 220
LIST_ITEM = 160
EVIDENCE_ITEMS = 4

# The wire format leaves these unbounded.
NAME = 200
DETAIL = 600
TAGS = 12


LIST_ITEMS = 10
RESOURCES = 24
FINDINGS = 16
DECISIONS = 16
BLOCKERS = 12
TIMELINE = 24
STATED_BLOCKERS = 1_000
"""Stated open blockers are never dropped, so past this many a new one is refused."""
T = TypeVar("T")


def cut(text: str, limit: int) -> str:
    text = text.strip()
    return text if len(text) <= limit else text[:limit].rstrip() + "…"


def cut_middle(text: str, limit: int) -> str:
    """Cut the middle out, keeping more of the end, where an error says what went wrong."""
    text = text.strip()
    if len(text) <= limit:
        return text
    head = limit // 3
    return f"{text[:head].rstrip()}…{text[head - limit :].lstrip()}"


def cut_output(text: str, limit: int) -> str:
    """Cut a single line at its end, and several lines, likely an output, in the middle."""
    return cut_middle(text, limit) if "\n" in text.strip() else cut(text, limit)


def _drop(items: list[T], cap: int, droppable: Sequence[T], order: Callable[[T], Any]) -> list[T]:
    dropped = sorted(droppable, key=order)[: max(0, len(items) - cap)]
    gone = {id(item) for item in dropped}
    items[:] = [item for item in items if id(item) not in gone]
    return dropped


def trim_resources(resources: list[Resource]) -> None:
    _drop(resources, RESOURCES, resources[:-1], lambda item: (item.stated, item.updated_at))


def trim_findings(findings: list[Finding]) -> list[Finding]:
    return _drop(findings, FINDINGS, findings[:-1], lambda item: (item.stated, item.updated_at))


def trim_decisions(decisions: list[Decision]) -> list[Decision]:
    return _drop(decisions, DECISIONS, decisions[:-1], lambda item: item.updated_at)


def trim_blockers(blockers: list[Blocker]) -> None:
    droppable = [item for item in blockers if item.status == "resolved" or not item.stated]
    _drop(blockers, BLOCKERS, droppable, lambda item: (item.status == "open", item.updated_at))


def trim_timeline(timeline: list[Entry]) -> None:
    """Drop the oldest entries, goals last. The first and the latest goal always stay."""
    goals = [entry for entry in timeline if entry.kind == "user_goal"]
    kept = {id(entry) for entry in goals[:1] + goals[-1:]}
    droppable = [entry for entry in timeline[:-1] if id(entry) not in kept]
    _drop(timeline, TIMELINE, droppable, lambda entry: entry.kind == "user_goal")
