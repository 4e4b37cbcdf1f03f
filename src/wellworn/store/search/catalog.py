"""Several shelves searched as one, whatever the engine."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from uuid import UUID

from wellworn.model.search import Entry, ItemKind, Place
from wellworn.store.dialect import Transaction
from wellworn.store.search import documents
from wellworn.store.search.engine import Engine
from wellworn.store.search.shelves import Shelf
from wellworn.text.embedding.vectors import Vectors


class ShelvedCatalog:
    """Satisfies `recall.catalog.Catalog` for the length of one transaction."""

    def __init__(
        self,
        engine: Engine,
        tx: Transaction,
        kind: ItemKind,
        shelves: Sequence[Shelf],
        space: str,
        dimensions: int,
    ) -> None:
        self._tx, self._kind, self._shelves = tx, kind, shelves
        self._searches = [engine.open(tx, shelf, space, dimensions) for shelf in shelves]
        self.size = sum(shelf.size for shelf in shelves)
        self.mean_length = sum(shelf.length for shelf in shelves) / self.size

    def frequencies(self, terms: Sequence[int]) -> list[int]:
        counts = [search.frequencies(terms) for search in self._searches]
        return [*map(sum, zip(*counts, strict=True))]

    def spelled(self, words: Collection[int]) -> set[int]:
        return {word for search in self._searches for word in search.spelled(words)}

    def by_words(self, weights: Mapping[int, float], limit: int) -> set[Place]:
        return _places(search.by_words(weights, limit) for search in self._searches)

    def by_vector(self, vector: Vectors, limit: int) -> set[Place]:
        return _places(search.by_vector(vector, limit) for search in self._searches)

    def by_id(self, ids: Collection[UUID]) -> set[Place]:
        return _places(documents.numbers_of(self._tx, s, self._kind, ids) for s in self._shelves)

    def entries(self, places: Collection[Place]) -> list[Entry]:
        found: list[Entry] = []
        for own, search in enumerate(self._searches):
            entries = search.entries([number for shelf, number in places if shelf == own])
            found += map(entries.__getitem__, sorted(entries))
        return found


def _places(found: Iterable[list[int]]) -> set[Place]:
    return {(shelf, number) for shelf, numbers in enumerate(found) for number in numbers}
