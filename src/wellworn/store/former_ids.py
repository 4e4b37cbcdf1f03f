"""The ids that release 0.1.0 gave to lessons for which learning now derives others."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from uuid import UUID

from wellworn.model.scope import Scope
from wellworn.store.dialect import Transaction, batches, placeholders


@dataclass(frozen=True, slots=True)
class FormerId:
    id: UUID
    former_id: UUID


def add(tx: Transaction, scope: Scope, link: FormerId) -> bool:
    """False if it is on record already."""
    sql = "INSERT INTO former_ids VALUES (?, ?, ?) ON CONFLICT DO NOTHING"
    return bool(tx.run(sql, [scope.project, str(link.id), str(link.former_id)]))


def of(tx: Transaction, project: str, ids: Iterable[UUID]) -> dict[UUID, list[UUID]]:
    """The former ids of those of these that have any."""
    sql = "SELECT id, former_id FROM former_ids WHERE project = ? AND id IN ({}) ORDER BY 2"
    found = defaultdict(list)
    for batch in batches(map(str, ids)):
        for id, former_id in tx.rows(sql.format(placeholders(batch)), [project, *batch]):
            found[UUID(id)].append(UUID(former_id))
    return dict(found)


def every(tx: Transaction, scope: Scope) -> Iterator[FormerId]:
    sql = "SELECT id, former_id FROM former_ids WHERE project = ? ORDER BY 1, 2"
    return (FormerId(*map(UUID, row)) for row in tx.rows(sql, [scope.project]))
