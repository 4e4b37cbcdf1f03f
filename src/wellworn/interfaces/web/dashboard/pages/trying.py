"""The advice that an agent would get for a task. Nothing is recorded."""

from starlette.responses import RedirectResponse, Response

from wellworn.browsing import overview
from wellworn.interfaces.web.dashboard.visit import PageRoute, Visit

_EXAMPLES = 4
_IN_AN_ADDRESS = 2_000  # characters, once encoded


def show_advice(visit: Visit) -> Response:
    task = visit.form.text("task") or visit.query.text("task")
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


def submit(visit: Visit) -> Response:
    """Redirect a short request to an address of its own; answer a long one in place."""
    address = visit.url("try", task=visit.form.text("task"))
    return RedirectResponse(address, 303) if len(address) <= _IN_AN_ADDRESS else show_advice(visit)


PAGES = [PageRoute("GET", "/try", show_advice), PageRoute("POST", "/try", submit)]
