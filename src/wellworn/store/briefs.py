"""Briefs that are kept ready in a SQLite store, so that a start need not load what writes them.

A write deletes its project's in its own transaction, so none is older than the store, or outlives
what is forgotten. A hook imports this module, which therefore uses none of the model's types.
"""

from __future__ import annotations

import json
import os
import time
import zlib
from typing import TYPE_CHECKING, NamedTuple

from wellworn.environment import PROGRAM
from wellworn.store.dialect import Transaction

if TYPE_CHECKING:
    from wellworn.settings import Settings

ITEM = "205dd424-e96c-570f-aa87-473693c1f0d2"
"""The id under which the log holds that a brief was given."""
SUMMARY = "gave this project's brief"


class Ready(NamedTuple):
    text: str
    text_for_subagents: str
    offers: dict[str, tuple[str, str, int, str]]
    """By the tag that stands for it in the text: each one's kind, item, version and query."""
    sources: list[str]
    """The lessons and episodes that it draws on."""
    files: list[tuple[str, str, bool]]
    """It holds while the checkout has, or lacks, each of these files or tasks in a file."""
    sign_cues: list[list[str]]


def key_of(client: str, instructions: object, settings: Settings, *, in_checkout: bool) -> str:
    """A checksum of all that a brief depends on, other than the store and `Ready.files`."""
    chosen = settings._replace(store="", project="", embedder="")
    given = json.dumps([PROGRAM, client, instructions, chosen, in_checkout]).encode()
    return f"{zlib.crc32(given):08x}{zlib.adler32(given):08x}"


def revision(tx: Transaction) -> int:
    """How many writes the store has had."""
    return int(tx.rows("SELECT number FROM revision")[0][0])


def rows_changed(tx: Transaction) -> int:
    """By this connection so far. A write that changes none leaves the briefs as they are."""
    return int(tx.rows("SELECT total_changes()")[0][0]) if tx.engine == "sqlite" else 0


def outdate(tx: Transaction, project: str | None) -> None:
    """In a write: delete the project's briefs, or with None every project's."""
    if tx.engine == "sqlite":
        tx.run("UPDATE revision SET number = number + 1")
        where, values = ("", []) if project is None else ("WHERE project = ?", [project])
        tx.run(f"DELETE FROM briefs {where}", values)


def put(tx: Transaction, project: str, key: str, ready: Ready) -> None:
    tx.run("INSERT OR REPLACE INTO briefs VALUES (?, ?, ?)", [project, key, json.dumps(ready)])


def get(tx: Transaction, project: str, key: str) -> Ready | None:
    row = tx.row("SELECT body FROM briefs WHERE project = ? AND key = ?", [project, key])
    return Ready(*json.loads(row[0])) if row else None


def tell(
    tx: Transaction, project: str, ready: Ready, listener: tuple[str, str, str], *, emptied: bool
) -> str:
    """The text, logged and with new offers; empty if the agent has it, or there is none.

    `listener` is the client, the conversation and the subagent. It writes the rows that
    `offers.record` and `injections.add` would, and a test holds the two ways equal.
    """
    _, conversation, agent = listener
    own = "i.project = ? AND conversation = ? AND agent = ? AND person = ''"
    if emptied:
        tx.run(f"UPDATE injections AS i SET in_view = 0 WHERE {own}", [project, *listener[1:]])
    text = ready.text_for_subagents if agent else ready.text
    if not text or tx.row(
        f"SELECT 1 FROM injections i CROSS JOIN injected_items q WHERE {own} AND in_view = 1 "
        "AND conversation <> '' AND shadow = 0 AND q.project = i.project "
        "AND q.injection_id = i.id AND item_id = ?",
        [project, conversation, agent, ITEM],
    ):
        return ""
    at, id = _now(), _new_id()
    for tag, (kind, item, version, query) in ready.offers.items():
        offer = _new_id()
        text = text.replace(f"(offer {tag})", f"(offer {offer[:8]})")
        tx.run(
            "INSERT INTO offers "
            "VALUES (?, ?, '', ?, ?, ?, 'offer', ?, ?, ?, 0, NULL, NULL, '', 0, NULL, '', '')",
            [project, offer, kind, item, version, query, conversation, at],
        )
        tx.run(
            "INSERT INTO standings (project, item_id, offered) VALUES (?, ?, 1) "
            "ON CONFLICT DO UPDATE SET offered = offered + 1",
            [project, item],
        )
    row = [project, id, at, *listener, text]
    tx.run("INSERT INTO injections VALUES (?, ?, ?, ?, ?, ?, 'brief', 0, 1, ?, '')", row)
    tx.run("INSERT INTO injected_items VALUES (?, ?, ?, 'whole')", [project, id, ITEM])
    tx.run_many(
        "INSERT INTO injected_sources VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET "
        "first_at = min(first_at, excluded.first_at), last_at = max(last_at, excluded.last_at)",
        [(project, ITEM, source, at, at) for source in ready.sources],
    )
    return text


def _now() -> str:
    seconds, micro = divmod(time.time_ns() // 1000, 10**6)
    return time.strftime(f"%Y-%m-%dT%H:%M:%S.{micro:06}000Z", time.gmtime(seconds))


def _new_id() -> str:
    """A random UUID. Importing `uuid` would take a fifth of an interpreter's start."""
    digits = os.urandom(15).hex()
    return f"{digits[:8]}-{digits[8:12]}-4{digits[12:15]}-8{digits[15:18]}-{digits[18:]}"
