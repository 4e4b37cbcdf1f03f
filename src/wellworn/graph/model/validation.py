"""Finds what would keep a graph from being followed, and where in its document that stands."""

from collections.abc import Iterator
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter

from wellworn.errors import InputError
from wellworn.graph.model import language, templates
from wellworn.graph.model.actions import Action
from wellworn.graph.model.conditions import Condition
from wellworn.graph.model.node import suggestion
from wellworn.graph.model.routes import (
    ABORTED,
    is_overshadowed,
    reachable,
    reversed_links,
    routes,
    unreachable_states,
)
from wellworn.graph.model.structure import DONE, Graph, Milestone, State
from wellworn.graph.model.world import HERE

Place = tuple[str | int, ...]
"""The keys and indexes that lead to a value in a graph's document."""


@dataclass(frozen=True, slots=True)
class Flaw:
    place: Place
    message: str
    fatal: bool = True
    """The graph cannot be used. Other flaws are likely mistakes, which a run can get past."""


def flaws(graph: Graph) -> list[Flaw]:
    found = [*_bad_ids(graph), *_bad_requirements(graph), *_bad_exits(graph)]
    # A misspelt id would show again as an unreachable state and as a dead end.
    if not any(flaw.fatal for flaw in found):
        found += _bad_routes(graph)
    return [*found, *_empty_actions(graph), *_bad_bounds(graph), *_unknown_names(graph)]


def require_usable(graph: Graph) -> Graph:
    if fatal := [flaw.message for flaw in flaws(graph) if flaw.fatal]:
        raise InputError(f"the graph cannot be followed: {'; '.join(fatal)}")
    return graph


def _milestones(graph: Graph) -> Iterator[tuple[Place, Milestone]]:
    for index, milestone in enumerate(graph.milestones):
        yield ("milestones", index), milestone


def _states(graph: Graph) -> Iterator[tuple[Place, State]]:
    for place, milestone in _milestones(graph):
        for index, state in enumerate(milestone.states):
            yield (*place, "states", index), state


def _actions(graph: Graph) -> Iterator[tuple[Place, Action]]:
    for place, state in _states(graph):
        for number, group in enumerate(state.groups):
            for index, action in enumerate(group.actions):
                yield (*place, "groups", number, "actions", index), action


def _bad_ids(graph: Graph) -> Iterator[Flaw]:
    if not graph.milestones:
        yield Flaw(("milestones",), "the graph has no milestone")
    for place, milestone in _milestones(graph):
        if not milestone.states:
            yield Flaw(place, f"milestone {milestone.id!r} has no state")
    taken: set[str] = set()
    nodes: list[tuple[Place, Milestone | State | Action]]
    nodes = [*_milestones(graph), *_states(graph), *_actions(graph)]
    for place, node in nodes:
        if node.id in taken:
            yield Flaw((*place, "id"), f"the id {node.id!r} is used twice")
        elif not node.id or (node.id == DONE and isinstance(node, State)):
            yield Flaw((*place, "id"), f"{node.id!r} cannot be an id")
        taken.add(node.id)


def _empty_actions(graph: Graph) -> Iterator[Flaw]:
    for place, action in _actions(graph):
        if not action.do.strip():
            yield Flaw((*place, "do"), f"action {action.id!r} does not say what to do")


def _bad_requirements(graph: Graph) -> Iterator[Flaw]:
    for kind, located in ("milestone", _milestones(graph)), ("action", _actions(graph)):
        nodes = {node.id: (place, node.requires) for place, node in located}
        for name, (place, requires) in nodes.items():
            for index, other in enumerate(requires):
                if other not in nodes:
                    problem = f"{name!r} requires the unknown {kind} {other!r}"
                    yield Flaw((*place, "requires", index), problem + suggestion(other, nodes))
        try:
            TopologicalSorter({name: requires for name, (_, requires) in nodes.items()}).prepare()
        except CycleError as error:
            circle = error.args[1]
            problem = f"these {kind}s require one another: {', '.join(circle[1:])}"
            yield Flaw((*nodes[circle[0]][0], "requires"), problem)


def _bad_exits(graph: Graph) -> Iterator[Flaw]:
    targets = {DONE, *(state.id for state in graph.states())}
    for place, state in _states(graph):
        for index, way in enumerate(state.exits):
            here, what = (*place, "exits", index), f"the {way.kind} exit of {state.id!r}"
            if way.to and way.to not in targets:
                problem = f"{what} leads to the unknown state {way.to!r}"
                yield Flaw((*here, "to"), problem + suggestion(way.to, targets))
            elif is_overshadowed(state, index):
                yield Flaw(here, f"{what} is never taken: one above it always holds", fatal=False)


def _bad_routes(graph: Graph) -> Iterator[Flaw]:
    links, unreachable = routes(graph), unreachable_states(graph)
    sources = reversed_links(links)
    settled = reachable(sources, [DONE, ABORTED])
    trapped = set(links) - settled
    for place, state in _states(graph):
        if state.id in unreachable:
            yield Flaw(place, f"state {state.id!r} is unreachable: no run gets there", fatal=False)
        if state.id in settled:
            continue
        loop = reachable(links, [state.id])
        # States that only lead into a trap are not named: the trap is what needs mending.
        if loop <= reachable(sources, [state.id]):
            settled |= loop
            yield Flaw(place, _trap([name for name in links if name in loop]))
    if not trapped and DONE not in reachable(links, list(links)[:1]):
        yield Flaw(("milestones",), f"every run aborts: no exit leads to {DONE}")


def _trap(states: list[str]) -> str:
    advice = f"add an exit to another state or to {DONE}"
    if len(states) == 1:
        return f"state {states[0]!r} is a dead end; {advice}"
    return f"the states {', '.join(states)} form a loop with no way out; {advice}"


def _conditions(graph: Graph) -> Iterator[tuple[Place, Condition]]:
    for index, invariant in enumerate(graph.invariants):
        yield ("invariants", index), invariant
    for place, state in _states(graph):
        for index, condition in enumerate(state.conditions):
            yield (*place, "conditions", index), condition
        for index, way in enumerate(state.exits):
            if way.when:
                yield (*place, "exits", index, "when"), way.when
    for place, action in _actions(graph):
        if action.until:
            yield (*place, "until"), action.until
        for index, condition in enumerate(action.needs):
            yield (*place, "needs", index), condition


def _bad_bounds(graph: Graph) -> Iterator[Flaw]:
    """Yields a flaw for each bound that is no number, which would stay unknown for ever."""
    for place, condition in _conditions(graph):
        for relation, bound in (pair for part in condition.walk() for pair in part.comparisons()):
            is_usable = language.number(bound) is not None or templates.names_within(bound)
            if relation != "equals" and not is_usable:
                yield Flaw(place, f"{relation}: {bound!r} is neither a number nor a {{name}}")


def _unknown_names(graph: Graph) -> Iterator[Flaw]:
    for place, state in _states(graph):
        for index, name in enumerate(state.objects):
            if name not in graph.objects:
                problem = f"unknown object {name!r}{suggestion(name, graph.objects)}"
                yield Flaw((*place, "objects", index), problem, fatal=False)
    known = _known_names(graph)
    for place, names in _used_names(graph):
        for name in dict.fromkeys(names):
            if name not in known:
                yield Flaw(place, _unknown(name, graph) + suggestion(name, known), fatal=False)


def _unknown(name: str, graph: Graph) -> str:
    thing, dot, _ = name.partition(".")
    if not dot:
        return f"nothing gives {name!r} a value: it is no parameter, capture or choice"
    if thing in graph.objects:
        return f"unknown property {name!r}: it is not listed under `objects`"
    return f"unknown object {thing!r} in {name!r}: it is not listed under `objects`"


def _known_names(graph: Graph) -> set[str]:
    known = {HERE, *graph.parameters, *(capture.name for capture in graph.capture)}
    for role, thing in graph.objects.items():
        known |= {role, *(f"{role}.{name}" for name in thing.properties)}
    for state in graph.states():
        known |= {group.for_each.name for group in state.groups if group.for_each}
    for action in graph.actions():
        known |= {capture.name for capture in action.capture}
        known |= {choice.name for choice in action.choose}
    return known


def _used_names(graph: Graph) -> Iterator[tuple[Place, list[str]]]:
    yield ("goal",), templates.names(graph.goal)
    yield from ((place, condition.names()) for place, condition in _conditions(graph))
    for place, state in _states(graph):
        for index, group in enumerate(state.groups):
            yield (
                (*place, "groups", index, "for_each"),
                [group.for_each.of] if group.for_each else [],
            )
    for place, action in _actions(graph):
        yield (*place, "do"), templates.names(action.do)
        yield (*place, "parameters"), templates.names_within(action.parameters)
