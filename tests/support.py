"""Helpers that tests in several folders share."""

import os
from pathlib import Path

import pytest

DATA = Path(__file__).parent / "data"


def require(available, reason):
    """Skip when something outside the project is missing; under CI that is a failure."""
    if not available:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def add_procedures(address, worker, count):
    """For tests with several processes, which can only run a function that they can import."""
    from wellworn import Memory

    with Memory(address, project="shop") as memory:
        for number in range(count):
            memory.procedures.add(f"Task {worker}-{number}", ["do it"])
