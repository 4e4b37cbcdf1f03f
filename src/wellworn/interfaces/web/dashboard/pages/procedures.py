"""Procedures: the list, one of them, its versions, and what can be done to it."""

import json
from typing import get_args

from starlette.responses import Response

from wellworn.browsing import lists, provenance, votes
from wellworn.formats.archive import ExportRecord, lines_of
from wellworn.formats.skills.writing import skill_name, skill_text
from wellworn.interfaces.web.dashboard.pages.lessons import actions, versions_page
from wellworn.interfaces.web.dashboard.visit import PageRoute, Visit
from wellworn.model.ids import short_id
from wellworn.model.lesson import require_unheld
from wellworn.model.standing import Origin
from wellworn.store import listings


def index(visit: Visit) -> Response:
    scope, query = visit.session.scope, visit.query
    shelf = query.choice("shelf", get_args(listings.Category))
    order = query.choice("order", get_args(listings.Order))
    origin = query.choice("origin", ("", *get_args(Origin)))
    shelves = {name: listings.procedures(scope, name) for name in get_args(listings.Category)}
    return visit.page(
        "procedures.html",
        shelf=shelf,
        narrowed=bool(origin) or order == "helped",
        counts=lists.counts(visit.session, shelves),
        page=visit.listed(lists.PROCEDURES, listings.procedures(scope, shelf, order, origin)),
    )


def show(visit: Visit) -> Response:
    procedure = visit.memory.procedures.get(visit.id)
    return visit.page(
        "procedure.html",
        procedure=procedure,
        vote=votes.todays(visit.session, procedure),
        offers=provenance.latest_offers(visit.session, procedure),
        sources=provenance.sources(visit.session, procedure),
    )


def versions(visit: Visit) -> Response:
    procedure = visit.memory.procedures.get(visit.id)
    history = visit.memory.procedures.history(procedure.id)
    return versions_page(visit, "versions.html", history, procedure=procedure)


def merge_page(visit: Visit) -> Response:
    """The choice of another procedure, then the two side by side."""
    procedures = visit.memory.procedures
    procedure = procedures.get(visit.id)
    if other := visit.query.text("other"):
        return visit.page("merge.html", procedure=procedure, other=procedures.get(other))
    page = visit.listed(lists.PROCEDURES, listings.procedures(visit.session.scope, procedure.kind))
    return visit.page("merge_choice.html", procedure=procedure, page=page)


def merge(visit: Visit) -> Response:
    kept = visit.memory.procedures.merge(visit.id, visit.form.text("other"))
    return visit.redirect("procedures", kept.id, done="merged")


def export(visit: Visit) -> Response:
    procedure = visit.memory.procedures.get(visit.id)
    name = f"procedure-{short_id(procedure.id)}"
    format = visit.query.choice("as", ("archive", "skill", "wire"))
    if format == "skill":
        require_unheld(procedure)
        text = skill_text(procedure, skill_name(procedure))
        return visit.download("SKILL.md", text, "text/markdown")
    if format == "wire":
        text = json.dumps(procedure.to_wire(), indent=2, ensure_ascii=False)
        return visit.download(f"{name}.json", text, "application/json")
    record = ExportRecord("procedure", provenance.whole(visit.session, procedure.id))
    text = "".join(lines_of(visit.session.project, [record]))
    return visit.download(f"{name}.jsonl", text, "application/jsonl")


def pin(visit: Visit) -> Response:
    procedure = visit.memory.procedures.pin(visit.id, visit.form.yes("pinned"))
    return visit.redirect("procedures", visit.id, done="pinned" if procedure.pinned else "unpinned")


def make_global(visit: Visit) -> Response:
    shared = visit.memory.procedures.make_global(visit.id)
    return visit.redirect("procedures", shared.id, done="global")


def make_local(visit: Visit) -> Response:
    own = visit.memory.procedures.make_local(visit.id)
    return visit.redirect("procedures", own.id, done="local")


PAGES = [
    PageRoute("GET", "/procedures", index),
    PageRoute("GET", "/procedures/{id}", show),
    PageRoute("GET", "/procedures/{id}/versions", versions),
    PageRoute("GET", "/procedures/{id}/export", export),
    PageRoute("GET", "/procedures/{id}/merge", merge_page, "write"),
    PageRoute("POST", "/procedures/{id}/merge", merge, "write"),
    PageRoute("POST", "/procedures/{id}/pin", pin, "write"),
    PageRoute("POST", "/procedures/{id}/global", make_global, "admin"),
    PageRoute("POST", "/procedures/{id}/local", make_local, "admin"),
    *actions("procedures"),
]
