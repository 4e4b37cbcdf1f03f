"""Rules."""

from collections.abc import Callable

from starlette.responses import Response

from wellworn.interfaces.web.dashboard.visit import PageRoute, Visit
from wellworn.model.rule import Rule
from wellworn.store import episodes

_MAX_SOURCES = 10


def index(visit: Visit) -> Response:
    rules = visit.memory.rules
    shelves = {"live": rules.list(), "retired": rules.list(retired=True)}
    shelf, counts = visit.query.choice("shelf", shelves), {k: len(v) for k, v in shelves.items()}
    return visit.page("rules.html", shelf=shelf, counts=counts, rules=shelves[shelf])


def show(visit: Visit) -> Response:
    rule, session = visit.memory.rules.get(visit.id), visit.session
    with session.read() as tx:
        sources = episodes.get_many(tx, session.scope, rule.source_episodes[:_MAX_SOURCES])
    return visit.page(
        "rule.html",
        rule=rule,
        history=visit.memory.rules.history(rule.id)[::-1],
        sources=[*sources.values()],
        changeable=_may_change(visit, rule),
    )


def _may_change(visit: Visit, rule: Rule) -> bool:
    scope = visit.session.scope
    is_own = rule.person == scope.person and visit.may("write")
    is_in_reach = visit.may_share or not (rule.shared and rule.is_global)
    return rule.subject == scope.subject and (is_own or visit.may("admin")) and is_in_reach


def add(visit: Visit) -> Response:
    rule = visit.memory.rules.add(visit.form.text("text"), visit.form.text("command"))
    return visit.saved("rules", rule.id, done="saved")


def edit(visit: Visit) -> Response:
    form = visit.form
    rule = visit.memory.rules.edit(
        visit.id,
        text=form.text("text"),
        command=form.text("command"),
        if_version=form.number("version"),
    )
    return visit.saved("rules", rule.id, done="saved")


def change(visit: Visit) -> Response:
    rules = visit.memory.rules
    changes: dict[str, Callable[[str], Rule]] = {
        "confirm": rules.confirm,
        "retire": rules.retire,
        "revive": rules.revive,
        "share": rules.share,
        "unshare": lambda id: rules.share(id, False),
        "global": rules.make_global,
        "local": lambda id: rules.make_global(id, False),
    }
    rule = changes[visit.form.choice("to", changes, required=True)](visit.id)
    return visit.redirect("rules", rule.id, done="saved")


def forget(visit: Visit) -> Response:
    visit.memory.rules.forget(visit.id)
    return visit.redirect("rules", done="forgotten")


PAGES = [
    PageRoute("GET", "/rules", index),
    PageRoute("POST", "/rules", add, "write"),
    PageRoute("GET", "/rules/{id}", show),
    PageRoute("POST", "/rules/{id}", edit, "write"),
    PageRoute("POST", "/rules/{id}/change", change, "write"),
    PageRoute("POST", "/rules/{id}/forget", forget, "write"),
]
