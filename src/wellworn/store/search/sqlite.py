"""Finding candidates on SQLite: each process mirrors a shelf in memory and reads only changes."""

import threading
from collections import OrderedDict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from wellworn.store.dialect import Row, Transaction
from wellworn.store.search.neighbours import Neighbours
from wellworn.store.search.postings import Postings
from wellworn.store.search.shelves import Shelf
from wellworn.text.embedding.vectors import Vectors

MOST_MIRRORS = 512
"""A server meets subjects without end; the shelves searched longest ago are read again."""
_PAGE = 2_000  # rows held at once while a shelf is read


class SqliteSearch:
    def __init__(self) -> None:
        self._mirrors: OrderedDict[tuple[str, ...], Mirror] = OrderedDict()
        self._lock = threading.Lock()

    def open(self, tx: Transaction, shelf: Shelf, space: str, dimensions: int) -> "Mirror":
        key = (*shelf.key, space)
        with self._lock:
            mirror = self._mirrors.pop(key, None)
            if mirror is None or mirror.is_worn:
                mirror = Mirror(space, dimensions)
            # Put back only once it is whole, so that an interrupted read leaves nothing half done.
            mirror.follow(tx, shelf)
            self._mirrors[key] = mirror
            if len(self._mirrors) > MOST_MIRRORS:
                self._mirrors.popitem(last=False)
        return mirror

    def add_vectors(
        self,
        tx: Transaction,
        shelf: Shelf,
        space: str,
        dimensions: int,
        vectors: Mapping[int, bytes],
    ) -> None:
        """Nothing to do: a mirror reads them when it is next opened."""


class Mirror:
    def __init__(self, space: str, dimensions: int) -> None:
        self._space = space
        self._postings = Postings()
        self._neighbours = Neighbours(dimensions)
        self._spellings: set[str] = set()
        self._clock = self._embedded = 0
        self._lock = threading.Lock()

    @property
    def is_worn(self) -> bool:
        """Whether so much has been removed that starting again is the cheaper way."""
        return self._postings.removed > self._postings.size // 4

    def follow(self, tx: Transaction, shelf: Shelf) -> None:
        with self._lock:
            if shelf.clock > self._clock:
                self._follow_documents(tx, shelf)
            if self._space and shelf.embedded > self._embedded:
                sql = "SELECT number, data FROM vectors WHERE space = ? AND"
                for rows in _pages(tx, sql, [self._space, *shelf.key], self._embedded):
                    self._neighbours.add(rows)
                self._embedded = shelf.embedded

    def _follow_documents(self, tx: Transaction, shelf: Shelf) -> None:
        if self._clock:
            sql = "SELECT number FROM removals WHERE project = ? AND shelf = ? AND clock > ?"
            if removed := [number for (number,) in tx.rows(sql, [*shelf.key, self._clock])]:
                self._postings.remove(removed)
                self._neighbours.remove(removed)
        self._postings.add(self._new_documents(tx, shelf))
        self._clock = shelf.clock

    def _new_documents(self, tx: Transaction, shelf: Shelf) -> Iterator[list[Row]]:
        sql = "SELECT number, terms, spellings FROM documents WHERE"
        for rows in _pages(tx, sql, shelf.key, self._clock):
            self._spellings.update(" ".join(row[2] for row in rows).split())
            yield [row[:2] for row in rows]

    def frequencies(self, terms: Sequence[str]) -> list[int]:
        with self._lock:
            return self._postings.frequencies(terms)

    def spelled(self, words: Iterable[str]) -> set[str]:
        with self._lock:
            return self._spellings.intersection(words)

    def by_words(self, weights: Mapping[str, float], limit: int) -> list[int]:
        with self._lock:
            return self._postings.heaviest(weights, limit)

    def by_vector(self, vector: Vectors, limit: int) -> list[int]:
        with self._lock:
            return self._neighbours.nearest(vector, limit)


def _pages(tx: Transaction, sql: str, key: Sequence[str], after: int) -> Iterator[list[Row]]:
    sql += " project = ? AND shelf = ? AND number > ? ORDER BY number LIMIT ?"
    while rows := tx.rows(sql, [*key, after, _PAGE]):
        yield rows
        after = rows[-1][0]
