"""Limits and offsets, as callers give them."""

from wellworn.errors import InputError

_MORE_THAN_ANY = 2**61
"""No store holds so many rows, and a limit plus an offset still fits a database's integer."""


def checked_count(value: object, what: str, *, least: int = 0) -> int:
    if not isinstance(value, int) or isinstance(value, bool) or value < least:
        raise InputError(f"{what} must be a whole number, {least} or more, not {value!r:.40}")
    return min(value, _MORE_THAN_ANY)


def checked_limit(limit: object) -> int | None:
    """None stands for no limit."""
    return None if limit is None else checked_count(limit, "limit")
