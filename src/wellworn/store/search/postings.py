"""An inverted index in memory: sorted integers, each a term's hash above a document's slot."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]

_SLOT = (1 << 24) - 1  # room for 16 million documents, and 40 bits of hash
MOST_READ = 30_000
"""Postings read for one search, rarest terms first. The commoner ones count only in scoring."""
_MOST_RECENT = 100_000
"""New postings are sorted apart up to this many, so that a write does not cost a full sort."""


def _hashes(terms: Sequence[str]) -> Integers:
    # Python's hashes differ between processes, and never leave this one.
    return np.fromiter(map(hash, terms), np.int64, len(terms)) & ~_SLOT


def best(scores: NDArray[np.floating], limit: int) -> NDArray[np.intp]:
    """The places of the highest scores, in no order."""
    if len(scores) <= limit:
        return np.arange(len(scores))
    return np.argpartition(scores, -limit)[-limit:]


class Postings:
    def __init__(self) -> None:
        self._settled: Integers = np.empty(0, np.int64)
        self._recent: Integers = np.empty(0, np.int64)
        self._numbers: Integers = np.empty(0, np.int64)
        self._worth = np.empty(0, np.float32)  # of a match: less in a long document, 0 if removed
        self.removed = 0

    @property
    def size(self) -> int:
        return len(self._numbers)

    def add(self, pages: Iterable[Sequence[tuple[int, str]]]) -> None:
        """Take documents in the order of their numbers, each with its terms as one text."""
        added = [self._recent]
        for page in pages:
            bags = [terms.split() for _, terms in page]
            sizes = np.array([len(bag) for bag in bags])
            slots = np.repeat(np.arange(self.size, self.size + len(page)), sizes)
            postings = np.sort(_hashes([*chain.from_iterable(bags)]) | slots)
            added.append(postings[np.diff(postings, prepend=-1) != 0])
            self._numbers = np.append(self._numbers, [number for number, _ in page])
            self._worth = np.append(self._worth, ((sizes + 1) ** -0.3).astype(np.float32))
        if sum(map(len, added)) > _MOST_RECENT:
            self._settled, self._recent = np.concatenate([self._settled, *added]), added[0][:0]
            self._settled.sort()
        else:
            self._recent = np.sort(np.concatenate(added))

    def remove(self, numbers: Sequence[int]) -> None:
        gone = np.isin(self._numbers, numbers)
        self._worth[gone] = 0
        self.removed += int(gone.sum())

    def frequencies(self, terms: Sequence[str]) -> list[int]:
        if not self.removed:
            return [sum(map(len, runs)) for runs in self._runs(terms)]
        return [
            sum(int(np.count_nonzero(self._worth[run & _SLOT])) for run in runs)
            for runs in self._runs(terms)
        ]

    def heaviest(self, weights: Mapping[str, float], limit: int) -> list[int]:
        terms = sorted(weights, key=weights.__getitem__, reverse=True)
        read: list[Integers] = []
        shares: list[float] = []
        room = MOST_READ
        for term, runs in zip(terms, self._runs(terms), strict=True):
            room -= sum(map(len, runs))
            if room < 0 and read:
                break
            read += runs
            shares += [weights[term]] * len(runs)
        if not read:
            return []
        totals = np.bincount(np.concatenate(read) & _SLOT, np.repeat(shares, [*map(len, read)]))
        slots = np.flatnonzero(totals > 0)
        scores = totals[slots] * self._worth[slots]
        places = best(scores, limit)
        numbers: list[int] = self._numbers[slots[places[scores[places] > 0]]].tolist()
        return numbers

    def _runs(self, terms: Sequence[str]) -> list[list[Integers]]:
        """Each term's postings."""
        hashes = _hashes(terms)
        found: list[list[Integers]] = [[] for _ in terms]
        for part in filter(len, (self._settled, self._recent)):
            starts = part.searchsorted(hashes).tolist()
            ends = part.searchsorted(hashes | _SLOT, side="right").tolist()
            for runs, start, end in zip(found, starts, ends, strict=True):
                if end > start:
                    runs.append(part[start:end])
        return found
