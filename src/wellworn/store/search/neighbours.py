"""Nearest vectors in memory: a scan of sign bits, then the exact cosines of a shortlist."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from wellworn.text.embedding.vectors import Vectors, quantised, search_rows

_FEWEST_TO_CENTRE = 200
_ROWS_PER_PLACE = 3  # a document with cues has several rows, and they tend to come up together


def shortlist_length(rows: int) -> int:
    """How many of the rows nearest by their bits are compared exactly."""
    return min(max(rows // 50, 130), 800)


class Neighbours:
    def __init__(self, dimensions: int) -> None:
        self._dimensions = dimensions
        self._size = 0
        self._rows = np.empty((0, dimensions), np.int8)
        self._scales = np.empty(0, np.float32)  # 0 for a removed row
        self._numbers = np.empty(0, np.int64)
        self._bits = np.empty((-(-dimensions // 64), 0), np.uint64)  # by column, to scan fast
        self._centre = np.zeros(dimensions, np.float32)

    def add(self, documents: Sequence[tuple[int, bytes]]) -> None:
        packs = [data for _, data in documents]
        rows = search_rows(packs, self._dimensions)
        counts = [len(data) // self._dimensions - 1 for data in packs]
        if not self._size and len(rows) >= _FEWEST_TO_CENTRE:
            # Texts of one field agree in many signs; around their centre every bit tells.
            self._centre = rows.mean(axis=0) / 2
        start, end = self._size, self._size + len(rows)
        self._make_room(end)
        self._rows[start:end] = quantised(rows)
        self._scales[start:end] = np.abs(rows).max(axis=1)
        self._numbers[start:end] = np.repeat([number for number, _ in documents], counts)
        self._bits[:, start:end] = self._signs(rows * np.float32(0.5)).T
        self._size = end

    def remove(self, numbers: Sequence[int]) -> None:
        self._scales[: self._size][np.isin(self._numbers[: self._size], numbers)] = 0

    def nearest(self, vector: Vectors, limit: int) -> list[int]:
        places = self._shortlist(vector)
        scales = self._scales[places]
        scores = np.vecdot(self._rows.take(places, axis=0).astype(np.float32), vector) * scales
        order = (-scores).argsort()
        ranked = places[order[scales[order] > 0][: limit * _ROWS_PER_PLACE]]
        return list(dict.fromkeys(self._numbers[ranked].tolist()))[:limit]

    def _shortlist(self, vector: Vectors) -> NDArray[np.intp]:
        length = shortlist_length(self._size)
        if self._size <= 3 * length:
            return np.arange(self._size)
        differing = np.bitwise_count(self._bits[:, : self._size] ^ self._signs(vector[None]).T)
        distances = np.add.reduce(differing, dtype=np.uint16)
        furthest = np.partition(distances, length)[length]
        nearest: NDArray[np.intp] = (distances <= furthest).nonzero()[0]
        # Many copies of one text would make a tie of any size.
        return nearest if len(nearest) < 2 * length else distances.argpartition(length)[:length]

    def _signs(self, rows: Vectors) -> NDArray[np.uint64]:
        signs = np.zeros((len(rows), len(self._bits) * 64), np.bool_)
        signs[:, : self._dimensions] = rows > self._centre
        return np.packbits(signs, axis=1).view(np.uint64)

    def _make_room(self, size: int) -> None:
        if size > len(self._numbers):
            more = size + size // 4 - len(self._numbers)
            self._rows = np.pad(self._rows, ((0, more), (0, 0)))
            self._scales = np.pad(self._scales, (0, more))
            self._numbers = np.pad(self._numbers, (0, more))
            self._bits = np.pad(self._bits, ((0, 0), (0, more)))
