"""Checksums of a project's signs, by which a hook passes most commands without opening the store.

The cache is a file for each project: beside a SQLite store, else in the data folder. Every write
drops it. One that is missing, damaged or old rules nothing out.
"""

import json
import os
import time
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress

from wellworn.environment import data_path, open_private

FRESH_SECONDS = 900
"""A write on another machine cannot drop the cache, and counts after so long at the latest."""
RETRY_SECONDS = 60
_ENDING = ".signs"


def checksums(cues: Iterable[str]) -> set[int]:
    return {zlib.crc32(cue.encode(errors="replace")) for cue in cues}


def is_fresh(path: str) -> bool:
    return -1 < time.time() - os.stat(path).st_mtime < FRESH_SECONDS


class SignCache:
    def __init__(self, path: str) -> None:
        self.path = path

    @classmethod
    def of(cls, address: str, project: str) -> "SignCache":
        """The cache of a project. `address` is a store's path or address, or a server's."""
        return cls(os.path.join(_folder(address), f"{_name(project)}{_ENDING}"))

    def read(self) -> list[set[int]] | None:
        """The checksums of each sign's cues; None if they are not known."""
        with suppress(OSError, ValueError, TypeError), open(self.path, "rb") as file:
            if is_fresh(self.path):
                return [set(sign) for sign in json.load(file)]
        return None

    def renew(self, read_cues: Callable[[], Iterable[Iterable[str]]]) -> list[set[int]]:
        """Rewrite the cache from `read_cues`, and return its checksums."""
        # Opened first: a write to the store meanwhile drops this file, and the old signs with it.
        try:
            file = open_private(self.path, os.O_TRUNC)
        except OSError:  # then each command asks the store
            return [checksums(cues) for cues in read_cues()]
        try:
            signs = [checksums(cues) for cues in read_cues()]
            with suppress(OSError):
                os.write(file, json.dumps([*map(sorted, signs)]).encode())
        finally:
            os.close(file)
        return signs

    def suspend(self) -> None:
        """Pass every command for a while, so that not each one waits for a store that is down."""
        self.renew(list)
        with suppress(OSError):
            os.utime(self.path, (time.time() - FRESH_SECONDS + RETRY_SECONDS,) * 2)


def drop(address: str) -> None:
    """Delete the caches after a write: of all projects, since one may have another name."""
    with suppress(OSError, RuntimeError):  # a service may have no home folder
        for entry in [*os.scandir(_folder(address))]:
            if entry.name.endswith(_ENDING):
                with suppress(OSError):
                    os.unlink(entry.path)


def _folder(address: str) -> str:
    if "://" in address:
        return data_path(f"signs-{_name(address.rstrip('/').lower())}")
    return f"{os.path.realpath(os.path.expanduser(address))}-signs"


def _name(text: str) -> str:
    return f"{checksums([text]).pop():08x}"
