"""The dashboard of one person's memory, on loopback."""

import secrets
import socket
from datetime import UTC, datetime

import uvicorn

from wellworn.api.memory import Memory
from wellworn.interfaces.hooks import journal
from wellworn.interfaces.web.dashboard.app import create_app
from wellworn.interfaces.web.dashboard.guard import LocalGuard
from wellworn.interfaces.web.dashboard.visit import HookFailure, Host

LOOPBACK = "127.0.0.1"


class LocalDashboard:
    """It listens from the moment that it is made, so its address can be opened at once."""

    def __init__(self, memory: Memory, port: int) -> None:
        self._socket = socket.create_server((LOOPBACK, port))
        # Or each answer on an open connection waits 40 ms for the acknowledgement of its headers.
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        port, token = self._socket.getsockname()[1], secrets.token_urlsafe(24)
        self.address = f"http://{LOOPBACK}:{port}/?token={token}"
        host = Host(lambda _, project: memory.scope(project=project), hook_failures)
        config = uvicorn.Config(
            LocalGuard(create_app(host), token, port),
            lifespan="off",
            ws="none",
            proxy_headers=False,
            access_log=False,  # it would hold the token
            log_level="warning",
            timeout_graceful_shutdown=2,
        )
        self._server = uvicorn.Server(config)

    def serve(self) -> None:
        """Until it is stopped or interrupted."""
        with self._socket:
            self._server.run([self._socket])

    def stop(self) -> None:
        self._server.should_exit = True


def hook_failures() -> list[HookFailure]:
    """Of each client's event, the latest failure in the hooks' log; newest first."""
    failures: dict[str, HookFailure] = {}
    for run in journal.runs():
        where = f"{run.client} {run.event}".strip()
        if run.failed:
            at = datetime.fromtimestamp(run.at, UTC)
            failures[where] = HookFailure(at, where, run.problem or "it ran out of time")
        elif where in failures:
            failures[where] = failures[where]._replace(recovered=True)
    return sorted(failures.values(), reverse=True)
