"""A line for each run of a hook. It is a file, since the store may be what is broken.

It holds no prompt, command or output, so there is nothing in it to forget.
"""

from __future__ import annotations

import json
import os
import time
from contextlib import suppress
from typing import TYPE_CHECKING

from wellworn.environment import data_path, open_private
from wellworn.errors import WellwornError

if TYPE_CHECKING:
    from pathlib import Path

MAX_BYTES = 1_000_000
"""A longer log makes way for a new one, and is kept until that is as long."""
LEARNING = "learning"
"""Stands for the event in a run of the process that learns after a turn."""
_MAX_PROBLEM = 400
_FILE = "hooks.log"


class Run:
    def __init__(self) -> None:
        self.at = time.time()
        self.client = self.event = self.outcome = self.problem = self.answered_by = ""
        self.milliseconds = 0

    @property
    def failed(self) -> bool:
        return self.outcome in ("failed", "late")

    def fail(self, error: BaseException) -> None:
        self.outcome = "failed"
        if isinstance(error, WellwornError):
            self.note(str(error))
        elif isinstance(error, OSError):
            self.note(f"{error.filename or 'a file'}: {error.strerror}")
        else:
            from wellworn.interfaces.faults import described

            self.problem = described(error)

    def note(self, problem: str) -> None:
        from wellworn.redaction import Redactor
        from wellworn.text.plain import one_line

        self.problem = one_line(Redactor().text(problem), _MAX_PROBLEM)

    def write(self) -> None:
        self.milliseconds = round((time.time() - self.at) * 1000)
        line = json.dumps({key: value for key, value in vars(self).items() if value != ""})
        with suppress(OSError, RuntimeError):  # there is nowhere left to say so; doctor checks
            file = open_private(data_path(_FILE), os.O_APPEND)
            os.write(file, f"{line}\n".encode())
            full = os.fstat(file).st_size > MAX_BYTES
            os.close(file)
            if full:
                log_file().replace(log_file().with_suffix(".old"))


def log_file() -> Path:
    from pathlib import Path  # which the hook before a command has no time for

    return Path(data_path(_FILE))


def runs(last_bytes: int = 2 * MAX_BYTES) -> list[Run]:
    """Oldest first."""
    written = b""
    for path in (log_file().with_suffix(".old"), log_file()):
        with suppress(OSError):
            written += path.read_bytes()
    return list(filter(None, map(_parsed, written[-last_bytes:].splitlines())))


def _parsed(line: bytes) -> Run | None:
    run = Run()
    try:
        for key, value in json.loads(line).items():
            setattr(run, key, type(getattr(run, key))(value))
    except (ValueError, TypeError, AttributeError):  # cut short by a full disk, say
        return None
    return run
