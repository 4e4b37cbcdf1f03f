"""What recall needs of an index."""

from collections.abc import Collection, Mapping, Sequence
from typing import Protocol
from uuid import UUID

from wellworn.model.search import Entry
from wellworn.text.embedding.vectors import Vectors


class Catalog(Protocol):
    """The documents of one kind that a scope may see; never none."""

    size: int
    mean_length: float

    def frequencies(self, terms: Sequence[str]) -> list[int]:
        """How many documents hold each term."""

    def spelled(self, words: Sequence[str]) -> set[str]:
        """Those of the words that some document holds, spelled just so."""

    def candidates(
        self,
        weights: Mapping[str, float],
        vector: Vectors | None,
        limit: int,
        also: Collection[UUID],
    ) -> list[Entry]:
        """About the best `limit` by any vector, some by words, and those named in `also`."""
