"""Giving each variant of a method a lasting id, which ratings and edits hang on.

A variant is first named by its place among those under its key, oldest first. Places shift when old
runs are forgotten, leave the window or are learned late, so a stored id stays with its runs.
"""

from collections.abc import Sequence
from itertools import count
from uuid import UUID

from wellworn.learn.evidence import Evidence
from wellworn.learn.methods.kinds import Variant
from wellworn.model.ids import derived_id

SPARE_PLACES = 10
"""How many earlier variants can have gone while a stored one is still found."""


def ids_of(key: str, ways: Sequence[Variant], evidence: Evidence) -> list[UUID]:
    if not ways:
        return []
    entries = dict.fromkeys(["", *(run.detail.entry for way in ways for run in way.runs)])
    names = (f"{n} {entry}".strip() for n in range(len(ways) + SPARE_PLACES) for entry in entries)
    stored = evidence.sources([method_id(key, name) for name in names])
    ids = _inherited(key, ways, stored)
    for index, way in enumerate(ways):
        if (own := method_id(key, way.name)) not in ids.values():
            ids.setdefault(index, own)
    taken = {*ids.values(), *stored}
    unused = (new for n in count() if (new := method_id(key, str(n))) not in taken)
    return [ids.get(index) or next(unused) for index in range(len(ways))]


def method_id(key: str, name: str) -> UUID:
    return derived_id("procedure", key, name)


def _inherited(
    key: str, ways: Sequence[Variant], stored: dict[UUID, list[UUID]]
) -> dict[int, UUID]:
    """By a way's index, a stored method whose runs it has: that of its name, else the nearest."""
    runs = [{run.episode for run in way.runs} for way in ways]
    claims = sorted(
        (known != method_id(key, ways[index].name), -len(shared), index, known)
        for known, sources in stored.items()
        for index, own in enumerate(runs)
        if (shared := own.intersection(sources))
    )
    ids: dict[int, UUID] = {}
    for *_, index, known in claims:
        if known not in ids.values():
            ids.setdefault(index, known)
    return ids
