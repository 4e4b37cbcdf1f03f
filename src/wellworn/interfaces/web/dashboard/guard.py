"""Keeps a dashboard on loopback to the person who started it: any web page can call the port."""

from secrets import compare_digest

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from wellworn.interfaces.web.dashboard.headers import HEADERS

_LOOPBACK = ("127.0.0.1", "localhost")
_HTTP_PORT = "80"


class LocalGuard:
    """The token comes once in the address, and after that in a cookie."""

    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app, self._token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        request, port = HTTPConnection(scope), scope["server"][1]
        if refusal := self._refusal(request, port):
            status, reason = refusal
            return await PlainTextResponse(reason, status, HEADERS)(scope, receive, send)

        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                cookie = f"{_cookie(port)}={self._token}; Path=/; HttpOnly; SameSite=Strict"
                MutableHeaders(scope=message).append("Set-Cookie", cookie)
            await send(message)

        return await self._app(
            scope, receive, send_with_cookie if "token" in request.query_params else send
        )

    def _refusal(self, request: HTTPConnection, port: int) -> tuple[int, str] | None:
        host = request.headers.get("host", "").lower()
        name, _, asked = host.partition(":")
        if name not in _LOOPBACK or (asked or _HTTP_PORT) != str(port):
            return 403, "The dashboard answers only at the address that it printed."
        if request.headers.get("origin", f"http://{host}") != f"http://{host}":
            return 403, "The dashboard does not answer other sites."
        given = request.query_params.get("token", request.cookies.get(_cookie(port), ""))
        if not compare_digest(given.encode(errors="replace"), self._token.encode()):
            return 401, "Open the address that `wellworn dashboard` printed, with its token."
        return None


def _cookie(port: int) -> str:
    return f"wellworn-{port}"  # a browser shares cookies between ports
