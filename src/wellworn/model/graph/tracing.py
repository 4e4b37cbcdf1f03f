"""From a graph back to the moments of its demonstrations."""

from dataclasses import dataclass

from wellworn.errors import NotFoundError
from wellworn.model.graph.structure import Graph
from wellworn.model.graph.validation import suggestion


@dataclass(frozen=True, slots=True)
class Trace:
    action: str
    moments: dict[str, list[int]]
    """The steps of each demonstration, counted from 1."""
    id: str = ""
    reason: str = ""
    """Why it was dropped."""


def traced_steps(graph: Graph, node: str | None = None) -> list[Trace]:
    """For each demonstrated action, or for each within the milestone, state or action named."""
    within = {action.id: [action] for action in graph.actions()}
    for milestone in graph.milestones:
        within |= {state.id: state.actions() for state in milestone.states}
        within[milestone.id] = [action for state in milestone.states for action in state.actions()]
    if node and node not in within:
        raise NotFoundError(f"the graph has no node {node!r}{suggestion(node, within)}")
    return [
        Trace(action.do, moments, id=action.id)
        for action in (within[node] if node else graph.actions())
        if (moments := graph.moments(action.id))
    ]


def dropped_steps(graph: Graph) -> list[Trace]:
    return [
        Trace(step.action, {name: [*at] for name, at in step.moments.items()}, reason=step.reason)
        for step in (graph.provenance.dropped if graph.provenance else ())
    ]
