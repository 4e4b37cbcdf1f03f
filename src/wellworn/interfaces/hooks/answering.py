"""The MCP server's side of the channel: it runs `HookAdvisor` for the hooks of its own memory.

Each event opens the store anew, as a hook does. What is kept is the imports and the model.
"""

from __future__ import annotations

import hmac
import json
import os
import secrets
import select
import socket
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wellworn.environment import open_private, switched_off
from wellworn.errors import WellwornError
from wellworn.interfaces import clients
from wellworn.interfaces.hooks import channel
from wellworn.interfaces.hooks.channel import Channel, Endpoint
from wellworn.interfaces.hooks.journal import Run
from wellworn.interfaces.hooks.opening import folder_of, open_advisor
from wellworn.interfaces.hooks.options import Options
from wellworn.interfaces.hooks.responding import LOCK_WAIT_SECONDS
from wellworn.model.hook_reply import HookReply
from wellworn.project import find_project
from wellworn.settings import load_settings

if TYPE_CHECKING:
    from wellworn.conversation import HookAdvisor
    from wellworn.interfaces.clients.client import Client, Payload

_BEAT_SECONDS = channel.SILENCE_SECONDS / 5
_IDLE_SECONDS = 10.0  # longer than a hook lives
_MAX_SECRET = 100  # bytes


@contextmanager
def answering_hooks(options: Options) -> Iterator[None]:
    """Meanwhile, hooks in this checkout are answered. If that cannot be set up, they are slower."""
    with ExitStack() as stack:
        with suppress(OSError, RuntimeError, WellwornError):
            if not switched_off():
                _listen(options, stack)
        yield


def _listen(options: Options, stack: ExitStack) -> None:
    name = channel.endpoint_prefix(find_project()) + secrets.token_hex(4)
    path = f"{name}.endpoint"
    with os.fdopen(open_private(path, os.O_EXCL), "w") as file:  # which also makes its folder
        stack.callback(Path(path).unlink, missing_ok=True)
        listener, address = _bound(name)
        endpoint = Endpoint(address, secrets.token_hex(16), secrets.token_hex(16))
        server = _Server(options, endpoint, listener)
        stack.callback(server.stop)
        stack.callback(channel.remove_endpoint, path, endpoint)
        threading.Thread(target=server.accept, name="wellworn-hooks", daemon=True).start()
        json.dump(endpoint, file)


def _bound(name: str) -> tuple[socket.socket, str | int]:
    """A socket that listens, and its address."""
    if not hasattr(socket, "AF_UNIX"):  # Windows
        listener = socket.create_server(("127.0.0.1", 0))
        return listener, listener.getsockname()[1]
    import tempfile

    listener = socket.socket(socket.AF_UNIX)
    try:
        listener.bind(path := name + channel.SOCKET)
    except OSError:  # a path of over 100 bytes, or a file system without sockets
        listener.bind(path := f"{tempfile.gettempdir()}/{secrets.token_hex(8)}{channel.SOCKET}")
    Path(path).chmod(0o600)
    listener.listen()
    return listener, path


class _Server:
    def __init__(self, options: Options, endpoint: Endpoint, listener: socket.socket) -> None:
        self._options, self._endpoint, self._listener = options, endpoint, listener
        self._threads: list[threading.Thread] = []

    def accept(self) -> None:
        with suppress(OSError, RuntimeError), self._listener:
            while True:
                try:
                    connection, _ = self._listener.accept()
                except ConnectionError:  # a hook that gave up; or on macOS, `stop`
                    if self._listener.fileno() < 0:
                        return
                    continue
                thread = threading.Thread(target=self._serve, args=[connection], daemon=True)
                thread.start()
                self._threads = [*filter(threading.Thread.is_alive, self._threads), thread]

    def stop(self) -> None:
        """Stop listening, and wait a little: an exit while the model runs would abort."""
        with suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()
        for thread in self._threads:
            thread.join(LOCK_WAIT_SECONDS)

    def _serve(self, connection: socket.socket) -> None:
        # Whatever goes wrong here, the hook then tries by itself, and reports what it meets.
        with connection, suppress(Exception):
            connection.settimeout(_IDLE_SECONDS)
            line = Channel(connection)
            if not hmac.compare_digest(line.receive(_MAX_SECRET), self._endpoint.hooks_secret):
                return
            checkout = find_project()
            served = channel.identity(self._options, checkout, load_settings(checkout.root))
            line.send([self._endpoint.servers_secret, served])
            name, payload = line.receive()
            folder = folder_of(client := clients.load(name), payload)
            if folder != Path(payload["cwd"]) or find_project(folder) != checkout:
                return
            with closing(_ServedEvent(line, client, payload, self._options)) as event:
                while True:
                    event.answer(*line.receive())


class _ServedEvent:
    """The calls of one event."""

    def __init__(self, line: Channel, client: Client, payload: Payload, options: Options) -> None:
        self._line, self._run = line, Run()
        self._open = partial(open_advisor, client, payload, options, self._run, LOCK_WAIT_SECONDS)
        self._advisor: HookAdvisor | None = None

    def answer(self, method: str, arguments: list[Any], options: dict[str, Any]) -> None:
        if method not in channel.CALLS:
            raise LookupError(method)
        if method == "handoff":
            arguments = [each and Path(each) for each in arguments]
        with self._beating():
            try:
                self._advisor = self._advisor or self._open()
                self._advisor.speak_only_while(self._is_awaited)
                result = getattr(self._advisor, method)(*arguments, **options)
                reply = {"said" if isinstance(result, HookReply) else "value": result}
            except WellwornError as error:
                reply = {"error": str(error)}
        self._line.send(reply | {"notice": self._run.problem})

    def close(self) -> None:
        if self._advisor:
            self._advisor.close()

    def _is_awaited(self) -> bool:
        """Whether the hook still waits. It sends nothing then, so any input is its hanging up."""
        return not select.select([self._line.connection], [], [], 0)[0]

    @contextmanager
    def _beating(self) -> Iterator[None]:
        """Send heartbeats meanwhile, so that the hook waits: it would be no quicker itself."""
        done = threading.Event()

        def beat() -> None:
            with suppress(OSError):
                while not done.wait(_BEAT_SECONDS):
                    self._line.send(channel.WORKING)

        (beats := threading.Thread(target=beat, daemon=True)).start()
        try:
            yield
        finally:
            done.set()
            beats.join()
