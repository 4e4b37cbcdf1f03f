"""The memory that the server for one client on this machine works on."""

import threading
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from wellworn.api.memory import Memory
from wellworn.interfaces.mcp.definitions import SwitchedOffError
from wellworn.project import find_project
from wellworn.settings import Settings, load_settings


class LocalMemory(ExitStack):
    """Call it for the memory, which is opened on first use and again when the settings change.

    A client keeps its server for days, and a pause or a new pattern to redact must apply at once.
    """

    def __init__(
        self,
        store: str | None,
        project: str | None,
        subject: str | None,
        notify: Callable[[str], None],
    ) -> None:
        super().__init__()
        self._store, self._project, self._subject, self._notify = store, project, subject, notify
        self._checkout = find_project(Path())
        self._opened: tuple[Settings, Memory] | None = None
        self._lock = threading.Lock()

    def __call__(self, context: object = None) -> Memory:
        settings = load_settings(self._checkout.root)
        if reason := settings.why_not_watched(self._checkout, self._project or settings.project):
            raise SwitchedOffError(
                f"wellworn is off in this project: {reason}. "
                "Nothing was read or saved; go on without it."
            )
        with self._lock:
            if self._opened is None or self._opened[0] != settings:
                memory = Memory(self._store, self._project, on_notice=self._notify)
                self._opened = settings, self.enter_context(memory)
            return self._opened[1].scope(subject=self._subject)
