"""OpenCode's SQLite database, read as a folder of transcripts: `opencode.db/SESSION_ID`."""

import io
import json
import os
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from pathlib import Path

from wellworn.errors import FormatError
from wellworn.formats import limits
from wellworn.formats.fields import json_object, text
from wellworn.formats.files import is_open_database, open_regular_file
from wellworn.formats.records import JsonFile

_ENDINGS = (".db", ".sqlite")
_TABLES = "SELECT count(*) FROM sqlite_master WHERE name IN ('session', 'message', 'part')"
_READ_OF_A_MESSAGE = ("role", "time", "error")  # the rest is rewritten, which would void a cursor


def sessions(path: Path) -> dict[Path, str]:
    """Each session's path and working folder, oldest first. Empty for any other kind of file."""
    if not _is_database(path):
        return {}
    with _connected(path) as database:
        if database.execute(_TABLES).fetchone() != (3,):
            return {}
        rows = database.execute("SELECT id, directory FROM session ORDER BY time_created, id")
        return {path / name: text(folder) for name, folder in rows if text(name).isidentifier()}


def is_session(path: Path) -> bool:
    return _is_database(path.parent)


def session_file(path: Path) -> AbstractContextManager[JsonFile] | None:
    """The session as JSON Lines: a header, then its messages. None for the path of a file."""
    if not is_session(path):
        return None
    with _connected(path.parent) as database:
        database.execute("BEGIN")  # OpenCode may be writing
        lines = "\n".join(_lines(database, path.name)) + "\n"
    return nullcontext(JsonFile(io.BytesIO(lines.encode()), None, limits.MAX_RECORD_VALUES))


def _lines(database: sqlite3.Connection, session: str) -> Iterator[str]:
    sql = "SELECT parent_id, directory, revert FROM session WHERE id = ?"
    if not (row := database.execute(sql, [session]).fetchone()):
        raise FormatError("the database has no such session")
    info = {"id": session, "parentID": text(row[0]), "directory": text(row[1])}
    yield json.dumps({"info": info, "messages": []})
    parts = defaultdict(list)
    sql = "SELECT message_id, CAST(data AS TEXT) FROM part WHERE session_id = ? ORDER BY id"
    for message, part in database.execute(sql, [session]):
        parts[message].append(text(part).replace("\n", " "))
    sql = (
        "SELECT id, CAST(data AS TEXT) FROM message WHERE session_id = ? ORDER BY time_created, id"
    )
    for message, data in database.execute(sql, [session]):
        if message == json_object(row[2]).get("messageID"):  # undone from here on
            break
        whole = json_object(data)
        told = {key: whole.get(key) for key in _READ_OF_A_MESSAGE}
        told["summary"] = whole.get("summary") is True
        yield f'{{"info": {json.dumps(told)}, "parts": [{",".join(parts.pop(message, ()))}]}}'


def _is_database(path: Path) -> bool:
    if path.suffix not in _ENDINGS or not os.path.isfile(path):  # noqa: PTH113 (never raises)
        return False
    if is_open_database(path):
        return True
    with open_regular_file(path) as file:
        return file.read(16) == b"SQLite format 3\0"


@contextmanager
def _connected(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as database:
            database.text_factory = lambda data: data.decode(errors="replace")
            yield database
    except sqlite3.Error as error:
        raise FormatError(f"the database cannot be read: {error}") from error
