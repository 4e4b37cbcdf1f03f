"""How a hook reaches the MCP server that its client keeps running, which has the model loaded.

A server listens on a Unix socket, or on loopback where Python has none. It leaves an endpoint file
in the user's data folder, with its address and two secrets. Lines of JSON then pass:

    hook:    the first secret
    server:  the second secret, and the memory that it serves
    hook:    the event; then calls, each of which gets WORKING any number of times, and a reply

So neither side says anything else to someone who cannot read that file.
"""

import json
import os
import zlib
from _socket import socket  # `socket` takes a fifth of an interpreter's start to import
from contextlib import suppress
from typing import Any, NamedTuple

from wellworn.environment import PROGRAM, data_path
from wellworn.interfaces.hooks.options import Options
from wellworn.project import Project
from wellworn.settings import Settings, default_store

SILENCE_SECONDS = 1.0
"""A hook that hears nothing for this long does the work itself."""
WORKING = "working"
SOCKET = ".wellworn"
"""How a socket's path ends."""
CALLS = frozenset(
    {"brief", "handoff", "context_was_emptied", "advice", "before_command", "fix", "sign_cues"}
)
"""The methods of `HookAdvisor` that a server runs for a hook."""
_MODEL_CACHE = ("HF_HOME", "HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE", "XDG_CACHE_HOME")


class Endpoint(NamedTuple):
    address: str | int
    """A socket's path, or a port on loopback."""
    hooks_secret: str
    servers_secret: str


def endpoint_prefix(checkout: Project) -> str:
    """How the paths of the endpoints for this checkout start."""
    return data_path("servers", f"{zlib.crc32(os.fsencode(checkout.root)):08x}-")


def remove_endpoint(path: str, endpoint: Endpoint) -> None:
    """Remove an endpoint's file and its socket."""
    for file in (path, endpoint.address) if str(endpoint.address).endswith(SOCKET) else (path,):
        with suppress(OSError):
            os.unlink(str(file))


def identity(options: Options, checkout: Project, settings: Settings) -> str:
    """Equal in two processes only if they would give the same answers from the same memory."""
    store, names = options.store or settings.store or str(default_store()), [*_MODEL_CACHE]
    if "://" in store:  # these complete a database's address
        names += sorted(name for name in os.environ if name.startswith("PG"))
    else:
        store = os.path.realpath(os.path.expanduser(store))
    model = settings.embedder
    settings = settings._replace(
        store=store,
        project=options.project or settings.project,
        embedder=os.path.realpath(model) if os.path.isdir(model) else model,
    )
    variables = {name: os.environ[name] for name in names if os.environ.get(name)}
    place = [checkout.name, str(checkout.root), os.path.expanduser("~")]
    return json.dumps([PROGRAM, place, settings, variables])


class Channel:
    """One connection. A message that does not come, or is not JSON, raises OSError."""

    def __init__(self, connection: socket) -> None:
        self.connection = connection
        self._unread = bytearray()

    def send(self, message: object) -> None:
        self.connection.sendall(json.dumps(message, default=os.fspath).encode() + b"\n")

    def receive(self, most: float = float("inf")) -> Any:
        searched = 0
        while (end := self._unread.find(b"\n", searched)) < 0:
            searched = len(self._unread)
            if searched > most or not (chunk := self.connection.recv(1 << 16)):
                raise ConnectionError("the message has no end")
            self._unread += chunk
        line, self._unread = self._unread[:end], self._unread[end + 1 :]
        try:
            return json.loads(line)
        except (ValueError, RecursionError) as error:
            raise ConnectionError("the message is not JSON") from error
