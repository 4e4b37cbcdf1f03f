"""Keeps a dashboard on loopback to the person who started it: any web page can call the port.

A browser sends a host's cookies to all of its ports. So the pages stand under a random path, which
no other server knows, and the cookie is for that path alone.
"""

from base64 import b64encode
from hashlib import sha256
from secrets import compare_digest

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from wellworn.interfaces.web.dashboard.headers import HEADERS
from wellworn.interfaces.web.dashboard.rendering import STATIC, render

_LOOPBACK = ("127.0.0.1", "localhost")
_HTTP_PORT = "80"
_COOKIE = "wellworn"


class LocalGuard:
    """Serves `app` under `root`. The token comes once in the address, and then in a cookie."""

    def __init__(self, app: ASGIApp, token: str, root: str) -> None:
        self._app, self._token, self._root = app, token, root

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        request = HTTPConnection(scope)
        if answer := _refusal(request) or self._diverted(request):
            return await answer(scope, receive, send)

        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                cookie = f"{_COOKIE}={self._token}; Path={self._root}/; HttpOnly; SameSite=Strict"
                MutableHeaders(scope=message).append("Set-Cookie", cookie)
            await send(message)

        sending = send_with_cookie if "token" in request.query_params else send
        return await self._app({**scope, "root_path": self._root}, receive, sending)

    def _diverted(self, request: HTTPConnection) -> Response | None:
        """A refusal without the token, or a redirect without the path; None if it has both."""
        is_inside = _same(request.scope["path"][: len(self._root) + 1], f"{self._root}/")
        cookie = request.cookies.get(_COOKIE, "") if is_inside else ""
        if not _same(request.query_params.get("token", cookie), self._token):
            return _locked()
        if is_inside:
            return None
        return RedirectResponse(f"{self._root}{request.url.path}?{request.url.query}", 307, HEADERS)


def _refusal(request: HTTPConnection) -> Response | None:
    """The 403 for a request to another host or from another site; else None."""
    host = request.headers.get("host", "").lower()
    name, _, asked = host.partition(":")
    if name not in _LOOPBACK or (asked or _HTTP_PORT) != str(request.scope["server"][1]):
        reason = "The dashboard answers only at the address that it printed."
    elif request.headers.get("origin", f"http://{host}") != f"http://{host}":
        reason = "The dashboard does not answer other sites."
    else:
        return None
    return PlainTextResponse(reason, 403, HEADERS)


def _same(given: str, secret: str) -> bool:
    return compare_digest(given.encode(errors="replace"), secret.encode())


def _locked() -> Response:
    """The 401 page. It loads nothing, and sends a browser that was let in before to the path."""
    script = (STATIC / "js/locked.js").read_text("utf-8")
    digest = b64encode(sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; script-src 'sha256-{digest}'; frame-ancestors 'none'"
    headers = {**HEADERS, "Content-Security-Policy": policy, "Cache-Control": "no-store"}
    return HTMLResponse(render("locked.html", script=script), 401, headers)
