"""Listening for requests, for the dashboard and for the server."""

import logging
import socket
import ssl
from pathlib import Path

import uvicorn
from starlette.types import ASGIApp

from wellworn.errors import WellwornError
from wellworn.redaction import Redactor

MAX_CONNECTIONS = 1_000
"""Past this many a request is answered 503 at once, and not queued."""
_KEEP_ALIVE_SECONDS = 75  # longer than a load balancer's usual 60, so that it is the one to close
_SHUTDOWN_SECONDS = 20


class Listening:
    """It listens from the moment that it is made, so its address can be used at once."""

    def __init__(
        self, app: ASGIApp, host: str, port: int, tls: tuple[Path, Path] | None = None
    ) -> None:
        certificate, key = tls or (None, None)
        config = uvicorn.Config(
            app,
            ws="none",
            access_log=False,  # an address names a project, and perhaps an end user or a token
            log_config=None,
            server_header=False,
            limit_concurrency=MAX_CONNECTIONS,
            timeout_keep_alive=_KEEP_ALIVE_SECONDS,
            timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
            ssl_certfile=certificate,
            ssl_keyfile=key,
        )
        try:
            config.load()
        except ssl.SSLError as error:
            raise WellwornError(
                f"{certificate} and {key} are not a PEM certificate and its key"
            ) from error
        family, shown = (socket.AF_INET6, f"[{host}]") if ":" in host else (socket.AF_INET, host)
        try:
            self._socket = socket.create_server(
                (host, port), family=family, backlog=MAX_CONNECTIONS
            )
        except OSError as error:
            reason = str(error.strerror).partition(" (")[0]
            raise WellwornError(f"cannot listen on {shown}:{port}: {reason}") from error
        # Or each answer on an open connection waits 40 ms for the acknowledgement of its headers.
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.address = f"{'https' if tls else 'http'}://{shown}:{self._socket.getsockname()[1]}"
        self._server = uvicorn.Server(config)

    def serve(self) -> None:
        """Until it is stopped. Requests in progress are answered first."""
        with self._socket:
            self._server.run([self._socket])

    def stop(self) -> None:
        self._server.should_exit = True


class _Redacting(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return Redactor().text(super().format(record))


def log_to_stderr() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Redacting("%(asctime)s %(levelname)s %(message)s"))
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    # While the database is down the pool warns without end; a refused request says it once.
    logging.getLogger("psycopg.pool").setLevel(logging.ERROR)
