"""Several partitions searched as one, whatever the engine."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from uuid import UUID

from wellworn.model.search import Entry, ItemKind, Place
from wellworn.store.dialect import Transaction
from wellworn.store.search import documents
from wellworn.store.search.engine import Engine, PartitionSearch
from wellworn.store.search.partitions import Partition
from wellworn.text.embedding.vectors import Vectors


class PartitionCatalog:
    """Satisfies `recall.catalog.Catalog` for the length of one transaction."""

    def __init__(
        self,
        engine: Engine,
        tx: Transaction,
        partitions: Mapping[Partition, ItemKind],
        space: str,
        dimensions: int,
    ) -> None:
        self._tx, self._partitions = tx, partitions
        self._open = lambda partition: engine.open(tx, partition, space, dimensions)
        self.size = sum(partition.size for partition in partitions)
        self.mean_length = sum(partition.length for partition in partitions) / self.size

    @cached_property
    def _searches(self) -> list[PartitionSearch]:
        """Opened late, since opening reads a whole partition, which may not be needed."""
        return [*map(self._open, self._partitions)]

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
        return _places(
            documents.numbers_of(self._tx, *each, ids) for each in self._partitions.items()
        )

    def entries(self, places: Collection[Place]) -> list[Entry]:
        found: list[Entry] = []
        for own, search in enumerate(self._searches):
            entries = search.entries([number for partition, number in places if partition == own])
            found += map(entries.__getitem__, sorted(entries))
        return found


def _places(found: Iterable[list[int]]) -> set[Place]:
    return {(partition, number) for partition, numbers in enumerate(found) for number in numbers}


def engine_for(name: str, *, lasting: bool = False) -> Engine:
    if name == "postgresql":
        from wellworn.store.search.postgres import MirroredSearch, PostgresSearch

        return MirroredSearch() if lasting else PostgresSearch()
    from wellworn.store.search.sqlite import SqliteSearch

    return SqliteSearch()
