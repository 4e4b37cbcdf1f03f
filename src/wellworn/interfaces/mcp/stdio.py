"""The server for one client on this machine, over standard input and output.

`startup` answers the client's first requests. The SDK is started for the first other request.
"""

from __future__ import annotations

import gc
import json
import os
import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any, TextIO, cast

from wellworn.interfaces.hooks.answering import answering_hooks
from wellworn.interfaces.hooks.options import Options
from wellworn.interfaces.mcp import resources
from wellworn.interfaces.mcp.local import LocalMemory
from wellworn.interfaces.mcp.startup import Deferred, Startup
from wellworn.model.codec import json_or_text

if TYPE_CHECKING:
    from mcp.server.lowlevel import Server

_REPEATED = "wellworn-repeated-opening"
"""The id under which the first request is replayed to the SDK. Its reply is dropped."""
_INITIALIZED = {"jsonrpc": "2.0", "method": "notifications/initialized"}


def serve_locally(
    store: str | None, project: str | None, subject: str | None, notify: Callable[[str], None]
) -> None:
    """Serve a store on this machine, until the client closes our input."""

    def build() -> Server[Any]:
        from wellworn.interfaces.mcp.server import build_server

        return build_server(memory)

    gc.set_threshold(20_000)  # what one hook's event makes is mostly freed when it ends
    pipes = _Pipes()
    with (
        answering_hooks(Options(store or "", project or "")),
        LocalMemory(store, project, subject, notify) as memory,
    ):
        _serve(pipes, build, Startup(partial(resources.listed, memory)))


def serve_relay(address: str, project: str | None, subject: str | None) -> None:
    """Serve by passing calls on to a team's server, until the client closes our input."""

    def build() -> Server[Any]:
        from wellworn.interfaces.mcp.relay import build_relay

        return build_relay(address, project, subject)

    _serve(_Pipes(), build, Startup(None))


class _Pipes:
    """The client's pipes, moved off the standard streams.

    A library's stray output would break the protocol, and on Windows loading one can hang while
    another thread waits for standard input.
    """

    def __init__(self) -> None:
        self._incoming = os.fdopen(os.dup(0), encoding="utf-8", errors="replace", closefd=False)
        self._outgoing = os.dup(1)
        nothing = os.open(os.devnull, os.O_RDONLY)
        os.dup2(nothing, 0)
        os.close(nothing)
        os.dup2(2, 1)
        self._writing = threading.Lock()
        self.unread: list[str] = []

    def readline(self) -> str:
        return self.unread.pop(0) if self.unread else self._incoming.readline()

    def write(self, line: str) -> None:
        if _REPEATED in line and json.loads(line).get("id") == _REPEATED:
            return
        data = line.encode()
        with self._writing, suppress(OSError):  # the client has gone, so our input ends too
            while data:
                data = data[os.write(self._outgoing, data) :]

    def flush(self) -> None:
        """Nothing is held back."""


def _serve(pipes: _Pipes, build: Callable[[], Server[Any]], startup: Startup) -> None:
    # Exit at once on Ctrl-C: the thread that reads cannot be cancelled, and writes are durable.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    waiting: list[threading.Thread] = []

    def send(reply: Deferred) -> None:
        pipes.write(json.dumps(reply()) + "\n")

    while line := pipes.readline():
        message = parsed if isinstance(parsed := json_or_text(line), dict) else {}
        if message.get("method") == _INITIALIZED["method"] and "id" not in message:
            continue
        if (reply := startup.reply_to(message)) is None:
            earlier = [startup.first | {"id": _REPEATED}, _INITIALIZED] if startup.first else []
            pipes.unread = [*map(json.dumps, earlier), line]
            _run_sdk(build(), pipes)
            break
        if message["method"] == "resources/list":  # it opens the store, which may take long
            waiting.append(threading.Thread(target=send, args=[reply]))
            waiting[-1].start()
        else:
            send(reply)
    for thread in waiting:
        thread.join()


def _run_sdk(server: Server[Any], pipes: _Pipes) -> None:
    import anyio
    from mcp.server.stdio import stdio_server

    async def run() -> None:
        both = anyio.wrap_file(cast(TextIO, pipes))
        async with stdio_server(both, both) as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    anyio.run(run)
