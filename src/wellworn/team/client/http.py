"""Requests to a server. Hooks make them too, and any HTTP library is slow to import."""

import json
import ssl
import time
from collections.abc import Mapping
from http.client import HTTPException
from typing import Any, TypeVar
from urllib import request as http
from urllib.parse import quote, urlencode
from uuid import uuid4

from wellworn.errors import (
    AccessError,
    ConflictError,
    InputError,
    NotFoundError,
    ServerError,
    WellwornError,
)
from wellworn.model.codec import from_json, to_json
from wellworn.team.client import credentials
from wellworn.team.wire.lessons import MAX_BODY_BYTES, PATH_HEADER
from wellworn.text.plain import one_line

T = TypeVar("T")

TIMEOUT_SECONDS = 120.0
PAUSES = (0.5, 2.0, 5.0)
"""Seconds between tries: enough for a load balancer to drop a server, or a database to restart."""
_MAX_ANSWER_BYTES = 64_000_000
_WORTH_ANOTHER_TRY = (429, 502, 503, 504)
_REFUSALS: dict[int, type[WellwornError]] = {
    400: InputError,
    401: AccessError,
    403: AccessError,
    404: NotFoundError,
    409: ConflictError,
    413: InputError,
}


class _PassingError(ServerError):
    """Another try may succeed."""


class HttpClient:
    """`scope` is the project and the subject that every request names."""

    def __init__(
        self,
        address: str,
        scope: Mapping[str, str],
        *,
        former: str = "",
        token: str | None = None,
        timeout: float = TIMEOUT_SECONDS,
        retry: bool = True,
    ) -> None:
        self.address = credentials.checked_address(address)
        self._token = token or credentials.token_for(self.address)
        self._scope = {name: value for name, value in scope.items() if value}
        self._former = {PATH_HEADER: quote(former, errors="replace")} if former else {}
        self._timeout, self._pauses = timeout, PAUSES if retry else ()

    def call(
        self, method: str, path: str, answer: type[T], body: object = None, **query: object
    ) -> T:
        """A write that is sent again carries the same key, and so lands once."""
        data = None if body is None else to_json(body).encode()
        if data and len(data) > MAX_BODY_BYTES:
            raise InputError(f"a request to a server holds at most {MAX_BODY_BYTES:,} bytes")
        options = urlencode({**self._scope, **query}, errors="replace")
        request = http.Request(
            f"{self.address}{path}?{options}", data, self._headers(), method=method
        )
        received = self._send_patiently(request)
        try:
            return from_json(
                answer, received, f"{self.address} is no wellworn server, or a newer one"
            )
        except InputError as error:
            raise ServerError(str(error)) from None

    def _headers(self) -> dict[str, str]:
        return {
            "Authorization": f"Bearer {self._token}",
            "Accept": "application/json, text/event-stream",
            "Content-Type": "application/json",
            "Idempotency-Key": uuid4().hex,
            "User-Agent": "wellworn",
            **self._former,
        }

    def _send_patiently(self, request: http.Request) -> bytes:
        for pause in self._pauses:
            try:
                return self._send(request)
            except _PassingError:
                time.sleep(pause)
        return self._send(request)

    def _send(self, request: http.Request) -> bytes:
        try:
            with self._opener().open(request, timeout=self._timeout) as response:
                status, data = response.status, response.read(_MAX_ANSWER_BYTES)
                if response.length:
                    raise HTTPException("the answer was cut short")
        except (OSError, HTTPException) as error:
            cause = getattr(error, "reason", error)
            if isinstance(cause, ssl.SSLCertVerificationError):
                raise ServerError(
                    f"the certificate of {self.address} is not trusted: {cause.verify_message}; "
                    "for a private authority, set SSL_CERT_FILE to its certificate"
                ) from None
            said = getattr(cause, "strerror", None) or cause
            raise _PassingError(f"cannot reach the server {self.address}: {said}") from None
        if status >= 300:
            raise self._refusal(status, data)
        return bytes(data)

    def _opener(self) -> http.OpenerDirector:
        """It follows no redirect, which would take the token along."""
        opener = http.OpenerDirector()
        opener.add_handler(http.HTTPHandler())
        if self.address.startswith("https:"):  # loading the certificates takes a moment
            opener.add_handler(http.HTTPSHandler())
        if not credentials.is_loopback(self.address):
            opener.add_handler(http.ProxyHandler())
        return opener

    def _refusal(self, status: int, data: bytes) -> WellwornError:
        reason = _reason(data)
        if reason and status in _REFUSALS:
            from_whom = f"{self.address} refuses: " if _REFUSALS[status] is AccessError else ""
            return _REFUSALS[status](from_whom + reason)
        kind = _PassingError if status in _WORTH_ANOTHER_TRY else ServerError
        return kind(f"the server {self.address} answered {status}: {reason or 'check the address'}")


def _reason(data: bytes) -> str:
    """Empty for an answer that is not ours, such as a proxy's."""
    try:
        reason: Any = json.loads(data)["error"]
    except (ValueError, LookupError, TypeError, RecursionError):
        return ""
    return one_line(reason, 1_000) if isinstance(reason, str) else ""
