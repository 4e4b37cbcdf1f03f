"""Which memory an event belongs to, and opening it."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from wellworn.interfaces.clients.client import Client, Payload, text
from wellworn.interfaces.hooks import journal
from wellworn.interfaces.hooks.options import Options
from wellworn.project import Project, find_project
from wellworn.settings import Settings, default_store, load_settings
from wellworn.store.sign_cache import SignCache

if TYPE_CHECKING:
    from wellworn.conversation import HookAdvisor

_ID_CHARACTERS = 200


def open_advisor(
    client: Client, payload: Payload, options: Options, run: journal.Run, lock_wait: float
) -> HookAdvisor:
    from wellworn.model.injection import Conversation
    from wellworn.team.client import server_in_use

    folder, conversation = (
        folder_of(client, payload),
        Conversation(*conversation_of(client, payload)),
    )
    if address := server_in_use(options.store):
        from wellworn.team.client.advisor import RemoteHookAdvisor
        from wellworn.team.client.link import Link

        return RemoteHookAdvisor(Link.of(address, options.project, folder), conversation, folder)
    from wellworn.api.memory import Memory
    from wellworn.conversation import HookAdvisor

    memory = Memory(
        options.store or None,
        options.project or None,
        folder=folder,
        download=False,
        lock_timeout=lock_wait,
        on_notice=run.note,
    )
    return HookAdvisor(memory, conversation, folder)


def renew_signs(client: Client, payload: Payload, options: Options, advisor: HookAdvisor) -> None:
    """Rewrite the sign cache now, so that the next command need not wait for that."""
    checkout = find_project(folder_of(client, payload))
    renewed(sign_cache_of(options, load_settings(checkout.root), checkout), advisor)


def conversation_of(client: Client, payload: Payload) -> tuple[str, str, str]:
    """The client, the conversation and the subagent, as the log names them."""
    from wellworn.text.plain import plain

    id, agent = (plain(text(payload, key))[:_ID_CHARACTERS] for key in ("session_id", "agent_id"))
    return client.name, id, agent


def memory_of(options: Options, settings: Settings, checkout: Project) -> tuple[str, str]:
    """The store's address and the project's name."""
    address = options.store or settings.store or str(default_store())
    return address, options.project or settings.project or checkout.name


def sign_cache_of(options: Options, settings: Settings, checkout: Project) -> SignCache:
    return SignCache.of(*memory_of(options, settings, checkout))


def renewed(cache: SignCache, advisor: HookAdvisor) -> list[set[int]]:
    return cache.renew(advisor.sign_cues)


def folder_of(client: Client, payload: Payload) -> Path:
    """The event's folder; outside a repository the client's first, whatever `cd` has run."""
    here, start = Path(text(payload, "cwd") or ".").absolute(), client.started_in()
    if start and start in here.parents and not (find_project(here).root / ".git").exists():
        return start
    return here
