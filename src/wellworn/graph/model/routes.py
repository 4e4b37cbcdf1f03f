"""Where a run can go from each state, whatever the world does."""

from collections.abc import Iterable, Mapping
from itertools import pairwise

from wellworn.graph.model.structure import DONE, Exit, Graph, State

ABORTED = ""
"""Where an abort leads. No state has this id."""

Routes = Mapping[str, Iterable[str]]


def is_overshadowed(state: State, index: int) -> bool:
    """Whether an earlier exit is always taken in this one's place."""
    way = state.exits[index]
    always = [
        earlier.kind
        for earlier in state.exits[:index]
        if earlier.when is None and earlier.limit is None and earlier.timeout is None
    ]
    # After a failed action a plain advance is passed over, so the other kinds still get their turn.
    return not way.urgent and any(kind != "advance" or way.kind == kind for kind in always)


def ways_out(graph: Graph) -> dict[str, list[tuple[Exit, str]]]:
    """Each state's usable exits, with their targets."""
    following, found = successors(graph), {}
    for state in graph.states():
        usable = [way for n, way in enumerate(state.exits) if not is_overshadowed(state, n)]
        found[state.id] = [
            (way, target_of(state, way, following[state.id])) for way in usable or [Exit()]
        ]
    return found


def successors(graph: Graph) -> dict[str, str]:
    """For each state the next one in the file, or "done"."""
    return dict(pairwise([*(state.id for state in graph.states()), DONE]))


def target_of(state: State, way: Exit, following: str) -> str:
    """The id that an exit leads to. Without a `to`, a retry stays and any other goes on."""
    if way.kind == "abort":
        return ABORTED
    return way.to or (state.id if way.kind == "retry" else following)


def routes(graph: Graph) -> dict[str, list[str]]:
    return {state: [target for _, target in ways] for state, ways in ways_out(graph).items()}


def reachable(links: Routes, starts: Iterable[str]) -> set[str]:
    """The starts, and all that the links lead to from them."""
    found = set(starts)
    waiting = list(found)
    while waiting:
        new = set(links.get(waiting.pop(), ())) - found
        found |= new
        waiting += new
    return found


def reversed_links(links: Routes) -> dict[str, list[str]]:
    sources: dict[str, list[str]] = {}
    for source, targets in links.items():
        for name in targets:
            sources.setdefault(name, []).append(source)
    return sources


def usual_states(graph: Graph) -> set[str]:
    """The ids of the states that a run can reach with no setback."""
    onward = {
        state: [target for way, target in ways if way.kind == "advance"]
        for state, ways in ways_out(graph).items()
    }
    return reachable(onward, list(onward)[:1])


def unreachable_states(graph: Graph) -> set[str]:
    links = routes(graph)
    return set(links) - reachable(links, list(links)[:1])
