"""The labels and edges of a graph's diagram. The browser lays it out: see `static/js/graph/`."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

from wellworn.graph.model import DONE, Action, Condition, Exit, Graph, Milestone, State, templates
from wellworn.graph.model.retelling import occasion_of
from wellworn.text.plain import counted

_MINUTES_FROM = 120  # seconds
_OTHERWISE = "otherwise"


@dataclass(frozen=True, slots=True)
class Edge:
    """An exit, as an edge with its label."""

    kind: str
    to: str
    """A state's id, "done", or nothing for an abort."""
    criterion: str = ""
    limits: str = ""
    note: str = ""


class Diagram:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        ids = [state.id for state in graph.states()]
        self._after = dict(zip(ids, [*ids[1:], DONE], strict=True))
        self.names = {state.id: name_of(state) for state in graph.states()} | {DONE: "Done"}
        self.numbers = {action.id: number for number, action in enumerate(graph.actions(), 1)}
        pairs = pairwise(graph.actions())
        self.is_partly_ordered = 2 * sum(b.requires != (a.id,) for a, b in pairs) > len(
            self.numbers
        )
        """Most actions need something else than the one before, so it is worth saying what."""
        self.demonstrations = len(graph.provenance.demonstrations) if graph.provenance else 0

    def ways(self, state: State) -> list[Edge]:
        """A state's exits in the order tried. A state without any leads to the next."""
        ways = [
            Edge(
                way.kind, _target(state, way), _criterion(state, way, place), limits(way), way.note
            )
            for place, way in enumerate(state.exits)
        ]
        return ways or [Edge("advance", self._after[state.id])]

    def ways_out(self, milestone: Milestone) -> list[Edge]:
        """The edges that leave a milestone, drawn while it is collapsed."""
        inside = {state.id for state in milestone.states}
        leaving = (
            Edge(way.kind, way.to, "" if way.criterion == _OTHERWISE else way.criterion)
            for state in milestone.states
            for way in self.ways(state)
            if way.to and way.to not in inside
        )
        return list(dict.fromkeys(leaving))

    def detours(self, milestone: Milestone) -> Counter[str]:
        """How many exits of each kind but "advance" it holds."""
        kinds = (way.kind for state in milestone.states for way in state.exits)
        return Counter(kind for kind in kinds if kind != "advance")

    def after(self, action: Action) -> str:
        """The numbers of the actions that it requires."""
        return ", ".join(map(str, sorted(self.numbers.get(each, 0) for each in action.requires)))

    def details(self, action: Action) -> dict[str, str]:
        """The labelled details shown under an expanded action."""
        found = {
            "After": self.after(action),
            "Needs": "; ".join(map(wording, action.needs)),
            "Until": wording(action.until) if action.until else "",
            "Limit": limits(action),
            "Where": unfilled(action.place),
            "Find": _listed(action.find),
            "Choose": _listed(choice.name for choice in action.choose),
            "Reads": _listed([*(capture.name for capture in action.capture), *action.verifies]),
            "Or say": _listed(action.otherwise),
            "Note": action.note,
            "Seen in": self.support(action.support),
        }
        return {label: text for label, text in found.items() if text}

    def parameters(self, action: Action) -> dict[str, object]:
        """Its arguments, and the goal's parameters that its wording uses."""
        used = {n: self.graph.parameters.get(n) for n in templates.names_within([action.do])}
        stated = templates.names(self.graph.goal)
        of_goal = {
            name: each.default
            if each.default is not None
            else "from the goal"
            if name in stated
            else "asked for"
            for name, each in used.items()
            if each is not None
        }
        return of_goal | action.parameters

    def support(self, count: int) -> str:
        if not count or self.demonstrations < count:
            return counted(count, "demonstration") if count else ""
        return f"{count} of {counted(self.demonstrations, 'demonstration')}"


def name_of(node: Milestone | State) -> str:
    return node.name or node.id.replace("-", " ").capitalize()


def wording(condition: Condition) -> str:
    """The condition in words, with alternative mentions joined into one phrase."""
    if condition.sees is not None:
        return condition.sees
    said = [f"“{part.mentions}”" for part in condition.any_of if part.mentions]
    if len(said) < 2:
        return unfilled(str(condition))
    others = [f"({p})" if p.all_of else str(p) for p in condition.any_of if not p.mentions]
    mentions = f"the observation mentions {', '.join(said[:-1])} or {said[-1]}"
    return unfilled(", or ".join([*others, mentions]))


def times(count: int) -> str:
    return {0: "never", 1: "once", 2: "twice"}.get(count) or counted(count, "time")


def limits(limited: Exit | Action) -> str:
    parts = [f"{times(limited.limit)} at most"] if limited.limit else []
    if seconds := limited.timeout:
        span = f"{seconds / 60:.0f} min" if seconds >= _MINUTES_FROM else f"{seconds:g} s"
        parts.append(f"within {span}")
    return ", ".join(parts)


def _target(state: State, way: Exit) -> str:
    return "" if way.kind == "abort" else way.to or state.id


def _criterion(state: State, way: Exit, place: int) -> str:
    if way.when and way.when.failed:
        return occasion_of(state, way)
    return wording(way.when) if way.when else _OTHERWISE if place else ""


def unfilled(text: str) -> str:
    """A template as people read it, with each `{name}` left standing."""
    return templates.sketch(text, lambda _: None)


def _listed(texts: Iterable[str]) -> str:
    return ", ".join(map(unfilled, texts))
