"""Checks of what callers pass in. Each returns the value, or raises `InputError` naming `what`."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from wellworn.errors import InputError

T = TypeVar("T")

_MAX_COUNT = 2**61
"""No store holds so many rows, and a limit plus an offset still fits a database's integer."""
_DAY = 86_400
_LONGEST_PATH, _LONGEST_FILE_NAME = 4_096, 255
_SHOWN = 40


def invalid_argument(what: str, wanted: str, value: object) -> InputError:
    """The error "WHAT must be WANTED, not VALUE". A value that may be huge is named by type."""
    if isinstance(value, str):
        shown = repr(value[:_SHOWN]) + "…" * (len(value) > _SHOWN)
    elif value is None or (isinstance(value, int | float) and not abs(value) > 10**_SHOWN):
        shown = repr(value)
    else:
        shown = type(value).__name__
    return InputError(f"{what} must be {wanted}, not {shown}")


def checked_count(value: object, what: str, *, least: int = 0, most: int | None = None) -> int:
    if isinstance(value, int) and not isinstance(value, bool):
        count = min(value, _MAX_COUNT)
        if least <= count and (most is None or count <= most):
            return count
    span = f", {least} or more" if most is None else f" from {least} to {most:,}"
    raise invalid_argument(what, f"a whole number{span}", value)


def checked_limit(limit: object) -> int | None:
    """A count, or None for no limit."""
    return None if limit is None else checked_count(limit, "limit")


def checked_seconds(value: object, what: str) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= _DAY:
        raise invalid_argument(what, f"a number of seconds from 0 to {_DAY:,}", value)
    return value


def checked_flag(value: object, what: str) -> bool:
    if not isinstance(value, bool):
        raise invalid_argument(what, "True or False", value)
    return value


def checked_choice(value: object, what: str, choices: tuple[T, ...]) -> T:
    for choice in choices:
        if isinstance(value, type(choice)) and value == choice:
            return choice
    *others, last = map(repr, choices)
    raise invalid_argument(what, f"{', '.join(others)} or {last}", value)


def checked_kind(value: object, what: str, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise invalid_argument(what, "text" if kind is str else f"of type {kind.__name__}", value)
    return value


def checked_function(value: T, what: str) -> T:
    """A function, or None."""
    if value is not None and not callable(value):
        raise invalid_argument(what, "a function", value)
    return value


def checked_list(value: object, what: str) -> list[Any]:
    """Any iterable as a list, except text and mappings, which a caller passes by mistake."""
    if isinstance(value, str | bytes | Mapping) or not isinstance(value, Iterable):
        raise invalid_argument(what, "a list", value)
    return [*value]


def checked_names(value: T, what: str, kind: type[Any]) -> T:
    """Reject a mapping with a key that the dataclass `kind` lacks: it would be a typo."""
    known = kind.__dataclass_fields__
    if isinstance(value, Mapping) and (unknown := [key for key in value if key not in known]):
        name = repr(str(unknown[0])[:_SHOWN])
        raise InputError(f"{what} has no field {name}; its fields are {', '.join(known)}")
    return value


def checked_path(value: object, what: str) -> Path:
    """A valid path, with `~` expanded."""
    text = os.fspath(value) if isinstance(value, os.PathLike) else value
    if not isinstance(text, str) or not _is_path(text):
        raise invalid_argument(what, "a path", text)
    return Path(os.path.expanduser(text))  # noqa: PTH111 (Path's raises for a bad ~name)


def _is_path(text: str) -> bool:
    try:
        encoded = os.fsencode(text)
    except UnicodeError:
        return False
    names = encoded.replace(b"\\", b"/").split(b"/")
    fits = len(encoded) < _LONGEST_PATH and max(map(len, names)) <= _LONGEST_FILE_NAME
    return bool(text) and "\0" not in text and fits
