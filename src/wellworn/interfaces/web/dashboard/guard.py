"""Keeps a dashboard on loopback to the person who started it: any web page can call the port."""

from secrets import compare_digest

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from wellworn.interfaces.web.dashboard.headers import HEADERS

_LOOPBACK = ("127.0.0.1", "localhost")
_HTTP_PORT = 80


class LocalGuard:
    """The token comes once in the address, and after that in a cookie."""

    def __init__(self, app: ASGIApp, token: str, port: int) -> None:
        self._app, self._token = app, token
        self._hosts = {f"{name}:{port}" for name in _LOOPBACK}
        if port == _HTTP_PORT:
            self._hosts.update(_LOOPBACK)
        self._cookie = f"wellworn-{port}"  # a browser shares cookies between ports

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = HTTPConnection(scope)
        if refusal := self._refusal(request):
            status, reason = refusal
            await PlainTextResponse(reason, status, HEADERS)(scope, receive, send)
            return

        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                cookie = f"{self._cookie}={self._token}; Path=/; HttpOnly; SameSite=Strict"
                MutableHeaders(scope=message).append("Set-Cookie", cookie)
            await send(message)

        await self._app(
            scope, receive, send_with_cookie if "token" in request.query_params else send
        )

    def _refusal(self, request: HTTPConnection) -> tuple[int, str] | None:
        host = request.headers.get("host", "").lower()
        if host not in self._hosts:
            return 403, "The dashboard answers only at the address that it printed."
        if request.headers.get("origin", f"http://{host}") != f"http://{host}":
            return 403, "The dashboard does not answer other sites."
        given = request.query_params.get("token", request.cookies.get(self._cookie, ""))
        if not compare_digest(given.encode(errors="replace"), self._token.encode()):
            return 401, "Open the address that `wellworn dashboard` printed, with its token."
        return None
