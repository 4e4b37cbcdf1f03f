"""Limits on what is read. Each is far above real use; docs/formats.md states them."""

from wellworn.errors import FormatError

MEGABYTE = 1_000_000

MAX_RECORD_BYTES = 64 * MEGABYTE
"""One line, or a file that is one JSON document or one table."""
MAX_SKIPPED_BYTES = 256 * MEGABYTE
"""How far we look for the end of a line that is too long."""
MAX_RECORD_VALUES = 3_000_000
"""JSON values in one record. Parsed, a list of empty lists takes twenty times its size."""
MAX_EXPORT_VALUES = 12_000_000
"""In a line of an export, which holds a procedure with all its versions."""
MAX_DEPTH = 64
"""The nesting of a step's input or state, which later code walks by recursion."""
MAX_EXPANSION = 250
"""The compression ratio of a file. Transcripts expand ten times, a bomb a thousand."""
FREE_EXPANSION_BYTES = 16 * MEGABYTE
MAX_BAD_LINES = 1000
MAX_UNKNOWN_RECORDS = 200
"""How far into a file we look for a record that tells its format."""
MAX_FOLDER_DEPTH = 100

MAX_EPISODE_STEPS = 100_000
MAX_TASK_STEPS = 2000
MAX_TASK_CHARACTERS = 16 * MEGABYTE
"""A task past either limit continues in a new episode, which bounds memory."""
LONG_TASK_STEPS = 400
LONG_TASK_CHARACTERS = 2 * MEGABYTE
"""Past either, a task is split at the next prompt, since each turn rereads the last episode."""
MAX_BUFFERED_CHARACTERS = MEGABYTE
"""How much of the finished tasks is kept for a rewind: about what a model's context holds."""

MAX_TABLE_ROWS = 200_000
MAX_TABLE_CELLS = 3_000_000

MAX_NARRATION_BYTES = 2 * MEGABYTE
MAX_SENTENCES = 10_000

MAX_GRAPH_BYTES = 16 * MEGABYTE
MAX_GRAPH_VALUES = 1_000_000
MAX_GRAPH_DEPTH = 48
MAX_ALIASED_VALUES = 20_000
MAX_ALIASED_CHARACTERS = 1_000_000
"""What YAML aliases may expand to. A few nested ones can stand for billions of values."""
MAX_SOURCES_BYTES = 256 * MEGABYTE

MAX_MARKDOWN_BYTES = MEGABYTE
MAX_FRONT_MATTER = 20_000
MAX_MARKDOWN_WARNINGS = 1_000_000
"""In characters, counted again for each procedure: a warning goes to all under its heading."""


def measure(value: object, depth: int = 0) -> int:
    """About how many characters a JSON value holds. Refuses one that is nested too deeply."""
    if isinstance(value, str):
        return len(value) + 1
    if not isinstance(value, dict | list):
        return 8
    if depth >= MAX_DEPTH:
        raise FormatError(f"a value is nested more than {MAX_DEPTH} levels deep")
    items = [*value, *value.values()] if isinstance(value, dict) else value
    return 8 + sum([len(x) + 1 if type(x) is str else measure(x, depth + 1) for x in items])


def check_steps(count: int) -> None:
    if count > MAX_EPISODE_STEPS:
        raise FormatError(f"more than {MAX_EPISODE_STEPS:,} steps, the limit for one episode")
