"""Fixes: errors, and what got past them."""

from starlette.responses import Response

from wellworn.browsing import lists, overview, provenance, votes
from wellworn.errors import ConflictError, InputError
from wellworn.interfaces.web.dashboard.pages.lessons import actions, notice_of, versions_page
from wellworn.interfaces.web.dashboard.rendering import status_of
from wellworn.interfaces.web.dashboard.visit import PageRoute, Visit
from wellworn.lessons.fixes.wording import remedy_text
from wellworn.model.fix import Fix
from wellworn.store import listings

_STATUSES = ("", "stale", "held", "retired")
_FIELDS = ("error", "remedy", "command")


def index(visit: Visit) -> Response:
    shelves = {status: listings.fixes(visit.session.scope, status) for status in _STATUSES}
    return visit.shelves("fixes.html", lists.FIXES, shelves)


def show(visit: Visit) -> Response:
    fix = visit.memory.fixes.get(visit.id)
    return visit.page(
        "fix.html",
        fix=fix,
        recurrence=overview.recurrence(visit.session, fix),
        vote=votes.todays(visit.session, fix),
        offers=provenance.latest_offers(visit.session, fix),
        sources=provenance.sources(visit.session, fix),
    )


def versions(visit: Visit) -> Response:
    fix = visit.memory.fixes.get(visit.id)
    return versions_page(visit, "fix_versions.html", visit.memory.fixes.history(fix.id), fix=fix)


def new_form(visit: Visit) -> Response:
    return visit.page("fix_edit.html", fix=None, draft=dict.fromkeys(_FIELDS, ""), problem="")


def add(visit: Visit) -> Response:
    error, advice, command = map(visit.form.text, _FIELDS)
    try:
        fix = visit.memory.fixes.add(error, advice, command=command)
    except InputError as refusal:
        return _refused(visit, None, refusal)
    return visit.saved("fixes", fix.id, done="saved")


def edit_form(visit: Visit) -> Response:
    fix = visit.memory.fixes.get(visit.id)
    return visit.page("fix_edit.html", fix=fix, draft=_wording(fix), problem="")


def save(visit: Visit) -> Response:
    fixes = visit.memory.fixes
    fix = fixes.get(visit.id)
    # A remedy that is left alone keeps its structure, by which it is seen to be followed.
    changes = {k: text for k, was in _wording(fix).items() if (text := visit.form.text(k)) != was}
    if not changes:
        return visit.redirect("fixes", fix.id, done="unchanged")
    try:
        saved = fixes.edit(fix.id, if_version=visit.form.number("version"), **changes)
    except InputError as refusal:
        return _refused(visit, fix, refusal)
    except ConflictError:
        fix = fixes.get(fix.id)
        told = f"someone changed this fix in the meantime, to: {remedy_text(fix)} "
        return _refused(visit, fix, ConflictError(f"{told}Saving again replaces that with yours"))
    is_reworded = saved.changes[0].kind != fix.changes[0].kind
    done = notice_of(fix, saved, "reworded" if is_reworded else "saved")
    return visit.saved("fixes", saved.id, done=done)


def _wording(fix: Fix) -> dict[str, str]:
    return {"error": fix.error.strip(), "remedy": remedy_text(fix).strip()}


def _refused(visit: Visit, fix: Fix | None, error: InputError | ConflictError) -> Response:
    draft = {name: visit.form.text(name) for name in _FIELDS}
    status = status_of(error)
    return visit.page("fix_edit.html", status=status, fix=fix, draft=draft, problem=str(error))


PAGES = [
    PageRoute("GET", "/fixes", index),
    PageRoute("GET", "/fixes/new", new_form, "write"),
    PageRoute("POST", "/fixes/new", add, "write"),
    PageRoute("GET", "/fixes/{id}", show),
    PageRoute("GET", "/fixes/{id}/versions", versions),
    PageRoute("GET", "/fixes/{id}/edit", edit_form, "write"),
    PageRoute("POST", "/fixes/{id}/edit", save, "write"),
    *actions("fixes"),
]
