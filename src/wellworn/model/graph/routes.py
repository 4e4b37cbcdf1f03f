"""Where a run can go from each state, whatever the world does."""

from collections.abc import Iterable, Mapping

from wellworn.model.graph.structure import DONE, Exit, Graph, State

ABORTED = ""
"""Where an abort leads. No state has this id."""

Routes = Mapping[str, Iterable[str]]


def target(state: State, way: Exit) -> str:
    if way.kind == "abort":
        return ABORTED
    return way.to or state.id


def usable_exits(state: State) -> tuple[Exit, ...]:
    """The exits up to the first that always holds, since no run gets past that one."""
    for count, way in enumerate(state.exits, 1):
        if way.when is None and way.limit is None and way.timeout is None:
            return state.exits[:count]
    return state.exits


def routes(graph: Graph) -> dict[str, list[str]]:
    states = graph.states()
    following = [*(state.id for state in states), DONE][1:]
    return {
        state.id: [target(state, way) for way in usable_exits(state)] or [after]
        for state, after in zip(states, following, strict=True)
    }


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


def unreachable_states(graph: Graph) -> set[str]:
    links = routes(graph)
    return set(links) - reachable(links, list(links)[:1])
