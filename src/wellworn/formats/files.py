"""Opening, reading and replacing files. What goes wrong comes out as a FormatError."""

import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from io import BufferedReader
from pathlib import Path
from typing import BinaryIO
from uuid import uuid4

from wellworn.environment import replace_file
from wellworn.errors import FormatError
from wellworn.formats.limits import MEGABYTE
from wellworn.utf8 import LineError, as_text

PathLike = str | os.PathLike[str]


@contextmanager
def errors_naming(path: Path) -> Iterator[None]:
    """Puts the path, and the line if there is one, before the message of a FormatError."""
    try:
        yield
    except FormatError as error:
        place = f"{path}: line {error.line}" if isinstance(error, LineError) else path
        raise FormatError(f"{place}: {error}") from error


@contextmanager
def open_regular_file(path: Path) -> Iterator[BufferedReader]:
    """Open a file for reading. A pipe or a device is refused: it may never begin or end."""
    try:
        if not stat.S_ISREG(_mode(path)):
            raise FormatError("a folder, not a file" if path.is_dir() else "not a regular file")
        if is_open_database(path):
            raise FormatError("a database that is in use")
        with path.open("rb") as file:
            yield file
    except OSError as error:
        raise FormatError(f"cannot be read: {error.strerror or error}") from error


def is_open_database(path: Path) -> bool:
    """Whether it may belong to a store that this process has open.

    Closing such a file drops SQLite's locks on it, and later writes can then be lost.
    """
    return os.path.isfile(path) and os.path.lexists(  # noqa: PTH113 (never raises)
        os.path.realpath(path).removesuffix("-shm") + "-shm"
    )


def _mode(path: Path) -> int:
    try:
        return path.stat().st_mode
    except ValueError as error:  # a NUL, say, in a path that a client sent
        raise FormatError("cannot be read: no file can have such a name") from error


def read_bytes(path: Path, limit: int) -> bytes:
    with errors_naming(path), open_regular_file(path) as file:
        if len(data := file.read(limit + 1)) > limit:
            raise FormatError(f"larger than {limit // MEGABYTE} MB, the limit for such a file")
        return data


def read_text(path: Path, limit: int) -> str:
    data = read_bytes(path, limit)
    with errors_naming(path):
        return as_text(data).replace("\r\n", "\n")


@contextmanager
def atomic_writer(path: Path, *, private: bool = False) -> Iterator[BinaryIO]:
    """A file whose content replaces `path` atomically when the block ends without error.

    A `private` file is readable by its owner alone; any other keeps its permissions.
    """
    try:
        real = Path(os.path.realpath(path))
        if path.exists() and not path.is_file():
            raise FormatError(f"{path}: cannot be written: it is not a file")
        draft = real.with_name(f".{uuid4().hex}.tmp")
        create = partial(os.open, mode=0o600 if private else 0o666)
        try:
            with open(draft, "xb", opener=create) as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            if real.exists() and not private:
                shutil.copymode(real, draft)
            replace_file(draft, real)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise FormatError(f"{path}: cannot be written: {error.strerror}") from error


def write_whole(path: Path, text: str) -> None:
    with atomic_writer(path) as file:
        file.write(text.encode())
