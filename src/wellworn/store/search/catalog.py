"""Several shelves searched as one, whatever the engine."""

from collections.abc import Iterable, Mapping, Sequence
from uuid import UUID

from wellworn.model.search import Entry, ItemKind
from wellworn.store.dialect import Transaction
from wellworn.store.search import documents
from wellworn.store.search.engine import ShelfSearch
from wellworn.store.search.shelves import Shelf
from wellworn.text.embedding.vectors import Vectors


class ShelvedCatalog:
    """Satisfies `recall.catalog.Catalog` for the length of one transaction."""

    def __init__(
        self, tx: Transaction, kind: ItemKind, searches: Mapping[Shelf, ShelfSearch], space: str
    ) -> None:
        self._tx, self._kind, self._searches, self._space = tx, kind, searches, space
        self.size = sum(shelf.size for shelf in searches)
        self.mean_length = sum(shelf.length for shelf in searches) / self.size

    def frequencies(self, terms: Sequence[str]) -> list[int]:
        counts = [search.frequencies(terms) for search in self._searches.values()]
        return [sum(column) for column in zip(*counts, strict=True)]

    def spelled(self, words: Sequence[str]) -> set[str]:
        return {word for search in self._searches.values() for word in search.spelled(words)}

    def candidates(
        self, weights: Mapping[str, float], vector: Vectors | None, limit: int, also: Iterable[UUID]
    ) -> list[Entry]:
        found: dict[UUID, Entry] = {}
        wanted = list(also)
        for shelf, search in self._searches.items():
            numbers = {
                *search.by_words(weights, limit),
                *(() if vector is None else search.by_vector(vector, limit)),
                *documents.numbers_of(self._tx, shelf, self._kind, wanted),
            }
            for entry in documents.entries(self._tx, shelf, self._space, list(numbers)):
                found[entry.id] = entry
        return list(found.values())
