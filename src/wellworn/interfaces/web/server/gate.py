"""Every request passes here. A path is closed unless it is named as open, so none is forgotten."""

from anyio import to_thread
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from wellworn.errors import AccessError, StoreError
from wellworn.interfaces.web.server import otlp, sign_in
from wellworn.interfaces.web.server.problems import as_page, problem, refusal
from wellworn.interfaces.web.server.rates import Rates
from wellworn.session import Session
from wellworn.team.server import tokens
from wellworn.team.wire.lessons import MAX_BODY_BYTES
from wellworn.text.plain import counted

OPEN_PATHS = frozenset({"/health", "/metrics", "/openapi.json", "/sign-in", "/sign-out"})
_OPEN_FOLDER = "/static/"
_FOR_PROGRAMS = ("/v1/", "/mcp")
_MAX_OPEN_BYTES = 4_000  # room for the sign-in form


class Gate:
    """Leaves the caller's token in `request.state.token`."""

    def __init__(self, app: ASGIApp, server: Session, rates: Rates) -> None:
        self._app, self._server, self._rates = app, server, rates

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        scope["root_path"] = sign_in.root_in(scope["path"])
        request = Request(scope, receive)
        is_open = (path := sign_in.path_of(request)) in OPEN_PATHS or path.startswith(_OPEN_FOLDER)
        if _is_from_another_site(request):
            return await problem(403, "the server does not answer other sites")(
                scope, receive, send
            )
        if not is_open and (refused := await self._refusal(request)):
            return await refused(scope, receive, send)
        limit = (
            _MAX_OPEN_BYTES if is_open else otlp.MAX_BYTES if path == otlp.PATH else MAX_BODY_BYTES
        )
        try:
            body = await _body(request, limit)
        except ClientDisconnect:
            return None
        if body is None:
            too_large = problem(413, f"this request may hold {limit:,} bytes at most")
            return await _for_reader(request, too_large)(scope, receive, send)
        return await self._app(scope, _replaying(body, receive), send)

    async def _refusal(self, request: Request) -> Response | None:
        is_page = not sign_in.path_of(request).startswith(_FOR_PROGRAMS)
        scheme, _, secret = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            secret = sign_in.secret_of(request) if is_page else ""
        try:
            token = await to_thread.run_sync(tokens.verified, self._server, secret.strip())
        except AccessError as error:
            if is_page:
                return sign_in.instead_of(request, str(error) if secret else "")
            return problem(401, str(error), {"WWW-Authenticate": "Bearer"})
        except StoreError as error:
            return _for_reader(request, refusal(error))
        if seconds := self._rates.wait(token.name):
            reason = f"a token may make {self._rates.per_minute:,} requests a minute"
            reason += f"; try again in {counted(seconds, 'second')}"
            return _for_reader(request, problem(429, reason, {"Retry-After": str(seconds)}))
        request.state.token = token
        return None


def _for_reader(request: Request, refused: Response) -> Response:
    """The refusal as a page where a page was asked for, and else as it is."""
    is_page = not sign_in.path_of(request).startswith((*_FOR_PROGRAMS, *OPEN_PATHS))
    return as_page(request, refused) if is_page else refused


def _is_from_another_site(request: Request) -> bool:
    """A browser sends its cookie whichever page asks, so a change must come from one of ours."""
    if request.method in ("GET", "HEAD"):
        return False
    if site := request.headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    origin = request.headers.get("origin")
    return origin is not None and origin.partition("://")[2] != request.headers.get("host")


async def _body(request: Request, limit: int) -> bytes | None:
    """None if it is too large."""
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limit:
            return None
    return bytes(body)


def _replaying(body: bytes, receive: Receive) -> Receive:
    waiting: list[Message] = [{"type": "http.request", "body": body}]

    async def replay() -> Message:
        return waiting.pop() if waiting else await receive()

    return replay
