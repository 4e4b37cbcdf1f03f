"""What recall needs of an index."""

from collections.abc import Collection, Mapping, Sequence
from typing import Protocol
from uuid import UUID

from wellworn.model.search import Entry, Place
from wellworn.text.embedding.vectors import Vectors


class Catalog(Protocol):
    """The documents of one kind that a scope may see; at least one. Words are `text.codes`."""

    size: int
    mean_length: float

    def frequencies(self, terms: Sequence[int]) -> list[int]:
        """How many documents hold each term."""

    def spelled(self, words: Collection[int]) -> set[int]:
        """Those of the words that some document holds, spelled just so."""

    def by_words(self, weights: Mapping[int, float], limit: int) -> set[Place]:
        """The documents whose terms weigh most, approximately."""

    def by_vector(self, vector: Vectors, limit: int) -> set[Place]:
        """The documents with the nearest vectors, approximately."""

    def by_id(self, ids: Collection[UUID]) -> set[Place]: ...

    def entries(self, places: Collection[Place]) -> list[Entry]:
        """Oldest first, so that ties fall alike on every engine."""
