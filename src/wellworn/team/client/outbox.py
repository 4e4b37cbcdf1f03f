"""How far each transcript has been delivered, and which are still owed. None of their text."""

import os
from contextlib import suppress
from pathlib import Path

from wellworn.environment import replace_file
from wellworn.model.ids import derived_id
from wellworn.model.scope import Scope
from wellworn.settings import data_folder


def _folder_of(address: str) -> Path:
    return data_folder() / "delivered" / derived_id(address).hex


def start_over(address: str) -> None:
    """Every transcript will be read from its start, and the server will keep what it lacks."""
    for cursor in _folder_of(address).glob("*/*.cursor"):
        cursor.unlink(missing_ok=True)


class Outbox:
    def __init__(self, address: str, scope: Scope, former: str = "") -> None:
        """What is owed under the project's `former` name is owed still."""
        names = filter(None, (scope.project, former))
        self._folders = [_folder_of(address) / derived_id(n, scope.subject).hex for n in names]
        self._folder = self._folders[0]

    def cursor(self, transcript: Path) -> str | None:
        try:
            return self._file(transcript, "cursor").read_text("utf-8", "replace")
        except FileNotFoundError:
            return None

    def advance(self, transcript: Path, cursor: str) -> None:
        self._write(self._file(transcript, "cursor"), cursor.encode())

    def owe(self, transcript: Path) -> None:
        self._write(self._file(transcript, "owed"), os.fsencode(transcript.resolve()))

    def settle(self, transcript: Path) -> None:
        for folder in self._folders:
            (folder / self._file(transcript, "owed").name).unlink(missing_ok=True)

    def owed(self) -> list[Path]:
        found = []
        for note in sorted(note for folder in self._folders for note in folder.glob("*.owed")):
            with suppress(FileNotFoundError):  # another process has just delivered it
                found.append(Path(os.fsdecode(note.read_bytes())))
        return list(dict.fromkeys(found))

    def _file(self, transcript: Path, suffix: str) -> Path:
        return self._folder / f"{derived_id(transcript.resolve()).hex}.{suffix}"

    def _write(self, path: Path, content: bytes) -> None:
        data_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        self._folder.mkdir(parents=True, exist_ok=True)
        partial = path.with_suffix(f".{os.getpid()}")
        partial.write_bytes(content)
        replace_file(partial, path)
