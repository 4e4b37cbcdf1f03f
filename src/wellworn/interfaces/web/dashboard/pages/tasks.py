"""Tasks, each with its working memory and its handoff."""

from typing import get_args

from starlette.responses import Response

from wellworn.browsing import lists
from wellworn.interfaces.web.dashboard.visit import PageRoute, Visit
from wellworn.model.episode import Outcome
from wellworn.store import listings

_STATUSES = ("open", "closed")


def index(visit: Visit) -> Response:
    shelves = {status: listings.tasks(visit.session.scope, status) for status in _STATUSES}
    return visit.shelves("tasks.html", lists.TASKS, shelves)


def show(visit: Visit) -> Response:
    task = visit.memory.tasks.get(visit.id)
    record = lists.one(visit.session, lists.TASKS, str(task.id))
    return visit.page("task.html", task=record, handoff=task.handoff())


def close(visit: Visit) -> Response:
    outcome = visit.form.choice("outcome", get_args(Outcome), required=True)
    visit.memory.tasks.get(visit.id).close(outcome)
    return visit.redirect("tasks", visit.id, done="closed")


def forget(visit: Visit) -> Response:
    visit.memory.tasks.forget(visit.id)
    return visit.redirect("tasks", done="forgotten")


PAGES = [
    PageRoute("GET", "/tasks", index),
    PageRoute("GET", "/tasks/{id}", show),
    PageRoute("POST", "/tasks/{id}/close", close, "write"),
    PageRoute("POST", "/tasks/{id}/forget", forget),
]
