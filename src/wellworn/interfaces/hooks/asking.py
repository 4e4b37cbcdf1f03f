"""A hook's side of the channel: it asks a running MCP server, and else does the work itself."""

from __future__ import annotations

import _socket
import json
import os
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any, cast

from wellworn.errors import WellwornError
from wellworn.interfaces.hooks import channel
from wellworn.interfaces.hooks.channel import Channel, Endpoint
from wellworn.interfaces.hooks.opening import folder_of, open_advisor
from wellworn.model.hook_reply import HookReply

if TYPE_CHECKING:
    from wellworn.conversation import HookAdvisor
    from wellworn.interfaces.clients.client import Client, Payload
    from wellworn.interfaces.hooks.journal import Run
    from wellworn.interfaces.hooks.options import Options
    from wellworn.project import Project
    from wellworn.settings import Settings

_MAX_GREETING = 10_000_000  # bytes; it holds the settings


class _McpAdvisorProxy:
    """Passes each call of `HookAdvisor` to the MCP server, or to `open_own()` if that fails."""

    def __init__(self, line: Channel, open_own: Callable[[], HookAdvisor], run: Run) -> None:
        self._line: Channel | None = line
        self._open_own, self._run = open_own, run
        self._own: HookAdvisor | None = None

    def __getattr__(self, method: str) -> Callable[..., Any]:
        return partial(self._call, method)

    def close(self) -> None:
        self._hang_up()
        if self._own:
            self._own.close()

    def _call(self, method: str, /, *arguments: object, **options: object) -> Any:
        if self._line and method in channel.CALLS:
            with suppress(OSError):
                self._line.send([method, arguments, options])
                while (reply := self._line.receive()) == channel.WORKING:
                    pass
                return self._result(**reply)
        self._hang_up()  # first, so that the server does not log what it can no longer deliver
        self._run.answered_by = ""
        self._own = self._own or self._open_own()
        return getattr(self._own, method)(*arguments, **options)

    def _result(self, notice: str, error: str = "", said: Any = None, value: Any = None) -> Any:
        self._run.answered_by, self._run.problem = "the MCP server", notice or self._run.problem
        if error:
            raise WellwornError(error)
        return HookReply(*said) if said else value

    def _hang_up(self) -> None:
        if self._line:
            self._line.connection.close()
            self._line = None


def quickest_advisor(
    client: Client,
    payload: Payload,
    options: Options,
    run: Run,
    place: tuple[Project, Settings],
    lock_wait: float,
) -> HookAdvisor:
    """What `open_advisor` gives, in a running server of the same memory if there is one."""
    open_own = partial(open_advisor, client, payload, options, run, lock_wait)
    if endpoints := _endpoints(channel.endpoint_prefix(place[0])):
        texts = {key: value for key, value in payload.items() if isinstance(value, str)}
        event = [client.name, texts | {"cwd": folder_of(client, payload)}]
        if line := _connected(endpoints, channel.identity(options, *place), event):
            return cast("HookAdvisor", _McpAdvisorProxy(line, open_own, run))
    return open_own()


def _connected(endpoints: list[str], identity: str, event: object) -> Channel | None:
    for path in endpoints:
        try:
            if line := _handshake(path, identity, event):
                return line
        except TimeoutError:  # as when its client is suspended; others go before it next time
            with suppress(OSError):
                os.utime(path)
            break
        except (OSError, ValueError, TypeError):  # it is ending, or still writing its file
            continue
    return None


def _endpoints(prefix: str) -> list[str]:
    """The oldest first, so that of several servers only one loads the model."""
    try:
        with os.scandir(os.path.dirname(prefix)) as entries:
            found = [
                e for e in entries if e.path.startswith(prefix) and e.name.endswith(".endpoint")
            ]
        return [entry.path for entry in sorted(found, key=lambda e: e.stat().st_mtime_ns)]
    except OSError:
        return []


def _handshake(path: str, identity: str, event: object) -> Channel | None:
    with open(path, "rb") as file:
        endpoint = Endpoint(*json.load(file))
    address = (
        ("127.0.0.1", endpoint.address) if isinstance(endpoint.address, int) else endpoint.address
    )
    connection = _socket.socket(_socket.AF_UNIX if isinstance(address, str) else _socket.AF_INET)
    try:
        connection.settimeout(channel.SILENCE_SECONDS)
        try:
            connection.connect(address)
        except (ConnectionRefusedError, FileNotFoundError, TimeoutError):
            # Its server was killed. Windows takes seconds to refuse, hence the timeout.
            channel.remove_endpoint(path, endpoint)
            raise
        line = Channel(connection)
        line.send(endpoint.hooks_secret)
        if line.receive(_MAX_GREETING) == [endpoint.servers_secret, identity]:
            line.send(event)
            return line
    except BaseException:
        connection.close()
        raise
    connection.close()
    return None
