"""`wellworn log`"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from wellworn.api.admin import logged
from wellworn.interfaces.cli.app import App
from wellworn.interfaces.cli.options import json_option, limit_option
from wellworn.interfaces.cli.terminal import complain, say, say_json
from wellworn.model.arguments import checked_count
from wellworn.project import find_project
from wellworn.text.budget import estimate_tokens
from wellworn.text.plain import counted, plain

if TYPE_CHECKING:
    from wellworn.model.injection import Injection


@click.command()
@limit_option(10, "How many, counted from the latest.")
@click.option("--conversation", metavar="ID", default="", help="Only this one's; a start will do.")
@json_option
@click.pass_obj
def log(app: App, limit: int, conversation: str, as_json: bool) -> None:
    """Show the exact text that hooks have injected, and its size.

    It reads the store and project that the hooks were set up with, unless you name others.
    """
    from wellworn.interfaces.setup.changes import options_in_use

    if not (app.store or app.project):
        app.use(options_in_use(find_project().root, None))
    entries = logged(
        app.memory, conversation=plain(conversation), limit=checked_count(limit, "limit")
    )
    if as_json:
        say_json([_as_json(entry) for entry in entries])
        return
    for entry in entries:
        say(_heading(entry), bold=True)
        say(f"{entry.text}\n")
    if entries:
        tokens = sum(estimate_tokens(entry.text) for entry in entries)
        say(f"{counted(len(entries), 'entry', 'entries')}, about {tokens:,} tokens.", dim=True)
    else:
        whose = "that conversation" if conversation else f"the project {app.any_memory.project}"
        complain(
            f"Nothing has been injected in {whose}. `wellworn doctor` says whether the hooks run."
        )


def _heading(entry: Injection) -> str:
    client, conversation, agent = entry.conversation
    size = f"{len(entry.text):,} characters, about {estimate_tokens(entry.text):,} tokens"
    parts = [
        f"{entry.at.astimezone():%Y-%m-%d %H:%M:%S}",
        entry.occasion + " (shadow: not injected)" * entry.shadow,
        size,
        f"{client} {conversation}" + " (a subagent)" * bool(agent),
    ]
    return "  ".join(parts)


def _as_json(entry: Injection) -> dict[str, Any]:
    client, conversation, agent = entry.conversation
    return {
        **entry._asdict(),
        "client": client,
        "conversation": conversation,
        "agent": agent,
        "characters": len(entry.text),
        "tokens": estimate_tokens(entry.text),
    }
