"""Several shelves searched as one, whatever the engine."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from uuid import UUID

from wellworn.model.search import Entry, ItemKind, Place
from wellworn.store.dialect import Transaction
from wellworn.store.search import documents
from wellworn.store.search.engine import Engine, ShelfSearch
from wellworn.store.search.shelves import Shelf
from wellworn.text.embedding.vectors import Vectors


class ShelvedCatalog:
    """Satisfies `recall.catalog.Catalog` for the length of one transaction."""

    def __init__(
        self,
        engine: Engine,
        tx: Transaction,
        shelves: Mapping[Shelf, ItemKind],
        space: str,
        dimensions: int,
    ) -> None:
        self._tx, self._shelves = tx, shelves
        self._open = lambda shelf: engine.open(tx, shelf, space, dimensions)
        self.size = sum(shelf.size for shelf in shelves)
        self.mean_length = sum(shelf.length for shelf in shelves) / self.size

    @cached_property
    def _searches(self) -> list[ShelfSearch]:
        """Late, since a new process reads a whole shelf to open it, and may not need this one."""
        return [*map(self._open, self._shelves)]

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
        return _places(documents.numbers_of(self._tx, *each, ids) for each in self._shelves.items())

    def entries(self, places: Collection[Place]) -> list[Entry]:
        found: list[Entry] = []
        for own, search in enumerate(self._searches):
            entries = search.entries([number for shelf, number in places if shelf == own])
            found += map(entries.__getitem__, sorted(entries))
        return found


def _places(found: Iterable[list[int]]) -> set[Place]:
    return {(shelf, number) for shelf, numbers in enumerate(found) for number in numbers}


def engine_for(name: str, *, lasting: bool = False) -> Engine:
    if name == "postgresql":
        from wellworn.store.search.postgres import MirroredSearch, PostgresSearch

        return MirroredSearch() if lasting else PostgresSearch()
    from wellworn.store.search.sqlite import SqliteSearch

    return SqliteSearch()
