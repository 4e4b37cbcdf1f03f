"""Reading candidates for scoring."""

from collections import Counter
from collections.abc import Iterable
from uuid import UUID

from wellworn.model.search import Entry
from wellworn.store.dialect import Transaction, batches, marks
from wellworn.store.search.shelves import Shelf
from wellworn.text.embedding.vectors import unpack

MOST_KEPT = 2_000
"""About 40 MB."""

_SELECT = """SELECT d.number, id, terms, data, details FROM documents AS d LEFT JOIN vectors AS v
    ON v.project = d.project AND v.shelf = d.shelf AND v.number = d.number AND space = ?
    WHERE d.project = ? AND d.shelf = ? AND d.number IN"""


class Entries:
    """Keeps what it has read: a number always means the same document, and some come up often."""

    def __init__(self) -> None:
        self._kept: dict[tuple[str, str, str, int], Entry] = {}

    def read(
        self, tx: Transaction, shelf: Shelf, space: str, dimensions: int, numbers: Iterable[int]
    ) -> list[Entry]:
        """Oldest first. With a space, only the documents that have vectors in it."""
        key = (space, shelf.project, shelf.name)
        found = {number: self._kept.get((*key, number)) for number in sorted(numbers)}
        if len(self._kept) >= MOST_KEPT:
            self._kept = {}
        for batch in batches(number for number, entry in found.items() if entry is None):
            rows = tx.rows(f"{_SELECT} ({marks(batch)})", [*key, *batch])
            for number, item_id, terms, views, details in rows:
                if views or not space:
                    entry = _entry(item_id, terms, views and views + details, dimensions)
                    found[number] = self._kept[*key, number] = entry
        return [entry for entry in found.values() if entry]


def _entry(item_id: str, terms: str, vectors: bytes | None, dimensions: int) -> Entry:
    title, body, *cues = [line.split() for line in terms.split("\n")]
    counts = Counter(title + body)
    for cue in cues:
        counts.update(cue)
    return Entry(
        UUID(item_id),
        counts,
        names=[frozenset(line) for line in (title, *cues)],
        length=len(title) + len(body),
        substance=len(body) + sum(map(len, cues)),
        vectors=unpack(vectors, dimensions) if vectors else None,
    )
