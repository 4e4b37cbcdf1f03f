"""Ids that are the same wherever and whenever they are made."""

from uuid import UUID, uuid5

NIL = UUID(int=0)
_NAMESPACE = UUID("6f1d3c52-9a7e-4b0c-8d55-2e7b1f4a90c3")


def derived_id(*parts: object) -> UUID:
    """A deterministic UUID of the parts. Stores hold these, so this can never change."""
    name = "\x1f".join(map(str, parts)).encode(errors="backslashreplace").decode()
    return uuid5(_NAMESPACE, name)


def short_id(item_id: object) -> str:
    """The first 8 characters, by which people and agents name an item."""
    return str(item_id)[:8]
