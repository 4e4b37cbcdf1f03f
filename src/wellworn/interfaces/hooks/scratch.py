"""Small files by which the hooks of one conversation keep in step. They hold none of its text."""

import time
import zlib
from contextlib import suppress
from pathlib import Path

from wellworn.settings import data_folder

KEPT_DAYS = 7


def _folder() -> Path:
    return data_folder() / "conversations"


def scratch_file(name: str, suffix: str) -> Path:
    data_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    _folder().mkdir(exist_ok=True)
    return _folder() / f"{zlib.crc32(name.encode(errors='replace')):08x}.{suffix}"


def sweep() -> None:
    cutoff = time.time() - KEPT_DAYS * 86_400
    for path in _folder().iterdir():
        with suppress(OSError):  # another process is sweeping too, or has it open
            if path.stat().st_mtime < cutoff:
                path.unlink()
