"""Writing a procedure, or a new version of one. A form that is refused comes back as it was."""

from dataclasses import replace
from typing import Any, get_args

from starlette.responses import Response

from wellworn.errors import ConflictError, InputError
from wellworn.interfaces.web.dashboard.forms import Form
from wellworn.interfaces.web.dashboard.pages.lessons import notice_of
from wellworn.interfaces.web.dashboard.rendering import status_of
from wellworn.interfaces.web.dashboard.visit import PageRoute, Visit
from wellworn.lessons.content import Content
from wellworn.model.procedure import Kind, Procedure, ProcedureStep

_EDITED = ("goal", "name", "situation", "kind", "steps", "warnings", "context")
_STEP_FIELDS = ("action", "tool", "expect", "need")


def new_form(visit: Visit) -> Response:
    return _editor(visit, None, Content(goal=""))


def add(visit: Visit) -> Response:
    draft = _draft(visit.form, Content(goal=""))
    try:
        added = _add_or_join(visit, draft)
    except (InputError, ConflictError) as error:
        return _editor(visit, None, draft, status=status_of(error), problem=str(error))
    done = "joined" if added.standing.saved_again else "saved"
    return visit.saved("procedures", added.id, done=done)


def _add_or_join(visit: Visit, draft: Content) -> Procedure:
    """Add the procedure. If one has this goal and these steps, it gains what else was typed."""
    procedures = visit.memory.procedures
    with visit.memory.transaction():
        added = procedures.add(**{name: getattr(draft, name) for name in _EDITED})
        typed = visit.session.clean_value(draft)
        if typed.name.strip() not in ("", added.name):
            raise ConflictError(
                f"the procedure called {added.name!r} has this goal and these steps; "
                "leave the name out to add the rest to that one"
            )
        is_said = typed.situation in added.situation
        situation = added.situation if is_said else f"{added.situation}\n{typed.situation}"
        tags = list(dict.fromkeys([*added.context.tags, *typed.context.tags]))
        present = Content.of(added)
        joined = replace(present, situation=situation, context=replace(added.context, tags=tags))
        return procedures.edit(added.id, note="saved again", **_changes(present, joined))


def edit_form(visit: Visit) -> Response:
    procedure = visit.memory.procedures.get(visit.id)
    return _editor(visit, procedure, _contents_by_version(visit, procedure)[procedure.version])


def save(visit: Visit) -> Response:
    procedures, began_at = visit.memory.procedures, visit.form.number("version")
    procedure = procedures.get(visit.id)
    shown = _contents_by_version(visit, procedure)[procedure.version]
    draft = _draft(visit.form, shown)
    try:
        note, changes = visit.form.text("note"), _changes(_as_typed(shown), draft)
        saved = procedures.edit(visit.id, note=note, if_version=began_at, **changes)
    except (InputError, ConflictError) as error:
        present = procedures.get(visit.id)
        contents = _contents_by_version(visit, present)
        theirs = None
        if present.version != began_at:
            theirs = contents.get(began_at, draft), contents[present.version]
        status = status_of(error)
        return _editor(visit, present, draft, status=status, problem=str(error), theirs=theirs)
    return visit.saved("procedures", saved.id, done=notice_of(procedure, saved, "versioned"))


def _contents_by_version(visit: Visit, procedure: Procedure) -> dict[int, Content]:
    """Each version as it was written. The procedure itself reads "caution" while it is failing."""
    return {each.number: each.content for each in visit.memory.procedures.history(procedure.id)}


def _editor(visit: Visit, procedure: Procedure | None, draft: Content, **values: Any) -> Response:
    values = {"problem": "", "theirs": None, **values}
    return visit.page("edit.html", procedure=procedure, draft=draft, **values)


def _draft(form: Form, base: Content) -> Content:
    columns = [form.texts(name) for name in _STEP_FIELDS]
    if len(set(map(len, columns))) > 1:
        raise InputError(f"each step needs the fields {', '.join(_STEP_FIELDS)}")
    rows = (row for row in zip(*columns, strict=True) if any(row[:3]))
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


def _as_typed(content: Content) -> Content:
    """The content as its form would send it back untouched."""
    named = {name: getattr(content, name) for name in ("goal", "name", "situation", "kind")}
    fields = [*named.items(), ("tags", ", ".join(content.context.tags))]
    fields += [("warning", warning) for warning in content.warnings]
    for step in content.steps:
        need = "optional" if step.optional else "needed"
        row = step.action, step.tool_hint or "", step.expected_result or "", need
        fields += zip(_STEP_FIELDS, row, strict=True)
    return _draft(Form(fields), content)


def _changes(old: Content, new: Content) -> dict[str, Any]:
    """The fields that differ. The others are not written again, which could alter them."""
    return {name: value for name in _EDITED if (value := getattr(new, name)) != getattr(old, name)}


PAGES = [
    PageRoute("GET", "/procedures/new", new_form, "write"),
    PageRoute("POST", "/procedures/new", add, "write"),
    PageRoute("GET", "/procedures/{id}/edit", edit_form, "write"),
    PageRoute("POST", "/procedures/{id}/edit", save, "write"),
]
