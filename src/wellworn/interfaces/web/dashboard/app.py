"""The dashboard as an ASGI app. It may be mounted anywhere, and served by many processes.

It trusts its host to say who is asking: the host checks tokens, and the Origin of what is posted.
"""

import mimetypes
from collections.abc import Awaitable, Callable

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from wellworn.errors import WellwornError
from wellworn.interfaces.web.dashboard.forms import Form, read_form
from wellworn.interfaces.web.dashboard.headers import SafeHeaders
from wellworn.interfaces.web.dashboard.pages import PAGES
from wellworn.interfaces.web.dashboard.rendering import STATIC, problem_page, status_of
from wellworn.interfaces.web.dashboard.repeats import FIELD, SubmittedForms
from wellworn.interfaces.web.dashboard.visit import Host, PageRoute, Visit


def create_app(host: Host) -> Starlette:
    # Windows's registry may call these plain text, which a browser refuses to use.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    repeats = SubmittedForms()
    routes = [Route(p.path, _endpoint(host, p, repeats), methods=[p.method]) for p in PAGES]
    return Starlette(
        routes=[*routes, Mount("/static", StaticFiles(directory=STATIC))],
        middleware=[Middleware(SafeHeaders)],
        exception_handlers={HTTPException: _no_such_page},
    )


def _endpoint(
    host: Host, page: PageRoute, repeats: SubmittedForms
) -> Callable[[Request], Awaitable[Response]]:
    def answer(request: Request, form: Form) -> Response:
        visit = Visit.of(host, request, form)
        try:
            visit.session.access.require(page.role, "this")
            if form.text(FIELD):
                return repeats.answer(form.digest(str(request.url)), lambda: page.answer(visit))
            return page.answer(visit)
        except WellwornError as error:
            status = status_of(error)
            return visit.page("problem.html", status=status, message=str(error))

    async def endpoint(request: Request) -> Response:
        try:
            return await run_in_threadpool(answer, request, await read_form(request))
        except WellwornError as error:  # with no memory to draw the navigation from
            return problem_page(request, status_of(error), str(error))

    return endpoint


def _no_such_page(request: Request, error: Exception) -> Response:
    status = error.status_code if isinstance(error, HTTPException) else 404
    return problem_page(request, status, "there is no page at this address")
