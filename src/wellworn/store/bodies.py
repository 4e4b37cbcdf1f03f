"""Reading the JSON in a `body` column."""

from typing import TypeVar

from wellworn.errors import InputError, StoreError
from wellworn.model.codec import from_json

T = TypeVar("T")


def read_body(kind: type[T], body: str, what: str) -> T:
    """Decode a stored value. Bad JSON raises `StoreError`, since it is not the caller's fault."""
    try:
        return from_json(kind, body, what)
    except InputError as error:
        raise StoreError(f"the store is damaged; restore a backup ({error})") from error
