"""Using a server in place of a store. Whatever leaves this machine is redacted here first."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from wellworn.settings import load_settings

if TYPE_CHECKING:
    from wellworn.api.protocols import AnyMemory


def is_server(address: str) -> bool:
    return address.lower().startswith(("http://", "https://"))


def server_in_use(store: str | None) -> str:
    """The server's address, if `store` or else the user's settings name one."""
    address = store or load_settings().store
    return address if is_server(address) else ""


def open_memory(
    store: str | None, project: str | None, *, on_notice: Callable[[str], None]
) -> AnyMemory:
    """The memory of a store, or as much of one as a server gives."""
    if address := server_in_use(store):
        from wellworn.team.client.link import Link
        from wellworn.team.client.memory import RemoteMemory

        return RemoteMemory(Link.of(address, project, Path()))
    from wellworn.api.memory import Memory

    return Memory(store, project, on_notice=on_notice)
