"""The advice that an agent would get for a task. Nothing is recorded."""

from starlette.responses import Response

from wellworn.api.browsing import overview
from wellworn.interfaces.web.dashboard.visit import Page, Visit

_EXAMPLES = 4


def tried(visit: Visit) -> Response:
    task = visit.query.text("task")
    if not task:
        examples = overview.latest(visit.session, "method", _EXAMPLES)
        return visit.page("try.html", task="", examples=examples)
    advice = visit.memory.recall(task, record=False, explain=True)
    return visit.page(
        "try.html",
        task=task,
        advice=advice,
        by_meaning=visit.session.index.embedder() is not None,
    )


PAGES = [Page("GET", "/try", tried)]
