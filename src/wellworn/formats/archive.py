"""The export file: JSON Lines, from a header to an end mark that shows the file to be whole."""

import gzip
import json
import os
import re
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, cast

from wellworn.errors import FormatError, InputError
from wellworn.model.codec import from_json, to_json

FORMAT = 1
MAX_LINE_BYTES = 64_000_000
_HEADER, _END = "wellworn-export", "end"


@dataclass(frozen=True, slots=True)
class Record:
    type: str
    value: Any
    subject: str = ""


def write(path: Path, project: str, records: Iterable[Record]) -> None:
    """Replace the file at once, readable by its owner alone. A name in .gz is compressed."""
    try:
        handle, partial = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
        try:
            with os.fdopen(handle, "wb") as file:
                lines = (line.encode() for line in lines_of(project, records))
                if path.suffix == ".gz":
                    with gzip.GzipFile("", "wb", fileobj=file) as packed:
                        packed.writelines(lines)
                else:
                    file.writelines(lines)
                file.flush()
                os.fsync(file.fileno())
            Path(partial).replace(path)
        finally:
            Path(partial).unlink(missing_ok=True)
    except OSError as error:
        raise FormatError(f"{path} cannot be written: {error.strerror}") from error


def lines_of(project: str, records: Iterable[Record]) -> Iterator[str]:
    yield to_json(Record(_HEADER, {"format": FORMAT, "project": project})) + "\n"
    yield from (to_json(record) + "\n" for record in records)
    yield to_json(Record(_END, None)) + "\n"


def read(path: Path) -> Iterator[tuple[str, Record]]:
    """Each record with its place. A file of do-memory-core documents gives "wire" records."""
    try:
        with path.open("rb") as raw:
            packed = raw.peek(2).startswith(b"\x1f\x8b")
            file = cast("IO[bytes]", gzip.GzipFile(fileobj=raw) if packed else raw)
            lines = _lines(path, file)
            _, first = next(lines, ("", b""))
            if _is_header(first):
                _check_format(path, _record(f"{path}, line 1", first))
                yield from _records(path, lines)
            else:
                yield from _wire_documents(path, first + file.read(MAX_LINE_BYTES))
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise FormatError(f"{path} cannot be read: {cause}") from error


def _lines(path: Path, file: IO[bytes]) -> Iterator[tuple[str, bytes]]:
    for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_BYTES + 1), b""), 1):
        if len(line) > MAX_LINE_BYTES:
            raise FormatError(f"{path}, line {number}: longer than {MAX_LINE_BYTES:,} bytes")
        if line := line.removeprefix(b"\xef\xbb\xbf").strip():
            yield f"{path}, line {number}", line


def _is_header(line: bytes) -> bool:
    """A tool that rewrites JSON may have put the keys in another order."""
    return re.search(rb'"type": *"%b"' % _HEADER.encode(), line) is not None


def _record(place: str, line: bytes) -> Record:
    try:
        return from_json(Record, line, place)
    except InputError as error:
        raise FormatError(str(error)) from error


def _check_format(path: Path, header: Record) -> None:
    number = header.value.get("format") if isinstance(header.value, dict) else None
    if not isinstance(number, int | float):
        raise FormatError(f'{path}: the "format" in its header is not a number')
    if number != FORMAT:
        raise FormatError(f"{path} was exported by a newer wellworn; upgrade to import it")


def _records(path: Path, lines: Iterator[tuple[str, bytes]]) -> Iterator[tuple[str, Record]]:
    whole = False
    for place, line in lines:
        record = _record(place, line)
        whole = record.type == _END
        if record.type == _HEADER:  # two exports, one after the other
            _check_format(path, record)
        elif not whole:
            yield place, record
    if not whole:
        raise FormatError(f"{path} is cut short: its end mark is missing")


def _wire_documents(path: Path, text: bytes) -> Iterator[tuple[str, Record]]:
    try:
        found = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise FormatError(
            f"{path} is neither a wellworn export nor ProceduralMemory JSON in UTF-8 ({error}); "
            "for transcripts and episodes, use learn"
        ) from error
    for number, document in enumerate(found if isinstance(found, list) else [found], 1):
        yield f"{path}, document {number}", Record("wire", document)
