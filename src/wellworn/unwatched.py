"""When wellworn was paused or switched off, so that the work of that time is never learned.

The clients write their transcripts regardless. These notes hold places and times, and no text of
a conversation. They are files, since they hold for every store and a paused hook opens none.
"""

import json
import math
import os
import time
import zlib
from pathlib import Path
from typing import NamedTuple

from wellworn.environment import replace_file
from wellworn.errors import FormatError
from wellworn.settings import data_folder, load_settings, user_file


class Pause(NamedTuple):
    """A part of a transcript, or with no `transcript` the time for which a project was paused."""

    project: str
    """Empty if the work of every project was unwatched."""
    since: float
    until: float = math.inf
    transcript: str = ""
    conversation: str = ""
    start: int = 0
    end: float = math.inf
    """These two are offsets in the transcript."""


def begin(span: Pause) -> None:
    """Note a span, as a part of the one before if it carries on from that."""
    path = _file(span.transcript or span.project)
    spans = _read(path)
    last = spans[-1] if spans else None
    if last and _is_same(last, span) and (last.until == math.inf or last.end == span.start > 0):
        span = spans.pop()._replace(until=span.until, end=span.end)
    _write(path, [*spans, span])


def end(name: str, at: float, offset: int = 0) -> None:
    """End the open spans of the transcript or the project that has this name."""
    spans = _read(path := _file(name))
    ended = [
        span._replace(until=at, end=offset)
        if span.until == math.inf and name == (span.transcript or span.project)
        else span
        for span in spans
    ]
    if ended != spans:
        _write(path, ended)


def every() -> list[Pause]:
    """All spans. A pause that was undone by hand ends when the settings were last changed."""
    spans = [span for path in _folder().glob("*.json") for span in _read(path)]
    for index, span in enumerate(spans):
        is_open_pause = span.until == math.inf and not span.transcript
        if is_open_pause and span.project not in load_settings().exclude_repositories:
            changed = user_file().stat().st_mtime if user_file().exists() else time.time()
            end(span.project, changed)
            spans[index] = span._replace(until=changed)
    return spans


def _is_same(one: Pause, other: Pause) -> bool:
    return (one.project, one.transcript) == (other.project, other.transcript)


def _folder() -> Path:
    return data_folder() / "unwatched"


def _file(name: str) -> Path:
    return _folder() / f"{zlib.crc32(name.encode(errors='replace')):08x}.json"


def _read(path: Path) -> list[Pause]:
    try:
        return [Pause(*row) for row in json.loads(path.read_bytes())]
    except (FileNotFoundError, NotADirectoryError):
        return []
    except (OSError, ValueError, TypeError) as error:
        raise FormatError(
            f"{path}: cannot be read, and says which work must not be learned; "
            "delete it to learn that work too"
        ) from error


def _write(path: Path, spans: list[Pause]) -> None:
    data_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    _folder().mkdir(exist_ok=True)
    partial = path.with_suffix(f".{os.getpid()}")
    with partial.open("w", encoding="utf-8") as file:
        json.dump(spans, file)
        file.flush()
        os.fsync(file.fileno())
    replace_file(partial, path)
