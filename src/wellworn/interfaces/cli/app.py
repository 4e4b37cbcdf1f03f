"""The global options, and the memory that they name."""

from __future__ import annotations

from typing import TYPE_CHECKING

from wellworn.errors import InputError
from wellworn.interfaces.cli.terminal import complain

if TYPE_CHECKING:
    from wellworn.api.memory import Memory
    from wellworn.api.protocols import AnyMemory
    from wellworn.interfaces.hooks.options import Options


class App:
    """The context object that commands get by `click.pass_obj`. It opens the memory on demand."""

    def __init__(self, store: str | None, project: str | None, subject: str | None) -> None:
        self.store, self.project, self.subject = store, project, subject
        self._memory: AnyMemory | None = None

    @property
    def any_memory(self) -> AnyMemory:
        """For a command that also works through a server."""
        if self._memory is None:
            from wellworn.team.client import open_memory

            self._memory = open_memory(self.store, self.project, on_notice=complain)
        return self._memory.scope(subject=self.subject)

    @property
    def memory(self) -> Memory:
        """For a command that needs the store itself."""
        from wellworn.api.memory import Memory
        from wellworn.team.client import server_in_use

        if not isinstance(memory := self.any_memory, Memory):
            raise InputError(
                f"this needs the store itself, and {server_in_use(self.store)} is a server. "
                "Through a server you can learn, recall, fix, rate, add, list, show, retire, "
                "release and forget. Do the rest on its dashboard, or with --store and the "
                "database's address"
            )
        return memory

    def use(self, options: Options) -> None:
        """Switch to the store and project that the hooks use."""
        self.store, self.project = options.store or None, options.project or None

    def close(self) -> None:
        if self._memory is not None:
            self._memory.close()
