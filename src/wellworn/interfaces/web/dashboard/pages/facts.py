"""Facts, and the values that they had before."""

import json

from starlette.responses import Response

from wellworn.browsing import lists
from wellworn.errors import InputError, NotFoundError
from wellworn.interfaces.web.dashboard.visit import PageRoute, Visit
from wellworn.model.fact import Fact, value_text
from wellworn.redaction.values import MARK
from wellworn.store import listings


def index(visit: Visit) -> Response:
    page = visit.listed(lists.FACTS, listings.facts(visit.session.scope))
    return visit.page("facts.html", page=page)


def show(visit: Visit) -> Response:
    fact = _fact(visit)
    return visit.page("fact.html", fact=fact, history=visit.memory.facts.history(fact.key)[::-1])


def add(visit: Visit) -> Response:
    fact = visit.memory.facts.set(visit.form.text("key"), visit.form.text("value"))
    return _saved(visit, fact)


def change(visit: Visit) -> Response:
    fact, value = _fact(visit), visit.form.text("value")
    return _saved(visit, visit.memory.facts.set(fact.key, _parsed_like(fact.value, value)))


def forget(visit: Visit) -> Response:
    visit.memory.facts.forget(_fact(visit).key)
    return visit.redirect("facts", done="forgotten")


def _fact(visit: Visit) -> Fact:
    if (fact := lists.one(visit.session, lists.FACTS, visit.id)) is None:
        raise NotFoundError("no fact has that id")
    return fact


def _saved(visit: Visit, fact: Fact) -> Response:
    """Redirect to the fact, noting a redaction: its key alone can make a value a secret."""
    redacted = value_text(fact.value).count(MARK) > visit.form.text("value").count(MARK)
    return visit.saved("facts", fact.id, done="saved", redacted=redacted)


def _parsed_like(old: object, text: str) -> object:
    """The text parsed as JSON if the old value was not text and this parses; else as it is."""
    if isinstance(old, str):
        return text
    try:
        return json.loads(text, parse_constant=str)
    except (ValueError, RecursionError) as error:
        if isinstance(old, dict | list) and text.startswith(("{", "[")):
            raise InputError(f"this fact holds JSON, and the new value is not: {error}") from error
        return text


PAGES = [
    PageRoute("GET", "/facts", index),
    PageRoute("POST", "/facts", add, "write"),
    PageRoute("GET", "/facts/{id}", show),
    PageRoute("POST", "/facts/{id}", change, "write"),
    PageRoute("POST", "/facts/{id}/forget", forget),
]
