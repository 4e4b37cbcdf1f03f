"""The global options, and the memory that they name."""

from __future__ import annotations

from typing import TYPE_CHECKING

from wellworn.interfaces.cli.terminal import complain

if TYPE_CHECKING:
    from wellworn.api.memory import Memory
    from wellworn.interfaces.hooks.options import Options
    from wellworn.session import Session


class App:
    """Commands get it by `click.pass_obj`. Nothing is opened until one asks."""

    def __init__(self, store: str | None, project: str | None, subject: str | None) -> None:
        self.store, self.project, self.subject = store, project, subject
        self._memory: Memory | None = None

    @property
    def memory(self) -> Memory:
        if self._memory is None:
            from wellworn.team.client import open_memory

            self._memory = open_memory(self.store, self.project, on_notice=complain)
        return self._memory.scope(subject=self.subject)

    @property
    def session(self) -> Session:
        """For operations of `api` that are not part of the public `Memory`."""
        from wellworn.api.memory import session_of

        return session_of(self.memory)

    def use(self, options: Options) -> None:
        """Work on the memory that the hooks use."""
        self.store, self.project = options.store or None, options.project or None

    def close(self) -> None:
        if self._memory is not None:
            self._memory.close()
