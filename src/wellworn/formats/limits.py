"""Limits on what is read. Each is far above real use; docs/formats.md states them."""

from wellworn.errors import FormatError

MEGABYTE = 1 << 20

MAX_RECORD_BYTES = 64 * MEGABYTE
"""One line, or a file that is one JSON document."""
MAX_RECORD_VALUES = 3_000_000
"""Parsed, a list of empty lists takes twenty times its size."""
MAX_DEPTH = 64
"""Of a step's input or state. Everything that later walks one does so by recursion."""
MAX_EXPANSION = 250
"""Of a gzip file. Transcripts expand ten times, a bomb a thousand."""
FREE_EXPANSION_BYTES = 16 * MEGABYTE
MAX_BAD_LINES = 1000
MAX_UNKNOWN_RECORDS = 200
"""How far into a file we look for a record that tells its format."""
MAX_TASK_STEPS = 2000
MAX_TASK_CHARACTERS = 16 * MEGABYTE
"""A task that passes either of these goes on in a further episode, so memory stays bounded."""


def measure(value: object, depth: int = 0) -> int:
    """About how many characters a JSON value holds. Refuses one that is nested too deeply."""
    if isinstance(value, str):
        return len(value) + 1
    if not isinstance(value, dict | list):
        return 8
    if depth >= MAX_DEPTH:
        raise FormatError(f"a value is nested more than {MAX_DEPTH} levels deep")
    items = [*value, *value.values()] if isinstance(value, dict) else value
    return 8 + sum(measure(item, depth + 1) for item in items)
