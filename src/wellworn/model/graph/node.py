"""What every part of a graph has in common."""

import msgspec

Scalar = bool | int | float | str


class Node(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """An immutable part of a graph. Its document leaves out the fields at their default."""
