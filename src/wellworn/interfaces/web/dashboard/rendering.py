"""Renders templates, with every value escaped, so stored text stays text."""

from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from wellworn import errors
from wellworn.interfaces.web.dashboard.filters import FILTERS
from wellworn.interfaces.web.dashboard.repeats import once

STATIC = Path(__file__).with_name("static")

_STATUSES = {
    errors.InputError: 400,
    errors.AccessError: 403,
    errors.NotFoundError: 404,
    errors.ConflictError: 409,
}
_UNAVAILABLE = 503


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(FILTERS)
    environment.globals["once"] = once
    return environment


def render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)


def root_of(request: Request) -> str:
    """Where the app is mounted."""
    return str(request.scope.get("root_path", "")).removesuffix("/static")


def status_of(error: errors.WellwornError) -> int:
    return next((s for kind, s in _STATUSES.items() if isinstance(error, kind)), _UNAVAILABLE)


def problem_page(request: Request, status: int, message: str) -> Response:
    """An error page without navigation, for when no memory could be opened."""
    text = render("refusal.html", root=root_of(request), status=status, message=message)
    return HTMLResponse(text, status)
