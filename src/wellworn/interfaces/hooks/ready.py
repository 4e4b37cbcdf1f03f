"""A start's quick way: the brief that the store has ready, if it still holds for this checkout.

A client starts a conversation before its MCP server is up, so no server can answer for it.
"""

import re
from contextlib import closing
from pathlib import Path

from wellworn.errors import StoreError
from wellworn.formats.instructions import instructions
from wellworn.interfaces.clients.client import Client, Payload
from wellworn.interfaces.hooks.opening import conversation_of, folder_of, memory_of
from wellworn.interfaces.hooks.options import Options
from wellworn.model.hook_reply import HookReply
from wellworn.project import Project, has_file
from wellworn.settings import Settings
from wellworn.store import briefs
from wellworn.store.sign_cache import SignCache
from wellworn.store.sqlite import Sqlite


def ready_brief(
    client: Client,
    payload: Payload,
    options: Options,
    place: tuple[Project, Settings],
    lock_wait: float,
    *,
    emptied: bool,
) -> list[HookReply] | None:
    """What `HookAdvisor.brief` would say, logged as it would be; None if only that can tell."""
    checkout, settings = place
    address, project = memory_of(options, settings, checkout)
    if "://" in address or settings.shadow or not Path(address).expanduser().is_file():
        return None
    texts = instructions(checkout.root, folder_of(client, payload), client.name)
    key = briefs.key_of(client.name, texts, settings, in_checkout=checkout.is_called(project))
    with closing(Sqlite(Path(address), lock_wait)) as store:
        try:
            with store.read() as tx:
                ready, revision = briefs.get(tx, project, key), briefs.revision(tx)
        except StoreError:  # it may be of an earlier release; the other way migrates, or says why
            return None
        conversation = conversation_of(client, payload)
        if (
            ready is None
            or any(has_file(checkout.root, path, task) != had for path, task, had in ready.files)
            or any(re.search(pattern, conversation[1]) for pattern in settings.redact)
        ):
            return None
        with store.append_only_write() as tx:
            if briefs.revision(tx) != revision:
                return None
            text = briefs.tell(tx, project, ready, conversation, emptied=emptied)
            # Under the lock, so that a later write finds the file, and drops it.
            SignCache.of(address, project).renew(lambda: ready.sign_cues)
    return [HookReply(text, briefs.SUMMARY)] if text else []
