"""Writing a procedure, or a new version of one. A form that is refused comes back as it was."""

from dataclasses import replace
from typing import Any, get_args

from starlette.responses import Response

from wellworn.errors import ConflictError, InputError
from wellworn.interfaces.web.dashboard.forms import Form
from wellworn.interfaces.web.dashboard.rendering import status_of
from wellworn.interfaces.web.dashboard.visit import Page, Visit
from wellworn.model.content import Content
from wellworn.model.procedure import Kind, Procedure, ProcedureStep

_EDITED = ("goal", "name", "situation", "kind", "steps", "warnings", "context")
_STEP_FIELDS = ("action", "tool", "expect", "need")


def blank(visit: Visit) -> Response:
    return _editor(visit, None, Content(goal=""))


def add(visit: Visit) -> Response:
    draft = _draft(visit.form, Content(goal=""))
    try:
        added = visit.memory.procedures.add(**_changes(draft))
    except (InputError, ConflictError) as error:
        return _editor(visit, None, draft, status=status_of(error), problem=str(error))
    return visit.redirect("procedures", added.id, done="saved")


def filled(visit: Visit) -> Response:
    procedure = visit.memory.procedures.get(visit.id)
    return _editor(visit, procedure, _content(visit, procedure)[procedure.version])


def save(visit: Visit) -> Response:
    procedures, began_at = visit.memory.procedures, visit.form.number("version")
    draft = _draft(visit.form, Content.of(procedures.get(visit.id)))
    try:
        note = visit.form.text("note")
        saved = procedures.edit(visit.id, note=note, if_version=began_at, **_changes(draft))
    except (InputError, ConflictError) as error:
        present = procedures.get(visit.id)
        contents = _content(visit, present)
        theirs = None
        if present.version != began_at:
            theirs = contents.get(began_at, draft), contents[present.version]
        status = status_of(error)
        return _editor(visit, present, draft, status=status, problem=str(error), theirs=theirs)
    done = "unchanged" if saved.version == began_at else "versioned"
    return visit.redirect("procedures", saved.id, done=done)


def _content(visit: Visit, procedure: Procedure) -> dict[int, Content]:
    """Each version as it was written. The procedure itself reads "caution" while it is failing."""
    return {each.number: each.content for each in visit.memory.procedures.history(procedure.id)}


def _editor(visit: Visit, procedure: Procedure | None, draft: Content, **values: Any) -> Response:
    values = {"problem": "", "theirs": None, **values}
    return visit.page("edit.html", procedure=procedure, draft=draft, **values)


def _draft(form: Form, base: Content) -> Content:
    columns = [form.texts(name) for name in _STEP_FIELDS]
    if len(set(map(len, columns))) > 1:
        raise InputError(f"each step needs the fields {', '.join(_STEP_FIELDS)}")
    rows = (row for row in zip(*columns, strict=True) if row[0])
    steps = [
        ProcedureStep(order, action, tool or None, expect or None, need == "optional")
        for order, (action, tool, expect, need) in enumerate(rows, 1)
    ]
    return replace(
        base,
        goal=form.text("goal"),
        name=form.text("name"),
        situation=form.text("situation"),
        kind=form.choice("kind", get_args(Kind)),
        steps=base.steps if base.graph else steps,
        warnings=[warning for warning in form.texts("warning") if warning],
        context=replace(
            base.context, tags=[tag.strip() for tag in form.text("tags").split(",") if tag.strip()]
        ),
    )


def _changes(draft: Content) -> dict[str, Any]:
    return {name: getattr(draft, name) for name in _EDITED}


PAGES = [
    Page("GET", "/procedures/new", blank, "write"),
    Page("POST", "/procedures/new", add, "write"),
    Page("GET", "/procedures/{id}/edit", filled, "write"),
    Page("POST", "/procedures/{id}/edit", save, "write"),
]
