"""Vectors as they are stored: a signed byte for each number."""

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]


def unit(rows: Vectors) -> Vectors:
    """Each row at length 1. A row of zeros stays one."""
    lengths = np.sqrt(np.einsum("...i,...i", rows, rows))[..., None]
    scaled: Vectors = rows / np.maximum(lengths, np.float32(1e-12))
    return scaled


def quantised(rows: Vectors) -> NDArray[np.int8]:
    """Only directions matter, so each row is stretched to fill the bytes and no scale is kept."""
    peaks = np.maximum(np.abs(rows).max(axis=-1, keepdims=True), np.float32(1e-12))
    rounded: NDArray[np.int8] = np.rint(rows * (127 / peaks)).astype(np.int8)
    return rounded


def pack(rows: Vectors) -> bytes:
    return quantised(rows).tobytes()


def unpack(data: bytes, dimensions: int) -> Vectors:
    return unit(np.frombuffer(data, np.int8).reshape(-1, dimensions).astype(np.float32))
