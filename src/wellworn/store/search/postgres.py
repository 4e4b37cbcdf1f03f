"""Finding candidates on PostgreSQL: a GIN index of terms, and an HNSW index of vectors."""

import math
import time
from collections.abc import Collection, Iterable, Mapping, Sequence

import numpy as np

from wellworn.model.codec import to_json
from wellworn.model.search import Entry
from wellworn.store.dialect import Transaction
from wellworn.store.search import entries
from wellworn.store.search.engine import PartitionSearch
from wellworn.store.search.partitions import Partition
from wellworn.store.search.sqlite import SqliteSearch
from wellworn.text.embedding.vectors import Vectors, search_rows

EXACT_UP_TO = 2_000
"""A partition of this many documents or fewer is scanned, which is exact and about as quick."""
MAX_MIRRORED = 200_000
CHECK_SECONDS = 1.0
_WIDTHS = (384, 1024, 3072)  # one for each index in the migration
_MAX_READ = 3_000  # postings for one search, rarest terms first
_POINTS_PER_PLACE = 3  # a document with cues has several points, and they come up together


def _literal(vector: Vectors) -> tuple[int, str]:
    """Padded to the width of an index. Of a wider vector, the start finds the candidates."""
    width = next((width for width in _WIDTHS if width >= len(vector)), _WIDTHS[-1])
    numbers = (
        np.pad(vector[:width], (0, max(0, width - len(vector)))).astype(float).round(4).tolist()
    )
    return width, to_json(numbers)


class PostgresSearch:
    """Holds nothing, so that every server on one database gives the same answers."""

    def open(
        self, tx: Transaction, partition: Partition, space: str, dimensions: int
    ) -> PartitionSearch:
        return _PartitionSearch(tx, partition, space)

    def add_vectors(
        self,
        tx: Transaction,
        partition: Partition,
        space: str,
        dimensions: int,
        vectors: Mapping[int, bytes],
    ) -> None:
        tx.run_many(
            "INSERT INTO points SELECT project, shelf, number, space, ?, ?, ?::halfvec "
            "FROM vectors WHERE project = ? AND shelf = ? AND number = ? AND space = ? "
            "ON CONFLICT DO NOTHING",
            (
                [place, *_literal(row * np.float32(0.5)), *partition.key, number, space]
                for number, data in vectors.items()
                for place, row in enumerate(search_rows([data], dimensions))
            ),
        )


class MirroredSearch(PostgresSearch):
    """For a process that lives long. Asking the database would take half of a recall's time."""

    def __init__(self) -> None:
        self._mirrors, self._started = SqliteSearch(), ""
        self._next_check = -math.inf

    def open(
        self, tx: Transaction, partition: Partition, space: str, dimensions: int
    ) -> PartitionSearch:
        if partition.size > MAX_MIRRORED:
            return super().open(tx, partition, space, dimensions)
        if time.monotonic() >= self._next_check:
            # A replica that took over, or a backup, may lack changes that a mirror has.
            [(started,)] = tx.rows(
                "SELECT pg_postmaster_start_time() || ' ' || 'shelves'::regclass::oid"
            )
            if started != self._started:
                self._mirrors, self._started = SqliteSearch(), started
            self._next_check = time.monotonic() + CHECK_SECONDS
        return self._mirrors.open(tx, partition, space, dimensions)


class _PartitionSearch:
    def __init__(self, tx: Transaction, partition: Partition, space: str) -> None:
        self._tx, self._partition, self._space = tx, partition, space
        self._counts: dict[int, int] = {}

    def frequencies(self, terms: Sequence[int]) -> list[int]:
        if unknown := [term for term in terms if term not in self._counts]:
            self._counts |= dict.fromkeys(unknown, 0) | self._counted(self._partition.name, unknown)
        return [self._counts[term] for term in terms]

    def spelled(self, words: Iterable[int]) -> set[int]:
        return set(self._counted(f"{self._partition.name} spelled", list(words)))

    def by_words(self, weights: Mapping[int, float], limit: int) -> list[int]:
        terms: list[int] = []
        room = _MAX_READ
        counts = dict(zip(weights, self.frequencies(list(weights)), strict=True))
        for term in sorted(filter(counts.get, weights), key=counts.__getitem__):
            room -= counts[term]
            if room < 0 and terms:
                break
            terms.append(term)
        if not terms:
            return []
        rows = self._tx.rows(
            """SELECT number FROM unnest(?::bigint[], ?::float8[]) AS asked (term, weight),
            LATERAL (SELECT project, shelf, number, size FROM postings
                     WHERE terms @> ARRAY[term_key(?, ?, term)] LIMIT ?) AS holder
            WHERE project = ? AND shelf = ? GROUP BY number, size
            ORDER BY sum(weight) * power(size + 1, -0.3::float8) DESC, number LIMIT ?""",
            [
                *(terms, [float(weights[term]) for term in terms]),
                *(*self._partition.key, _MAX_READ, *self._partition.key, limit),
            ],
        )
        return [number for (number,) in rows]

    def by_vector(self, vector: Vectors, limit: int) -> list[int]:
        width, point = _literal(vector)
        wanted = limit * _POINTS_PER_PLACE
        found: list[int] = []
        if self._partition.size > EXACT_UP_TO:
            # The primary key cannot serve this form of the filter, so the planner takes the index.
            where = f"width = {width} AND (project, shelf, space) IS NOT DISTINCT FROM (?, ?, ?)"
            found = self._nearest(where, f"point::halfvec({width})", point, wanted)
        if len(found) < wanted:  # the index gives up when other projects' points crowd it
            found = self._nearest("project = ? AND shelf = ? AND space = ?", "point", point, wanted)
        return list(dict.fromkeys(found))[:limit]

    def entries(self, numbers: Collection[int]) -> dict[int, Entry]:
        return entries.read(self._tx, self._partition, self._space, numbers)

    def _nearest(self, where: str, column: str, point: str, limit: int) -> list[int]:
        rows = self._tx.rows(
            f"SELECT {column} <#> ?::halfvec AS distance, number FROM points WHERE {where} "
            "ORDER BY distance LIMIT ?",
            [point, *self._partition.key, self._space, limit],
        )
        return [number for _, number in sorted(rows)]

    def _counted(self, partition: str, terms: list[int]) -> dict[int, int]:
        if not terms:
            return {}
        project = self._partition.project
        rows = self._tx.rows(
            """SELECT term, documents FROM unnest(?::bigint[]) AS term,
            LATERAL (SELECT documents FROM term_counts
                     WHERE project = ? AND key = term_key(?, ?, term) LIMIT 1) AS counted""",
            [terms, project, project, partition],
        )
        return dict(rows)
