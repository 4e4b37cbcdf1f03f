"""What makes room when a list is full. What a tool left behind goes before what someone said."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from wellworn.model.working.items import Blocker, Decision, Entry, Finding, Resource

LIST_ITEMS = 10
RESOURCES = 24
FINDINGS = 16
DECISIONS = 16
BLOCKERS = 12
TIMELINE = 24
STATED_BLOCKERS = 1_000
"""Stated open blockers are never dropped, so past this many a new one is refused."""

T = TypeVar("T")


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
    """A goal goes only when goals alone fill the timeline, and never the first or the latest."""
    goals = [entry for entry in timeline if entry.kind == "user_goal"]
    kept = {id(entry) for entry in goals[:1] + goals[-1:]}
    droppable = [entry for entry in timeline[:-1] if id(entry) not in kept]
    _drop(timeline, TIMELINE, droppable, lambda entry: entry.kind == "user_goal")
