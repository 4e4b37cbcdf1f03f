"""Reading the JSON in a `body` column."""

from typing import TypeVar

from wellworn.errors import InputError, StoreError
from wellworn.model.codec import from_json

T = TypeVar("T")


def read_body(kind: type[T], body: str, what: str) -> T:
    """One that cannot be read is the store's fault, and not the caller's."""
    try:
        return from_json(kind, body, what)
    except InputError as error:
        raise StoreError(f"the store is damaged; restore a backup ({error})") from error
