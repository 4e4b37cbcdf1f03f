"""Signing in to the dashboard. The cookie holds the token itself, so no server keeps a session.

A browser sends a host's cookies to all of its ports. So each sign-in gets its pages under a random
path, which no other server knows, and the cookie is for that path alone.
"""

import re
import secrets
from urllib.parse import quote

from anyio import to_thread
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from wellworn.errors import AccessError
from wellworn.interfaces.web.dashboard.forms import read_form
from wellworn.interfaces.web.dashboard.headers import HEADERS
from wellworn.interfaces.web.dashboard.rendering import render, root_of
from wellworn.team.server import tokens

COOKIE = "wellworn-token"
_SIGNED_IN_SECONDS = 14 * 86_400
_OWN_ADDRESS = re.compile(r"/(?![/\\])[!-~]{0,1000}")
_ROOT = re.compile(r"/~[\w-]{16}(?=/)", re.ASCII)


def root_in(path: str) -> str:
    """The part of the path that belongs to a sign-in; empty if it has none."""
    return found[0] if (found := _ROOT.match(path)) else ""


def path_of(request: Request) -> str:
    """The path that was asked for, less the part that belongs to a sign-in."""
    return str(request.scope["path"]).removeprefix(root_of(request))


def secret_of(request: Request) -> str:
    """The token in the cookie. One that came to any other path has gone to other ports too."""
    return request.cookies.get(COOKIE, "") if root_of(request) else ""


def instead_of(request: Request, problem: str) -> Response:
    """The sign-in page in answer to a request for another, to which it then leads."""
    asked = f"{quote(path_of(request))}?{request.url.query}".removesuffix("?")
    return page(request, problem, asked if request.method == "GET" else "/", status=401)


def page(request: Request, problem: str = "", onwards: str = "/", *, status: int = 200) -> Response:
    text = render("sign_in.html", root=root_of(request), problem=problem, onwards=_own(onwards))
    response = HTMLResponse(text, status, {**HEADERS, "Cache-Control": "no-store"})
    return response if root_of(request) else _signed_out(request, response)


async def sign_in(request: Request) -> Response:
    if request.method != "POST":
        return page(request)
    form = await read_form(request)
    secret, onwards = form.text("token"), form.text("next")
    try:
        await to_thread.run_sync(tokens.verified, request.app.state.server, secret)
    except AccessError as error:
        return page(request, str(error), onwards, status=401)
    # Behind a proxy that ends TLS, only the browser's Origin says that there is any.
    secure = request.headers.get("origin", request.url.scheme).startswith("https")
    root = f"/~{secrets.token_urlsafe(12)}"
    response = _signed_out(request, RedirectResponse(root + _own(onwards), 303))
    response.set_cookie(
        COOKIE, secret, _SIGNED_IN_SECONDS, path=f"{root}/", secure=secure, httponly=True
    )
    return response


async def sign_out(request: Request) -> Response:
    return _signed_out(request, RedirectResponse("/sign-in", 303))


def _signed_out(request: Request, response: Response) -> Response:
    if COOKIE in request.cookies:
        response.delete_cookie(COOKIE, f"{root_of(request)}/")
    return response


def _own(address: str) -> str:
    """The address if it is one of this server's, or else the first page's."""
    return address if _OWN_ADDRESS.fullmatch(address) else "/"
