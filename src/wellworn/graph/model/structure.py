"""The graph: milestones hold states, and a state holds actions and exits."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, Literal

from msgspec import field
from msgspec.structs import astuple, replace

from wellworn.errors import InputError, NotFoundError
from wellworn.graph.model import templates
from wellworn.graph.model.actions import Action, ActionGroup, Capture, Count, Seconds
from wellworn.graph.model.conditions import Condition
from wellworn.graph.model.node import Node, Scalar, suggestion
from wellworn.graph.model.world import World
from wellworn.model.arguments import checked_kind
from wellworn.model.codec import from_data, to_data

FORMAT = 1
"""The version of the document. A release reads every version up to its own."""
DONE = "done"
"""The `to` of an exit that ends the run well. No state may have this id."""

ExitKind = Literal["advance", "retry", "recover", "switch", "abort"]
ValueType = Literal["text", "number", "boolean", "list"]


class Demonstration(Node, frozen=True, kw_only=True):
    id: str
    """Its name in this graph: the episode's own, made unique."""
    episode: str = ""
    """The episode's UUID."""
    failed: tuple[int, ...] = ()
    """The steps that went wrong."""
    remedies: tuple[int, ...] = ()
    """The steps that were only taken because of those."""


class Dropped(Node, frozen=True, kw_only=True):
    """An action that was left out, and the steps of each demonstration at which it was done."""

    action: str
    reason: str
    moments: dict[str, tuple[int, ...]]


class Provenance(Node, frozen=True, kw_only=True):
    demonstrations: tuple[Demonstration, ...] = ()
    moments: dict[str, dict[str, tuple[int, ...]]] = field(default_factory=dict)
    """For each action's id, the steps of each demonstration that show it."""
    dropped: tuple[Dropped, ...] = ()


class Parameter(Node, frozen=True, kw_only=True):
    type: ValueType = "text"
    default: Scalar | None = None
    examples: tuple[Scalar, ...] = ()


class WorldObject(Node, frozen=True, kw_only=True):
    """A thing that matters. Its key in `Graph.objects` is its role."""

    kind: str = ""
    properties: dict[str, ValueType] = field(default_factory=dict)


class Exit(Node, frozen=True, kw_only=True):
    """A way out of a state. The first one that holds, and is within its limits, is taken."""

    kind: ExitKind = "advance"
    when: Condition | None = None
    """Without one, the exit always holds."""
    to: str = ""
    """A state's id, or "done". A retry without one repeats its own state; an abort has none."""
    limit: Count | None = None
    """How many times it may be taken."""
    timeout: Seconds | None = None
    """For how many seconds after arriving in the state it may be taken."""
    urgent: bool = False
    """It is weighed at every observation, not only when the state's actions are over."""
    note: str = ""


class State(Node, frozen=True, kw_only=True):
    id: str
    name: str = ""
    objects: tuple[str, ...] = ()
    conditions: tuple[Condition, ...] = ()
    """What is true all the while here. If one turns false, the world has slipped back."""
    recognizable: bool = True
    """Its conditions hold nowhere earlier, so a run that finds them true may start here."""
    groups: tuple[ActionGroup, ...] = ()
    exits: tuple[Exit, ...] = ()
    support: int = 0

    def actions(self) -> list[Action]:
        return [action for group in self.groups for action in group.actions]

    def awaited(self) -> Condition | None:
        """What the state waits for, if it is a loop that repeats until something holds."""
        if any(way.kind == "retry" and way.when is None for way in self.exits):
            return next((way.when for way in self.exits if way.kind == "advance"), None)
        return None


class Milestone(Node, frozen=True, kw_only=True):
    id: str
    name: str = ""
    requires: tuple[str, ...] = ()
    states: tuple[State, ...]
    support: int = 0


class Comment(Node, frozen=True, kw_only=True):
    """A `#` comment of the graph's YAML."""

    text: str
    """What follows the `#`."""
    at: tuple[str | int, ...] | None = None
    """The keys that lead to its line, from the top or from `"", id`. Null for the file's end."""
    behind: bool = False
    """It stands at the end of that line, and not above it."""


class Graph(Node, frozen=True, kw_only=True):
    """How a task is done. A run begins at the first state of the first milestone."""

    format: int = FORMAT
    goal: str
    """The task, with a `{name}` for each parameter."""
    parameters: dict[str, Parameter] = field(default_factory=dict)
    objects: dict[str, WorldObject] = field(default_factory=dict)
    invariants: tuple[Condition, ...] = ()
    """What must never be false. The guide stops if one is."""
    capture: tuple[Capture, ...] = ()
    """Values to read from any observation. The latest one counts."""
    asks: bool = False
    """The guide asks for a value that it lacks, and about any report that sounds like trouble."""
    milestones: tuple[Milestone, ...]
    world: World | None = None
    provenance: Provenance | None = None
    comments: tuple[Comment, ...] = ()
    """In YAML they are written as comments. They do not tell two graphs apart."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Graph) and astuple(self)[:-1] == astuple(other)[:-1]

    def __ne__(self, other: object) -> bool:
        return not self == other

    @classmethod
    def from_document(cls, document: Mapping[str, Any]) -> Graph:
        """Read what `to_document` wrote, or a person did. An error names the bad value's path."""
        version = document.get("format") if isinstance(document, Mapping) else None
        if isinstance(version, int) and not 1 <= version <= FORMAT:
            raise InputError(f"the graph has format {version}; this release reads 1 to {FORMAT}")
        return from_data(cls, document, "the graph")

    def to_document(self, *, comments: bool = False) -> dict[str, Any]:
        """Plain data, for JSON or YAML. The store keeps it with its `comments`."""
        return {"format": self.format, **to_data(self if comments else replace(self, comments=()))}

    def states(self) -> list[State]:
        """The states of every milestone, in the document's order."""
        return [state for milestone in self.milestones for state in milestone.states]

    def actions(self) -> list[Action]:
        """The actions of every state, in the document's order."""
        return [action for state in self.states() for action in state.actions()]

    def precedence(self) -> set[tuple[str, str]]:
        """The direct requirements, as (before, after) pairs of action texts."""
        defaults = {name: parameter.default for name, parameter in self.parameters.items()}
        texts = {action.id: templates.sketch(action.do, defaults.get) for action in self.actions()}
        return {
            (texts[required], texts[action.id])
            for action in self.actions()
            for required in action.requires
            if required in texts and texts[required] != texts[action.id]
        }

    def moments(self, node: str) -> dict[str, list[int]]:
        """The steps of each demonstration behind the milestone, state or action with this id."""
        known = self.provenance.moments if self.provenance else {}
        found: dict[str, list[int]] = {}
        for action in actions_within(self, checked_kind(node, "the node", str)):
            for name, steps in known.get(action.id, {}).items():
                found.setdefault(name, []).extend(steps)
        return {name: sorted(set(steps)) for name, steps in found.items()}


def conditions_of(graph: Graph) -> Iterator[Condition]:
    """Every condition, wherever it stands."""
    yield from graph.invariants
    for state in graph.states():
        yield from state.conditions
        yield from (way.when for way in state.exits if way.when)
        for action in state.actions():
            yield from action.needs
            yield from filter(None, [action.until])


def actions_within(graph: Graph, node: str) -> list[Action]:
    """The actions of the milestone, state or action with this id."""
    within = {action.id: [action] for action in graph.actions()}
    for milestone in graph.milestones:
        within |= {state.id: state.actions() for state in milestone.states}
        within[milestone.id] = [action for state in milestone.states for action in state.actions()]
    if node not in within:
        raise NotFoundError(f"the graph has no node {node[:80]!r}{suggestion(node[:80], within)}")
    return within[node]
