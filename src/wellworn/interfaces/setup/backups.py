"""Backups of the files that setup changes, kept in the data folder where none is committed."""

import hashlib
from pathlib import Path

from wellworn.interfaces.setup.documents import content_of, write_atomically
from wellworn.settings import data_folder

_PREVIOUS, _ORIGINAL, _WRITTEN = "before-last-change", "before-setup", "sha256"


def backup_folder() -> Path:
    return data_folder() / "backups"


class Backup:
    """The backups of one file. `part` separates the user's entries from each project's."""

    def __init__(self, path: Path, part: str) -> None:
        name = _digest(f"{path.resolve()}\n{part}".encode(errors="replace"))[:12]
        self._stem = backup_folder() / f"{path.name.lstrip('.')}.{name}"

    @property
    def exists(self) -> bool:
        return self._file(_WRITTEN).is_file()

    def original(self) -> bytes | None:
        """The file's content before setup; None if setup made the file."""
        return content_of(self._file(_ORIGINAL))

    def is_as_setup_left_it(self, content: bytes | None) -> bool:
        return content is not None and content_of(self._file(_WRITTEN)) == _digest(content).encode()

    def keep_previous(self, content: bytes | None) -> None:
        if content is not None:
            self._write(_PREVIOUS, content)

    def remember(self, original: bytes | None, written: bytes) -> None:
        self.forget()
        if original is not None:
            self._write(_ORIGINAL, original)
        self._write(_WRITTEN, _digest(written).encode())

    def forget(self) -> None:
        for suffix in (_WRITTEN, _ORIGINAL):
            self._file(suffix).unlink(missing_ok=True)

    def _write(self, suffix: str, content: bytes) -> None:
        data_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        write_atomically(self._file(suffix), content)

    def _file(self, suffix: str) -> Path:
        return self._stem.with_name(f"{self._stem.name}.{suffix}")


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
