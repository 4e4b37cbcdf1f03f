"""What recall needs of an index."""

from collections.abc import Collection, Mapping, Sequence
from typing import Protocol
from uuid import UUID

from wellworn.model.search import Entry
from wellworn.text.embedding.vectors import Vectors


class Catalog(Protocol):
    """The documents of one kind that a scope may see; never none. Words go by `text.codes`."""

    size: int
    mean_length: float

    def frequencies(self, terms: Sequence[int]) -> list[int]:
        """How many documents hold each term."""

    def spelled(self, words: Collection[int]) -> set[int]:
        """Those of the words that some document holds, spelled just so."""

    def candidates(
        self,
        weights: Mapping[int, float],
        vector: Vectors | None,
        limit: int,
        also: Collection[UUID],
    ) -> list[Entry]:
        """About the best `limit` by any vector, some by words, and those named in `also`."""
