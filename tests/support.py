"""Helpers that tests in several folders share."""

import os
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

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


POSTGRES = os.environ.get("TEST_POSTGRES_URL", "")


@contextmanager
def postgres_store():
    """The address of a new, empty store: a schema of its own in the tests' database."""
    require(POSTGRES, "needs PostgreSQL: set TEST_POSTGRES_URL to what `.ci/postgres start` prints")
    import psycopg

    schema = f"test_{uuid4().hex}"
    yield f"{POSTGRES}?schema={schema}"
    with psycopg.connect(POSTGRES, autocommit=True) as connection:
        connection.execute(f"DROP SCHEMA IF EXISTS {schema} CASCADE")
