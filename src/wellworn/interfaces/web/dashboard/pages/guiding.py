"""The "Guide me" page. The run is kept in the page's form, so any server can take its next turn."""

import json
import math
import time
from typing import Any

from starlette.responses import Response

from wellworn.api import guiding
from wellworn.api.guide import Guide
from wellworn.errors import InputError
from wellworn.graph.guide import Decision
from wellworn.graph.guide.explaining import signs_to_report
from wellworn.graph.model import Graph
from wellworn.graph.model.language import number
from wellworn.interfaces.web.dashboard.diagram import Diagram
from wellworn.interfaces.web.dashboard.forms import Form
from wellworn.interfaces.web.dashboard.visit import PageRoute, Visit
from wellworn.model.procedure import Procedure

_ANSWERS = {"": None, "yes": True, "no": False}
_TRUTHS = {"true": True, "false": False}


def start_page(visit: Visit) -> Response:
    procedure = visit.memory.procedures.get(visit.id)
    diagram = Diagram(visit.memory.graphs.get(procedure.id))
    return visit.page("guide.html", procedure=procedure, diagram=diagram, decision=None)


def take_turn(visit: Visit) -> Response:
    procedure, form = visit.memory.procedures.get(visit.id), visit.form
    graph = visit.memory.graphs.get(procedure.id)
    if form.text("run"):
        guide = _resumed(graph, form)
    else:
        given = {name: form.text(f"parameter.{name}") for name in graph.parameters}
        for name, text in given.items():
            if text and graph.parameters[name].type == "number" and number(text) is None:
                raise InputError(f"{name.replace('_', ' ')} must be a number, not {text[:40]!r}")
        guide = Guide(graph, parameters={name: text for name, text in given.items() if text})
    # A person does not watch the sensors between turns, so what is not said again is unknown.
    readings = {name: _reading(form.text(f"reading.{name}")) for name in _readings(graph)}
    answer = _ANSWERS[form.choice("answer", _ANSWERS)]
    decision = guide.observe(form.text("observation"), state=readings, ok=answer)
    return _turn(visit, procedure, guide, decision)


def keep(visit: Visit) -> Response:
    episode = _resumed(visit.memory.graphs.get(visit.id), visit.form).episode()
    guiding.keep(visit.memory, visit.memory.procedures.get(visit.id).id, episode)
    return visit.redirect("episodes", episode.uuid, done="recorded")


def _turn(visit: Visit, procedure: Procedure, guide: Guide, decision: Decision) -> Response:
    graph = guide.graph
    state = next(each for each in graph.states() if each.id == decision.state)
    action = next((each for each in graph.actions() if each.id == decision.node), None)
    conditions = [decision.awaiting, *(way.when for way in state.exits)]
    relevant = {name for condition in conditions if condition for name in condition.names()}
    return visit.page(
        "guide.html",
        procedure=procedure,
        diagram=Diagram(graph),
        decision=decision,
        action=action,
        arguments={key: decision.parameters.get(key) for key in action.parameters}
        if action
        else {},
        readings={name: kind for name, kind in _readings(graph).items() if name in relevant},
        signs=signs_to_report(graph, decision),
        taken=guide.episode().steps,
        run=json.dumps(guide.save()),
        served=time.time_ns() // 1_000_000,
    )


def _resumed(graph: Graph, form: Form) -> Guide:
    """The guide saved in the form, with its clock advanced by the time the page stood open."""
    try:
        saved, moment = json.loads(form.text("run")), int(form.text("served")) / 1000
    except (ValueError, OverflowError, RecursionError) as error:
        raise InputError("this run cannot be read; start it again") from error
    guide = Guide.resume(graph, saved, clock=lambda: moment)
    moment = time.time()
    return guide


def _readings(graph: Graph) -> dict[str, str]:
    """The type of each "object.property"."""
    return {
        f"{role}.{name}": kind
        for role, thing in graph.objects.items()
        for name, kind in thing.properties.items()
    }


def _reading(text: str) -> Any:
    try:
        return value if math.isfinite(value := float(text)) else text
    except ValueError:
        return _TRUTHS.get(text, text or None)


PAGES = [
    PageRoute("GET", "/procedures/{id}/guide", start_page),
    PageRoute("POST", "/procedures/{id}/guide", take_turn),
    PageRoute("POST", "/procedures/{id}/guide/keep", keep, "write"),
]
