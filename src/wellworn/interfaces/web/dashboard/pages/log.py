"""What hooks have told agents, and the commands that they stopped or corrected."""

from starlette.responses import Response

from wellworn.api.admin import logged
from wellworn.interfaces.web.dashboard.visit import PageRoute, Visit

_LATEST = 50


def index(visit: Visit) -> Response:
    is_the_projects = not visit.session.scope.subject  # hooks serve no subject
    entries = logged(visit.memory, limit=_LATEST)[::-1] if is_the_projects else []
    return visit.page("log.html", entries=entries, most=_LATEST)


PAGES = [PageRoute("GET", "/log", index)]
