"""Python's collector of cycles, which has nothing to find in a bounded amount of plain data."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def paused() -> Iterator[None]:
    """Its passes over a growing tree make a large document cost far more for each byte."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
