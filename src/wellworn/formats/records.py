"""The JSON values of a file, one at a time: lines or a document, plain, gzip or zstd."""

import codecs
import gzip
import io
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from wellworn.errors import FormatError
from wellworn.formats import limits
from wellworn.formats.decoding import decode, decode_all
from wellworn.formats.files import open_regular_file
from wellworn.utf8 import LineError, as_text

READ_ERRORS = (OSError, zlib.error, EOFError)

_GZIP = b"\x1f\x8b"
_ZSTD = b"\x28\xb5\x2f\xfd"
_TOO_LONG = f"longer than {limits.MAX_RECORD_BYTES // limits.MEGABYTE} MB"
_FINGERPRINT_BYTES = 4096
_SNIFFED_LINES = 3
_LINE_COST = 100  # in bytes: a flood of empty lines is small, yet slow to read


class Position(NamedTuple):
    offset: int = 0
    line: int = 1


class ParsedRecord(NamedTuple):
    """A JSON value with its position, or else the `fault` that kept it from being read."""

    position: Position
    value: Any = None
    fault: str = ""
    unfinished: bool = False
    """The last line, which its writer may not have finished yet."""
    item: int = 0
    """Its number in the list that held it, if one did."""


class JsonFile:
    def __init__(
        self, stream: io.BufferedIOBase, packed: io.BufferedIOBase | None, max_values: int
    ) -> None:
        self._stream = stream
        self._packed = packed
        self._max_values = max_values
        start = stream.read(_FINGERPRINT_BYTES).removeprefix(codecs.BOM_UTF8).lstrip()
        self.looks_like_json = start.startswith((b"{", b"["))
        self.is_binary = b"\0" in (start[:2] if self.looks_like_json else start.rstrip(b"\0"))

    def entries(self, start: Position) -> Iterator[ParsedRecord]:
        if not start.offset and self._is_document():
            return self._document()
        return self._lines(start)

    def head(self, size: int) -> bytes:
        self._stream.seek(0)
        return self._stream.read(size)

    def whole(self) -> bytes:
        if len(data := self.head(limits.MAX_RECORD_BYTES + 1)) > limits.MAX_RECORD_BYTES:
            raise FormatError(f"one document or table {_TOO_LONG}; split it")
        return data

    def fingerprint(self, offset: int) -> int:
        """A checksum of the start and the bytes around `offset`. Appending keeps it."""
        head = self.head(min(offset, _FINGERPRINT_BYTES))
        self._stream.seek(max(0, offset - _FINGERPRINT_BYTES))
        before = self._stream.read(min(offset, _FINGERPRINT_BYTES))
        return zlib.crc32(head + before + self._stream.readline(_FINGERPRINT_BYTES).rstrip())

    def _is_document(self) -> bool:
        """Whether it is one JSON document over many lines, and not JSON Lines."""
        if not self.looks_like_json:
            return False
        self._stream.seek(0)
        lines: list[bytes] = []
        for _ in range(_FINGERPRINT_BYTES):
            line = self._stream.readline(limits.MAX_RECORD_BYTES + 1)
            bare = line.removeprefix(codecs.BOM_UTF8).strip()
            if not lines and bare in (b"[", b"{"):
                return True
            if self._stream.tell() > limits.MAX_RECORD_BYTES:
                return False
            lines += [line] if bare else []
            if not line or len(lines) == _SNIFFED_LINES:
                break
        return len(lines) > 1 and not any(_stands_alone(x, x is lines[0]) for x in lines)

    def _document(self) -> Iterator[ParsedRecord]:
        try:
            for line, value in decode_all(self.whole(), self._max_values):
                yield ParsedRecord(Position(0, line), value)
        except LineError as error:
            yield ParsedRecord(Position(0, error.line), fault=str(error))

    def _lines(self, start: Position) -> Iterator[ParsedRecord]:
        offset, number = start
        self._stream.seek(offset)
        while line := self._stream.readline(limits.MAX_RECORD_BYTES + 1):
            position = Position(offset, number)
            offset, number = offset + len(line), number + 1
            self._check_expansion(offset, number)
            if len(line) > limits.MAX_RECORD_BYTES:
                while line and not line.endswith(b"\n"):
                    line = self._stream.readline(limits.MEGABYTE)
                    offset += len(line)
                    self._check_expansion(offset, number)
                    if offset - position.offset > limits.MAX_SKIPPED_BYTES:
                        cause = f"the line is {_TOO_LONG}; the rest is not read"
                        raise LineError(position.line, cause)
                yield ParsedRecord(position, fault=f"the line is {_TOO_LONG}")
            elif not line.isspace():
                try:
                    for _, value in decode_all(line, self._max_values):
                        yield ParsedRecord(position, value)
                except LineError as error:
                    yield ParsedRecord(
                        position, fault=str(error), unfinished=not line.endswith(b"\n")
                    )

    def _check_expansion(self, offset: int, lines: int) -> None:
        if self._packed is None:
            return
        excess = offset + lines * _LINE_COST - limits.FREE_EXPANSION_BYTES
        if excess > 0 and excess > limits.MAX_EXPANSION * self._packed.tell():
            raise FormatError(f"expands more than {limits.MAX_EXPANSION} times, like a gzip bomb")


def _stands_alone(line: bytes, first: bool) -> bool:
    try:
        return (first or line.startswith(b"{")) and isinstance(decode(line), dict | list)
    except LineError:
        return False


@contextmanager
def open_json(path: Path, max_values: int = limits.MAX_RECORD_VALUES) -> Iterator[JsonFile]:
    """Open a file of JSON, packed or not. Any failure to read it is a FormatError."""
    with open_regular_file(path) as file:
        if not (start := file.peek(4)).startswith((_GZIP, _ZSTD)):
            yield JsonFile(_as_utf8(file), None, max_values)
            return
        is_gzip = start.startswith(_GZIP)
        try:
            with gzip.GzipFile(fileobj=file) if is_gzip else _zstd_file(file) as unpacked:
                yield JsonFile(_as_utf8(unpacked), file, max_values)
        except (gzip.BadGzipFile, zlib.error, EOFError) as error:
            packing = "gzip" if is_gzip else "zstd"
            raise FormatError(f"the {packing} data is damaged or cut short") from error


@contextmanager
def _zstd_file(file: io.BufferedReader) -> Iterator[io.BufferedIOBase]:
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd

    try:
        with zstd.ZstdFile(file) as unpacked:
            yield unpacked
    except zstd.ZstdError as error:
        raise EOFError from error


def _as_utf8(stream: io.BufferedIOBase) -> io.BufferedIOBase:
    """The stream as UTF-8. Windows PowerShell writes UTF-16, which cannot be split by bytes."""
    mark = stream.read(2)
    stream.seek(0)
    if mark not in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        return stream
    if len(data := stream.read(limits.MAX_RECORD_BYTES + 1)) > limits.MAX_RECORD_BYTES:
        raise FormatError(f"a UTF-16 file {_TOO_LONG}; save it as UTF-8")
    return io.BytesIO(as_text(data).encode())
