"""Reading candidates for scoring."""

from collections.abc import Iterable

from wellworn.model.search import Entry
from wellworn.store.dialect import Transaction, batches, placeholders
from wellworn.store.search.partitions import Partition

COLUMNS = "id, terms, length, substance, cues"
"""Of `documents`, in the order of `Entry`."""

_SELECT = f"""SELECT d.number, {COLUMNS}, data, details FROM documents AS d LEFT JOIN vectors AS v
    ON v.project = d.project AND v.shelf = d.shelf AND v.number = d.number AND space = ?
    WHERE d.project = ? AND d.shelf = ? AND d.number IN"""


def read(
    tx: Transaction, partition: Partition, space: str, numbers: Iterable[int]
) -> dict[int, Entry]:
    """With a space, only the documents that have vectors in it."""
    return {
        number: Entry._make((*columns, views + details if views else b""))
        for batch in batches(numbers)
        for number, *columns, views, details in tx.rows(
            f"{_SELECT} ({placeholders(batch)})", [space, *partition.key, *batch]
        )
        if views or not space
    }
