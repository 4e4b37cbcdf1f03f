"""Finds the table in a CSV file, whatever its separator and the rows above it."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice

from wellworn.errors import FormatError, InputError
from wellworn.formats.limits import MAX_TABLE_CELLS, MAX_TABLE_ROWS
from wellworn.text.plain import plain
from wellworn.text.words import unhyphenated
from wellworn.utf8 import LineError

SEPARATORS = ",;\t|"
INPUT_PREFIX = "input."
MAX_ROWS_ABOVE_HEADER = 30
_LONGEST_NAME = 100
_TOO_LARGE = f"a timeline holds at most {MAX_TABLE_ROWS:,} rows and {MAX_TABLE_CELLS:,} cells"
# Each column that has a meaning, with the names it may bear, the likeliest first.
COLUMNS = {
    "action": ("action", "actions", "activity", "step", "event"),
    "time": ("time", "timestamp", "seconds", "t", "elapsed", "start", "start time", "datetime"),
    "date": ("date",),
    "observation": ("observation", "observations", "observed", "result"),
    "ok": ("ok", "success", "worked"),
    "note": ("note", "notes", "narration", "comment", "comments"),
    "goal": ("goal",),
    "outcome": ("outcome",),
    "episode": ("episode", "episode id", "demonstration", "demo", "run", "run id"),
}
# Other names of the action's column, tried when `step` or `event` only numbers the rows.
_BESIDE_NUMBERS = ("description", "step description", "step name", "task", "instruction", "what")
_NUMBERING = re.compile(r"(?:[^\W\d]{0,7} ?#?)\d+(?:[.,]\d+)*(?:[eE][-+]\d+|[a-z])?[.):]?")
# Full-width digits and the no-break space become ASCII; zero-width characters go.
_SAME_SIGNS = str.maketrans("０１２３４５６７８９．－\xa0", "0123456789.- ", "\ufeff\u200b")
_UNIT = re.compile(r"\s*[(\[](.*)[)\]]$|[_ ](s|sec|seconds|ms|min|minutes)$", re.IGNORECASE)
_READING = re.compile(r"[^\W\d][\w -]*(\.[\w -]+)+")
_HEADING = re.compile(r"#?\s*(goal|outcome)\s*(?::(.*)|$)", re.IGNORECASE | re.DOTALL)


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    cells: dict[str, str]
    """What is not blank, by the column's meaning or its `object.property`."""


@dataclass(frozen=True, slots=True)
class Table:
    readings: list[str]
    time_unit: str
    rows: list[Row]


@contextmanager
def at_line(line: int) -> Iterator[None]:
    """Turn an `InputError` into a `LineError` at this line."""
    try:
        yield
    except InputError as error:
        raise LineError(line, str(error)) from error


def separator_of(text: str) -> str | None:
    """The separator under which a line near the top is a timeline's header."""
    lines = islice(io.StringIO(text, newline=None), MAX_ROWS_ABOVE_HEADER + 1)
    for line in lines:
        for separator in SEPARATORS:
            if _is_header([cell.strip().strip('"') for cell in line.split(separator)]):
                return separator
    return None


def read_table(text: str) -> Table:
    if max(map(text.count, SEPARATORS)) > MAX_TABLE_CELLS:  # before a row is split
        raise FormatError(_TOO_LARGE)
    separator = separator_of(text)
    if separator is None:
        raise LineError(1, "no header was found: a timeline has the columns time and action")
    records = _records(text, separator)
    heading: dict[str, str] = {}
    for number, header in records:
        if _is_header(header):
            line = number
            break
        heading |= _heading(header, separator)
    else:
        raise LineError(1, "a quotation mark above the header is never closed")
    most = min(MAX_TABLE_ROWS, MAX_TABLE_CELLS // len(header))
    below = [(number, cells) for number, cells in islice(records, most) if cells != header]
    if beyond := next(records, None):
        raise LineError(beyond[0], _TOO_LARGE)
    columns = _columns(header, line, [cells for _, cells in below])
    rows = [
        Row(number, heading | _cells(cells, columns, header, number))
        for number, cells in below
        if not _is_comment(cells, columns)
    ]
    unit = _UNIT.search(header[columns["time"]]) if "time" in columns else None
    readings = [name for name in columns if name not in COLUMNS]
    return Table(readings, (unit[1] or unit[2] or "").lower() if unit else "", rows)


def _records(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    lines = io.StringIO(unicodedata.normalize("NFC", text.rstrip("\x1a\0")), newline=None)
    reader = csv.reader(
        (line.rstrip(" \n") + "\n" for line in lines),
        delimiter=separator,
        skipinitialspace=True,
        strict=True,
    )
    line = 1
    try:
        for record in reader:
            if any(cells := [plain(cell).translate(_SAME_SIGNS).strip() for cell in record]):
                yield line, cells
            elif reader.line_num > 10 * MAX_TABLE_ROWS:  # a spreadsheet may pad with a million
                raise LineError(line, _TOO_LARGE)
            line = reader.line_num + 1
    except csv.Error as error:
        raise LineError(line, f"this row is not valid CSV; check its quotes ({error})") from error


def _plain_name(cell: str) -> str:
    if len(cell) > _LONGEST_NAME:  # a line of another format can be megabytes
        return ""
    return unhyphenated(_UNIT.sub("", cell).casefold()).strip("#:? ")


def _reading_name(cell: str) -> str | None:
    name = re.sub(r"\s*[(\[].*[)\]]$", "", cell)
    if not _READING.fullmatch(name):
        return None
    name = ".".join("_".join(part.split()) for part in name.split("."))
    return re.sub(r"(?i)^input\.", INPUT_PREFIX, name)


def _is_header(cells: list[str]) -> bool:
    names = set(map(_plain_name, cells))
    found = {column for column, aliases in COLUMNS.items() if names.intersection(aliases)}
    found.discard("date")  # too many other tables have one
    if names.intersection(("action", *_BESIDE_NUMBERS)) and "step" in names:
        return True
    if "action" in names and len(cells) == 1:
        return True
    return "action" in found and (len(found) > 1 or any(map(_reading_name, names)))


def _columns(header: list[str], line: int, rows: list[list[str]]) -> dict[str, int]:
    names = [_plain_name(cell) for cell in header]
    chosen = {
        next(alias for alias in aliases if alias in names): column
        for column, aliases in COLUMNS.items()
        if column != "action" and set(names).intersection(aliases)
    }
    chosen[_action_name(names, line, rows)] = "action"
    columns: dict[str, int] = {}
    for index, (cell, name) in enumerate(zip(header, names, strict=True)):
        if column := name and (chosen.get(name) or _reading_name(cell)):
            if column in columns:
                raise LineError(line, f"two columns are named {cell!r}")
            columns[column] = index
    return columns


def _action_name(names: list[str], line: int, rows: list[list[str]]) -> str:
    """The likeliest name for the action's column, of those that do not only number the rows."""
    candidates = [name for name in (*COLUMNS["action"], *_BESIDE_NUMBERS) if name in names]
    for name in candidates:
        index = names.index(name)
        cells = [row[index] for row in rows if any(row[index : index + 1]) and any(row[1:])]
        # "Step 1" and "Step 2" are one series; "Press 1" and "Dial 2" are not.
        series = Counter(re.split(r"\d", cell)[0] for cell in filter(_NUMBERING.fullmatch, cells))
        if name == "action" or 2 * max(series.values(), default=0) <= len(cells):
            return name
    cause = f"the column {candidates[0]!r} only numbers the rows"
    raise LineError(line, f"{cause}; name the one that says what was done `action`")


def _heading(cells: list[str], separator: str) -> dict[str, str]:
    """Reads "Goal: ..." from a row above the header."""
    first, *rest = filter(None, cells)
    found = _HEADING.fullmatch(first)
    if not found:
        return {}
    value = f"{separator} ".join(filter(None, [(found[2] or "").strip(), *rest]))
    return {found[1].lower(): value} if value else {}


def _is_comment(cells: list[str], columns: dict[str, int]) -> bool:
    return cells[0].startswith(("#", "```")) and (columns.get("time") == 0 or not any(cells[1:]))


def _cells(
    cells: list[str], columns: dict[str, int], header: list[str], line: int
) -> dict[str, str]:
    if any(cells[len(header) :]):
        raise LineError(
            line,
            f"this row has {len(cells)} cells and the header {len(header)}; "
            "put quotes around a cell that holds the separator",
        )
    return {name: cells[i] for name, i in columns.items() if i < len(cells) and cells[i]}
