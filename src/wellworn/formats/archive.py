"""The export file: JSON Lines between a header and an end mark, which shows that it is complete."""

import gzip
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from wellworn.errors import FormatError, InputError
from wellworn.formats import limits
from wellworn.formats.fields import mapping
from wellworn.formats.files import atomic_writer, errors_naming
from wellworn.formats.records import ParsedRecord, Position, open_json
from wellworn.model.codec import from_data, to_json
from wellworn.utf8 import LineError

FORMAT = 2
"""The format's version. It rises with any new field, value or type; older ones are still read."""
_HEADER, _END = "wellworn-export", "end"
_OTHER_KIND = (
    "neither a wellworn export nor ProceduralMemory JSON ({}); "
    "for transcripts and episodes, use learn"
)


@dataclass(frozen=True, slots=True)
class ExportRecord:
    type: str
    value: Any
    subject: str = ""


def write(path: Path, project: str, records: Iterable[ExportRecord]) -> None:
    """Write the file atomically, readable by its owner alone. A name in .gz is compressed.

    Of files that exist, only an earlier export or an empty one is replaced.
    """
    if _holds_something_else(path):
        raise FormatError(f"{path} exists and is no wellworn export; name another file")
    lines = (line.encode() for line in lines_of(project, records))
    with atomic_writer(path, private=True) as file:
        if path.suffix == ".gz":
            with gzip.GzipFile("", "wb", fileobj=file) as packed:
                packed.writelines(lines)
        else:
            file.writelines(lines)


def _holds_something_else(path: Path) -> bool:
    if not (os.path.isfile(path) and path.stat().st_size):  # noqa: PTH113 (Path's may raise)
        return False
    try:
        with open_json(path) as file:
            first = next(_items(file.entries(Position())), ParsedRecord(Position()))
    except FormatError:
        return True
    return mapping(first.value).get("type") != _HEADER


def lines_of(project: str, records: Iterable[ExportRecord]) -> Iterator[str]:
    yield to_json(ExportRecord(_HEADER, {"format": FORMAT, "project": project})) + "\n"
    yield from (to_json(record) + "\n" for record in records)
    yield to_json(ExportRecord(_END, None)) + "\n"


def read(path: Path) -> Iterator[tuple[str, ExportRecord]]:
    """Each record, with its position for messages. do-memory-core documents give "wire" records."""
    with errors_naming(path), open_json(path, limits.MAX_EXPORT_VALUES) as file:
        entries = _items(file.entries(Position()))
        first = next(entries, ParsedRecord(Position(), fault="it is empty"))
        if first.fault:
            raise LineError(first.position.line, _OTHER_KIND.format(first.fault))
        if mapping(first.value).get("type") == _HEADER:
            for line, record in _records(chain([first], entries)):
                yield f"{path}: line {line}", record
        elif "description" in mapping(first.value):
            for number, entry in enumerate(chain([first], entries), 1):
                yield f"{path}: document {number}", ExportRecord("wire", _value(entry))
        else:
            raise FormatError(_OTHER_KIND.format('no header, and no "description"'))


def _items(entries: Iterable[ParsedRecord]) -> Iterator[ParsedRecord]:
    for entry in entries:
        if isinstance(entry.value, list):
            yield from (entry._replace(value=item) for item in entry.value)
        else:
            yield entry


def _value(entry: ParsedRecord) -> Any:
    if entry.fault:
        cut = "the file is cut short: " if entry.unfinished else ""
        raise LineError(entry.position.line, cut + entry.fault)
    return entry.value


def _records(entries: Iterable[ParsedRecord]) -> Iterator[tuple[int, ExportRecord]]:
    whole = False
    for entry in entries:
        line, value = entry.position.line, _value(entry)
        try:
            record = from_data(ExportRecord, value, "not a record of an export")
        except InputError as error:
            raise LineError(line, str(error)) from error
        whole = record.type == _END
        if record.type == _HEADER:  # the first line, or that of a second export joined to it
            _check_format(record)
        elif not whole:
            yield line, record
    if not whole:
        raise FormatError("the file is cut short: its end mark is missing")


def _check_format(header: ExportRecord) -> None:
    number = mapping(header.value).get("format")
    if type(number) is not int or number < 1:
        raise FormatError('the "format" in its header is not a number that wellworn writes')
    if number > FORMAT:
        raise FormatError("it was exported by a newer wellworn; upgrade to import it")
