"""A procedure's graph: to look at, to edit as YAML, and to take away."""

from starlette.responses import Response

from wellworn.api.routine_graphs import full_graph
from wellworn.errors import ConflictError, InputError
from wellworn.formats.graph import export_graph
from wellworn.formats.graph.files import check_graph_text
from wellworn.graph.model import Graph, graph_of
from wellworn.graph.model.retelling import goal_of, steps_of
from wellworn.interfaces.web.dashboard.diagram import Diagram
from wellworn.interfaces.web.dashboard.pages.lessons import notice_of
from wellworn.interfaces.web.dashboard.rendering import status_of
from wellworn.interfaces.web.dashboard.viewer import viewer_page
from wellworn.interfaces.web.dashboard.visit import PageRoute, Visit
from wellworn.lessons.content import Content
from wellworn.model.ids import short_id
from wellworn.model.procedure import Procedure

_ENDINGS = {"html": "html", "yaml": "yaml", "mermaid": "mmd"}


def show(visit: Visit) -> Response:
    procedure = visit.memory.procedures.get(visit.id)
    return visit.page("graph.html", procedure=procedure, diagram=Diagram(_graph(visit, procedure)))


def export(visit: Visit) -> Response:
    procedure, format = visit.memory.procedures.get(visit.id), visit.query.choice("as", _ENDINGS)
    graph = _graph(visit, procedure)
    text = viewer_page(graph) if format == "html" else export_graph(graph, format)
    name = f"graph-{short_id(procedure.id)}.{_ENDINGS[format]}"
    return visit.download(name, text, "application/octet-stream")


def edit_form(visit: Visit) -> Response:
    procedure = visit.memory.procedures.get(visit.id)
    return _editor(visit, export_graph(_graph(visit, procedure)), procedure.version)


def save(visit: Visit) -> Response:
    """Checks the text, and saves it unless only a check was asked for."""
    text, began_at = visit.form.text("yaml") + "\n", visit.form.number("version")
    graph, problems = check_graph_text(text)
    if graph is None:
        return _editor(visit, text, began_at, problems=problems)
    procedure, note = visit.memory.procedures.get(visit.id), visit.form.text("note")
    goal = "" if graph.goal == graph_of(procedure).goal else goal_of(graph).strip()
    try:
        # A check refuses whatever saving would.
        Content(goal=goal_of(graph), steps=steps_of(graph)).checked("the graph")
        if visit.form.text("check"):
            return _editor(visit, text, began_at, problems=problems, is_sound=True)
        saved = visit.memory.graphs.set(visit.id, graph, goal=goal, note=note, if_version=began_at)
    except InputError as error:
        return _editor(visit, text, began_at, status=status_of(error), problem=str(error))
    except ConflictError as error:
        history = visit.memory.procedures.history(visit.id)
        base = next((each for each in history if each.number == began_at), history[0])
        theirs = base.content, history[-1].content
        return _editor(visit, text, history[-1].number, status=status_of(error), theirs=theirs)
    done = notice_of(procedure, saved, "versioned")
    return visit.saved("procedures", saved.id, "graph", done=done)


def _graph(visit: Visit, procedure: Procedure) -> Graph:
    return full_graph(visit.session, procedure)


def _editor(visit: Visit, text: str, version: int, status: int = 200, **values: object) -> Response:
    values = {"problems": [], "problem": "", "is_sound": False, "theirs": None, **values}
    procedure = visit.memory.procedures.get(visit.id)
    return visit.page(
        "graph_edit.html", status=status, procedure=procedure, text=text, version=version, **values
    )


PAGES = [
    PageRoute("GET", "/procedures/{id}/graph", show),
    PageRoute("GET", "/procedures/{id}/graph/export", export),
    PageRoute("GET", "/procedures/{id}/graph/edit", edit_form, "write"),
    PageRoute("POST", "/procedures/{id}/graph/edit", save, "write"),
]
