"""A partition: the documents of one kind that one subject or person has in one project.

The tables call it a shelf.
"""

from dataclasses import dataclass
from functools import lru_cache

from wellworn.model.ids import derived_id
from wellworn.model.scope import GLOBAL, Scope
from wellworn.model.search import ItemKind
from wellworn.store.dialect import Transaction, placeholders

EVERYONE = "\x1e"
"""The owner of what is shared with every subject. No subject's name has a control character."""


@dataclass(frozen=True, slots=True)
class Partition:
    project: str
    name: str
    clock: int
    size: int
    length: int
    """The sum of its documents' lengths."""
    embedded: int
    """The documents numbered up to this have vectors, in the space that was asked about."""

    @property
    def key(self) -> tuple[str, str]:
        return self.project, self.name


@lru_cache(maxsize=4096)
def name_of(kind: ItemKind, subject: str) -> str:
    return derived_id("shelf", kind, subject).hex


def tick(tx: Transaction, project: str, name: str, *, size: int, length: int) -> int:
    """Count a change, and return its number. The row's lock keeps the numbers in commit order."""
    [(clock,)] = tx.rows(
        "INSERT INTO shelves VALUES (?, ?, 1, ?, ?) ON CONFLICT (project, shelf) DO UPDATE SET "
        "clock = shelves.clock + 1, size = shelves.size + excluded.size, "
        "length = shelves.length + excluded.length RETURNING clock",
        [project, name, size, length],
    )
    return int(clock)


def _select(
    tx: Transaction, project: str, space: str, where: str, names: list[str]
) -> list[Partition]:
    rows = tx.rows(
        "SELECT s.project, s.shelf, s.clock, size, length, COALESCE(e.clock, 0) FROM shelves AS s "
        "LEFT JOIN embedded AS e ON e.project = s.project AND e.shelf = s.shelf AND e.space = ? "
        f"WHERE s.project IN (?, ?) AND size > 0 AND {where}",
        [space, project, GLOBAL, *names],
    )
    return [Partition(*row) for row in rows]


def visible(tx: Transaction, scope: Scope, space: str) -> dict[ItemKind, list[Partition]]:
    """The partitions that the scope may search, by kind. Empty ones are left out."""
    owners: list[tuple[ItemKind, str]] = [
        ("procedure", ""),
        ("procedure", scope.subject),
        ("prompt", ""),
        ("prompt", scope.owner),
        ("fact", scope.subject),
        ("fact", scope.owner),
        ("fact", EVERYONE),
        ("episode", scope.owner),
        ("coding episode", scope.owner),
        ("task", scope.owner),
    ]
    kinds = {name_of(kind, subject): kind for kind, subject in owners}
    found: dict[ItemKind, list[Partition]] = {}
    for partition in _select(
        tx, scope.project, space, f"s.shelf IN ({placeholders([*kinds])})", [*kinds]
    ):
        found.setdefault(kinds[partition.name], []).append(partition)
    return found


def embedded(tx: Transaction, partition: Partition, space: str) -> int:
    """How far it is embedded by now, which may be further than when it was read."""
    sql = "SELECT clock FROM embedded WHERE project = ? AND shelf = ? AND space = ?"
    row = tx.row(sql, [*partition.key, space])
    return int(row[0]) if row else 0


def behind(tx: Transaction, project: str, space: str) -> list[Partition]:
    """The project's partitions, and the global ones, that have changed since they were embedded."""
    return _select(tx, project, space, "s.clock > COALESCE(e.clock, 0)", [])
