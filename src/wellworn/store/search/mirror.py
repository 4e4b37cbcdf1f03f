"""A partition in memory, kept current by reading only what has changed."""

import threading
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from wellworn.model.search import Entry
from wellworn.store.dialect import Row, Transaction
from wellworn.store.search import entries
from wellworn.store.search.neighbours import Neighbours
from wellworn.store.search.partitions import Partition
from wellworn.store.search.postings import Postings
from wellworn.text import codes
from wellworn.text.embedding.vectors import Vectors

MAX_HELD = 20_000
"""Up to this size a partition's entries are held too, in about 70 MB. A larger one's are read."""
_PAGE = 2_000  # rows read at once


class Mirror:
    """Safe to share between threads. It may be ahead of a transaction that began earlier."""

    def __init__(self, space: str, dimensions: int) -> None:
        self._space = space
        self._postings = Postings()
        self._neighbours = Neighbours(dimensions)
        self._spellings: set[int] = set()
        self._documents: dict[int, Row] = {}
        self._vectors: dict[int, bytes] = {}
        self._clock = 0
        self._lock = threading.Lock()

    @property
    def is_worn(self) -> bool:
        """Whether so much has been removed that starting again is the cheaper way."""
        return self._postings.removed > self._postings.size // 4

    def follow(self, tx: Transaction, partition: Partition) -> None:
        """By meaning, only as far as it is embedded: till then a changed item stays as it was."""
        clock = min(partition.clock, partition.embedded) if self._space else partition.clock
        with self._lock:
            if clock > self._clock:
                partition = replace(partition, clock=clock)
                self._drop_removed(tx, partition)
                self._postings.add(self._new_documents(tx, partition))
                if self._space:
                    self._add_vectors(tx, partition)
                self._clock = clock

    def _drop_removed(self, tx: Transaction, partition: Partition) -> None:
        sql = (
            "SELECT number FROM removals WHERE project = ? AND shelf = ? AND clock BETWEEN ? AND ?"
        )
        if self._clock and (
            rows := tx.rows(sql, [*partition.key, self._clock + 1, partition.clock])
        ):
            removed = [number for (number,) in rows]
            self._postings.remove(removed)
            self._neighbours.remove(removed)
            for number in removed:
                self._documents.pop(number, None)
                self._vectors.pop(number, None)

    def _new_documents(
        self, tx: Transaction, partition: Partition
    ) -> Iterator[list[tuple[int, bytes]]]:
        held = partition.size <= MAX_HELD
        sql = f"SELECT number, spellings, {entries.COLUMNS if held else '0, terms'} FROM documents"
        for rows in _pages(tx, f"{sql} WHERE", [], partition, self._clock):
            spellings = np.sort(np.frombuffer(b"".join([row[1] for row in rows]), codes.DTYPE))
            self._spellings.update(spellings[np.diff(spellings, prepend=0) != 0].tolist())
            if held:
                self._documents.update((row[0], row[2:]) for row in rows)
            yield [(row[0], row[3]) for row in rows]

    def _add_vectors(self, tx: Transaction, partition: Partition) -> None:
        held = partition.size <= MAX_HELD
        sql = f"SELECT number, data{', details' if held else ''} FROM vectors WHERE space = ? AND"
        for rows in _pages(tx, sql, [self._space], partition, self._clock):
            self._neighbours.add([row[:2] for row in rows])
            if held:
                self._vectors.update((number, views + details) for number, views, details in rows)

    def frequencies(self, terms: Sequence[int]) -> list[int]:
        with self._lock:
            return self._postings.frequencies(terms)

    def spelled(self, words: Iterable[int]) -> set[int]:
        with self._lock:
            return self._spellings.intersection(words)

    def by_words(self, weights: Mapping[int, float], limit: int) -> list[int]:
        with self._lock:
            return self._postings.heaviest(weights, limit)

    def by_vector(self, vector: Vectors, limit: int) -> list[int]:
        with self._lock:
            return self._neighbours.nearest(vector, limit)

    def held(self, numbers: Collection[int]) -> dict[int, Entry]:
        """The entries that need no reading."""
        with self._lock:
            return {
                number: Entry._make((*self._documents[number], self._vectors.get(number, b"")))
                for number in numbers
                if number in self._documents and (number in self._vectors or not self._space)
            }


def _pages(
    tx: Transaction, sql: str, first: list[str], partition: Partition, after: int
) -> Iterator[list[Row]]:
    sql += " project = ? AND shelf = ? AND number > ? AND number <= ? ORDER BY number LIMIT ?"
    while rows := tx.rows(sql, [*first, *partition.key, after, partition.clock, _PAGE]):
        yield rows
        if len(rows) < _PAGE:
            return
        after = rows[-1][0]
