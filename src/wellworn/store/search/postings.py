"""An inverted index in memory: sorted integers, each a term's code above a document's slot."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from wellworn.text import codes

Integers = NDArray[np.int64]

_SLOT_BITS = 30
_SLOT = (1 << _SLOT_BITS) - 1
_MAX_RECENT = 100_000
"""New postings are sorted apart up to this many, so that a write does not cost a full sort."""


def most_read(documents: int) -> int:
    """Postings read for one search, rarest terms first. The commoner ones count only in scoring."""
    return min(max(documents, 5_000), 30_000)


def _best(scores: NDArray[np.floating], limit: int) -> NDArray[np.intp]:
    """The places of the highest scores, in no order."""
    if len(scores) <= limit:
        return np.arange(len(scores))
    return scores.argpartition(-limit)[-limit:]


class Postings:
    def __init__(self) -> None:
        self._settled: Integers = np.empty(0, np.int64)
        self._recent: Integers = np.empty(0, np.int64)
        self._numbers: Integers = np.empty(0, np.int64)
        self._worth = np.empty(0)  # of a match: less in a long document, 0 if removed
        self.removed = 0

    @property
    def size(self) -> int:
        return len(self._numbers)

    def add(self, pages: Iterable[Sequence[tuple[int, bytes]]]) -> None:
        """Take documents in the order of their numbers, each with its packed terms."""
        added = [self._recent]
        for page in pages:
            numbers, packs = zip(*page, strict=True)
            terms = np.frombuffer(b"".join(packs), codes.DTYPE)
            sizes = np.array([len(pack) // terms.itemsize for pack in packs])
            postings = terms.astype(np.int64) << _SLOT_BITS
            postings |= np.arange(self.size, self.size + len(page)).repeat(sizes)
            postings.sort()
            added.append(postings[np.diff(postings, prepend=-1) != 0])
            self._numbers = np.append(self._numbers, numbers)
            self._worth = np.append(self._worth, (sizes + 1) ** -0.3)
        if sum(map(len, added)) > _MAX_RECENT:
            self._settled, self._recent = np.concatenate([self._settled, *added]), added[0][:0]
            self._settled.sort()
        else:
            self._recent = np.sort(np.concatenate(added))

    def remove(self, numbers: Sequence[int]) -> None:
        gone = np.isin(self._numbers, numbers)
        self._worth[gone] = 0
        self.removed += int(gone.sum())

    def frequencies(self, terms: Sequence[int]) -> list[int]:
        counts = [0] * len(terms)
        for place, run in self._runs(terms):
            counts[place] += (
                int(np.count_nonzero(self._worth[run & _SLOT])) if self.removed else len(run)
            )
        return counts

    def heaviest(self, weights: Mapping[int, float], limit: int) -> list[int]:
        terms = sorted(weights, key=weights.__getitem__, reverse=True)
        read: list[Integers] = []
        shares: list[float] = []
        room = most_read(self.size)
        for place, run in self._runs(terms):
            room -= len(run)
            if room < 0 and place:
                break
            read.append(run)
            shares.append(weights[terms[place]])
        if not read:
            return []
        each_share = np.array(shares).repeat([*map(len, read)])
        scores = np.bincount(np.concatenate(read) & _SLOT, each_share, self.size) * self._worth
        [slots] = (scores > 0).nonzero()
        numbers: list[int] = self._numbers[slots[_best(scores[slots], limit)]].tolist()
        return numbers

    def _runs(self, terms: Sequence[int]) -> list[tuple[int, Integers]]:
        """The terms' postings in the terms' order, each with its term's place."""
        bounds = [bound << _SLOT_BITS for term in terms for bound in (term, term + 1)]
        parts = [
            (p, p.searchsorted(bounds).tolist()) for p in (self._settled, self._recent) if len(p)
        ]
        return [
            (place // 2, part[ends[place] : ends[place + 1]])
            for place in range(0, len(bounds), 2)
            for part, ends in parts
            if ends[place] < ends[place + 1]
        ]
