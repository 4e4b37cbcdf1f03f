"""From a graph back to the moments of its demonstrations."""

from dataclasses import dataclass

from wellworn.graph.model.routes import usual_states
from wellworn.graph.model.structure import Graph, actions_within
from wellworn.text.plain import one_line


@dataclass(frozen=True, slots=True)
class TracedAction:
    action: str
    moments: dict[str, list[int]]
    """The steps of each demonstration, counted from 1."""
    id: str = ""
    reason: str = ""
    """Why it was dropped."""


def traced_steps(graph: Graph, node: str | None = None) -> list[TracedAction]:
    """The steps behind each action, or behind each within the node that is named."""
    known = graph.provenance.moments if graph.provenance else {}
    return [
        TracedAction(action.do, _listed(known[action.id]), id=action.id)
        for action in (actions_within(graph, node) if node else graph.actions())
        if known.get(action.id)
    ]


def dropped_steps(graph: Graph) -> list[TracedAction]:
    return [
        TracedAction(step.action, _listed(step.moments), reason=step.reason)
        for step in (graph.provenance.dropped if graph.provenance else ())
    ]


def left_out(graph: Graph, most: int = 40) -> list[str]:
    """Lines that name the steps which a run that goes well does not take, by the reason."""
    reasons: dict[str, list[str]] = {}
    for step in graph.provenance.dropped if graph.provenance else ():
        reasons.setdefault(f"Left out, as {step.reason}", []).append(step.action)
    usual = usual_states(graph)
    for state in (state for state in graph.states() if state.id not in usual):
        phrases = (action.phrase() for action in state.actions())
        reasons.setdefault("Only after a failure", []).extend(phrases)
    lines = []
    for reason, actions in reasons.items():
        lines += [f"{reason}:", *(f"  {one_line(action, 100)}" for action in actions[:most])]
        lines += [f"  and {len(actions) - most} more"] if len(actions) > most else []
    return lines


def _listed(moments: dict[str, tuple[int, ...]]) -> dict[str, list[int]]:
    return {name: sorted(set(steps)) for name, steps in moments.items()}
