"""A hook's process. Whatever happens, it exits 0 by its deadline and leaves a line in the log."""

from __future__ import annotations

import json
import os
import sys
from typing import TYPE_CHECKING, NoReturn

from wellworn.environment import drop_placeholders, switched_off
from wellworn.errors import InputError
from wellworn.interfaces import clients
from wellworn.interfaces.hooks import screening
from wellworn.interfaces.hooks.deadline import give_up_after, leave
from wellworn.interfaces.hooks.journal import Run
from wellworn.utf8 import as_text

if TYPE_CHECKING:
    from wellworn.interfaces.clients.client import Payload

DEADLINE_SECONDS = 6.0
"""Short of the time that setup has the clients allow, so that a late hook can still say so."""
MAX_EVENT_BYTES = 50_000_000

USAGE = f"""usage: wellworn-hook {{{",".join(clients.NAMES)}}} [--store ADDRESS] [--project NAME]
A coding client runs this with an event's JSON on stdin. `wellworn setup` arranges that.
"""


def handle_event() -> NoReturn:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    drop_placeholders()
    run = Run()
    give_up_after(DEADLINE_SECONDS, run)
    answer = b""
    try:
        answer = _answer(sys.argv[1:], run)
    except BaseException as error:  # noqa: BLE001 (the outer edge: the agent must go on)
        run.fail(error)
    leave(run, answer)


def _answer(arguments: list[str], run: Run) -> bytes:
    if {"-h", "--help"} & set(arguments) or os.isatty(0):
        os.write(2, USAGE.encode())
        os._exit(0)
    if not arguments or arguments[0] not in clients.NAMES:
        raise InputError(f"the hook's first argument must be one of {', '.join(clients.NAMES)}")
    run.client = arguments[0]
    payload = _read_event()
    if switched_off():
        from wellworn.interfaces.hooks.watching import note_unwatched

        note_unwatched(clients.load(run.client), payload)
        return b""
    if screening.is_cleared(arguments, payload):
        run.event, run.outcome = payload["hook_event_name"], "nothing to say"
        return b""
    from wellworn.interfaces.clients.client import text
    from wellworn.interfaces.hooks.options import Options
    from wellworn.interfaces.hooks.responding import respond

    client, event = clients.load(run.client), text(payload, "hook_event_name")
    if event not in client.hooks or not client.is_the_caller(payload):
        run.event, run.outcome = "other", "not needed"
        return b""
    run.event = event
    answer = respond(client, payload, Options.parse(arguments[1:]), run)
    return client.printed(answer).encode() if answer else b""


def _read_event() -> Payload:
    """As UTF-8 whatever the locale, and without waiting for stdin to close once it is whole."""
    data = bytearray()
    while True:
        data += (chunk := os.read(0, 1 << 20))
        if len(data) > MAX_EVENT_BYTES:
            raise InputError(f"an event may have {MAX_EVENT_BYTES:,} bytes at most")
        if chunk and not chunk.rstrip().endswith(b"}"):
            continue
        try:
            payload = json.loads(as_text(bytes(data), "replace"))
        except (ValueError, RecursionError):
            payload = None
        if isinstance(payload, dict):
            return payload
        if not chunk:
            raise InputError("the event on stdin is not a JSON object")
