"""`memory.graphs`"""

from dataclasses import replace
from typing import Any
from uuid import UUID

from wellworn.api.procedures import Procedures
from wellworn.api.routine_graphs import full_graph
from wellworn.graph.model import Graph
from wellworn.graph.model.retelling import goal_of, steps_of, warnings_of
from wellworn.graph.model.validation import require_usable
from wellworn.model.arguments import checked_kind
from wellworn.model.lesson import require_unheld
from wellworn.model.procedure import Procedure
from wellworn.session import Session


class Graphs:
    """The graphs of the project's procedures. An `id` is a procedure's id, its start, or a name."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._procedures = Procedures(session)

    def get(self, id: UUID | str) -> Graph:
        """A procedure's graph. A list of steps is done in order; a routine has its fixes too."""
        procedure = self._procedures.get(id)
        require_unheld(procedure)  # a graph is there to be followed
        return full_graph(self._session, procedure)

    def add(self, graph: Graph, *, goal: str = "", name: str = "") -> Procedure:
        """Save a graph as a procedure, to be recalled, versioned and rated like any other."""
        graph = self._cleaned(graph)
        with self._session.write(embed=True):
            given = {"goal": goal or goal_of(graph), "name": name, **_content(graph)}
            (procedure,) = self._procedures.add_many([given])
            # One with this goal and these steps may exist, with other conditions in its graph.
            if procedure.graph != given["graph"]:
                return self.set(procedure.id, graph)
            return procedure

    def set(
        self,
        id: UUID | str,
        graph: Graph,
        *,
        goal: str = "",
        note: str = "",
        if_version: int | None = None,
    ) -> Procedure:
        """Give a procedure this graph and its steps, as a new version.

        Its own warnings and its steps' tools stay. Without `goal`, a goal that was its graph's
        follows the new graph's.
        """
        graph = self._cleaned(graph)
        with self._session.write(embed=True):
            procedure = self._procedures.get(id)
            old = (
                full_graph(self._session, procedure) if procedure.graph or procedure.steps else None
            )
            changes = _changes(procedure, old, graph) | ({"goal": goal} if goal else {})
            return self._procedures.edit(
                procedure.id, note=note or "graph set", if_version=if_version, **changes
            )

    def _cleaned(self, graph: Graph) -> Graph:
        return require_usable(self._session.clean_value(checked_kind(graph, "graph", Graph)))


def _content(graph: Graph) -> dict[str, Any]:
    document = graph.to_document(comments=True)
    return {"steps": steps_of(graph), "warnings": warnings_of(graph), "graph": document}


def _changes(procedure: Procedure, old: Graph | None, graph: Graph) -> dict[str, Any]:
    """What this graph changes in the procedure; nothing if it is the one that it has."""
    content = _content(graph)
    if old is None:
        return content | {"warnings": [*procedure.warnings, *content["warnings"]]}
    if old.to_document(comments=True) == content["graph"]:
        return {}
    outdated = {*map(_without_condition, warnings_of(old) if procedure.graph else [])}
    own = [each for each in procedure.warnings if _without_condition(each) not in outdated]
    content["warnings"] = [*own, *content["warnings"]]
    # A graph has no field for a step's tool. Each of its actions is one step.
    tools = {step.action: step.tool_hint for step in procedure.steps}
    by_id = {}
    if len(old.actions()) == len(procedure.steps):
        by_id = {a.id: s.tool_hint for a, s in zip(old.actions(), procedure.steps, strict=True)}
    content["steps"] = [
        replace(step, tool_hint=by_id.get(action.id) or tools.get(step.action))
        for action, step in zip(graph.actions(), content["steps"], strict=True)
    ]
    if procedure.graph and procedure.goal == goal_of(old) and goal_of(graph).strip():
        content["goal"] = goal_of(graph)
    return content


def _without_condition(warning: str) -> tuple[str, str]:
    """A warning's step and remedy. An earlier release may have worded the rest otherwise."""
    return warning.partition(", if ")[0], warning.rpartition(": ")[2]
