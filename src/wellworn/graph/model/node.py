"""What every part of a graph has in common."""

from collections.abc import Collection
from difflib import get_close_matches

import msgspec

Scalar = bool | int | float | str

# A guess at what was meant compares a name with every other, so it is left out among very many.
MAX_NAMES_COMPARED = 500


class Node(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """An immutable part of a graph. Its document leaves out the fields at their default."""


def suggestion(name: str, known: Collection[str]) -> str:
    """What to add to the message about an unknown name."""
    close = get_close_matches(name, known, n=1) if len(known) <= MAX_NAMES_COMPARED else []
    return f"; did you mean {close[0]!r}?" if close else ""
