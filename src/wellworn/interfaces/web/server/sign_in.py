"""Signing in to the dashboard. The cookie holds the token itself, so no server keeps a session."""

from anyio import to_thread
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from wellworn.api.serving import tokens
from wellworn.errors import AccessError
from wellworn.interfaces.web.dashboard.forms import read_form
from wellworn.interfaces.web.dashboard.headers import HEADERS
from wellworn.interfaces.web.dashboard.rendering import render

COOKIE = "wellworn-token"
_SIGNED_IN_SECONDS = 14 * 86_400


def page(problem: str = "", *, status: int = 200) -> Response:
    text = render("sign_in.html", root="", problem=problem)
    return HTMLResponse(text, status, {**HEADERS, "Cache-Control": "no-store"})


async def sign_in(request: Request) -> Response:
    if request.method != "POST":
        return page()
    secret = (await read_form(request)).text("token")
    try:
        await to_thread.run_sync(tokens.verified, request.app.state.server, secret)
    except AccessError as error:
        return page(str(error), status=401)
    # Behind a proxy that ends TLS, only the browser's Origin says that there is any.
    secure = request.headers.get("origin", request.url.scheme).startswith("https")
    response = RedirectResponse("/", 303)
    response.set_cookie(COOKIE, secret, _SIGNED_IN_SECONDS, secure=secure, httponly=True)
    return response


async def sign_out(request: Request) -> Response:
    response = RedirectResponse("/sign-in", 303)
    response.delete_cookie(COOKIE)
    return response
