"""Several shelves searched as one, whatever the engine."""

from collections.abc import Collection, Mapping, Sequence
from uuid import UUID

from wellworn.model.search import Entry, ItemKind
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
        self._tx, self._kind = tx, kind
        self._searches = [(shelf, engine.open(tx, shelf, space, dimensions)) for shelf in shelves]
        self.size = sum(shelf.size for shelf in shelves)
        self.mean_length = sum(shelf.length for shelf in shelves) / self.size

    def frequencies(self, terms: Sequence[int]) -> list[int]:
        counts = [search.frequencies(terms) for _, search in self._searches]
        return [*map(sum, zip(*counts, strict=True))]

    def spelled(self, words: Collection[int]) -> set[int]:
        return {word for _, search in self._searches for word in search.spelled(words)}

    def candidates(
        self,
        weights: Mapping[int, float],
        vector: Vectors | None,
        limit: int,
        also: Collection[UUID],
    ) -> list[Entry]:
        found: list[Entry] = []
        for shelf, search in self._searches:
            numbers = set(search.by_words(weights, limit if vector is None else limit // 2))
            if vector is not None:
                numbers.update(search.by_vector(vector, limit))
            if also:
                numbers.update(documents.numbers_of(self._tx, shelf, self._kind, also))
            entries = search.entries(numbers)
            found += map(entries.__getitem__, sorted(entries))  # so that ties fall alike everywhere
        return found
