"""What an engine provides for search. It only finds candidates: scoring them is shared."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Protocol

from wellworn.model.search import Entry
from wellworn.store.dialect import Transaction
from wellworn.store.search.partitions import Partition
from wellworn.text.embedding.vectors import Vectors


class PartitionSearch(Protocol):
    """One partition, for the length of one transaction. Documents go by number, words by code."""

    def frequencies(self, terms: Sequence[int]) -> list[int]:
        """How many documents hold each term."""

    def spelled(self, words: Iterable[int]) -> set[int]:
        """Those of the words that are among some document's spellings."""

    def by_words(self, weights: Mapping[int, float], limit: int) -> list[int]:
        """The documents whose terms weigh most, approximately."""

    def by_vector(self, vector: Vectors, limit: int) -> list[int]:
        """The documents with the nearest vectors, approximately."""

    def entries(self, numbers: Collection[int]) -> dict[int, Entry]:
        """Those that are still there, and have vectors if the search is by meaning."""


class Engine(Protocol):
    def open(
        self, tx: Transaction, partition: Partition, space: str, dimensions: int
    ) -> PartitionSearch:
        """`space` is empty for a search by words alone."""

    def add_vectors(
        self,
        tx: Transaction,
        partition: Partition,
        space: str,
        dimensions: int,
        vectors: Mapping[int, bytes],
    ) -> None:
        """Index these documents' packed vectors, which `tx` has just saved."""
