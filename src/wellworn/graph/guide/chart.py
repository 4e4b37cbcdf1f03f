"""A graph indexed for walking."""

from wellworn.errors import InputError
from wellworn.graph.model import DONE, Action, Condition, Exit, Graph, State, World, routes
from wellworn.graph.model.structure import conditions_of


class Statechart:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.world = graph.world or World()
        self.order = graph.states()
        if not self.order:
            raise InputError("the graph has no states")
        self.states = {state.id: state for state in self.order}
        self.position = {state.id: index for index, state in enumerate(self.order)}
        self.actions = {action.id: action for action in graph.actions()}
        self.milestone = {s.id: m.id for m in graph.milestones for s in m.states}
        self.timed = [part for whole in conditions_of(graph) for part in whole.walk() if part.held]
        self.readings = {name for whole in conditions_of(graph) for name in whole.names()}
        self.readings |= {
            f"{role}.{p}" for role, it in graph.objects.items() for p in it.properties
        }
        self.entry = {state.id: _entry(state) for state in self.order}
        self.entry_names = {
            state: {name for condition in entry for name in condition.names()}
            for state, entry in self.entry.items()
        }
        self.effects = {s.id: [(e, e.names()) for e in _effects(s)] for s in self.order}
        """Each with the names that it reads."""
        self._following = routes.successors(graph)
        targets = {DONE, routes.ABORTED, *self.states}
        for state in self.order:
            for way in state.exits:
                if self.target(state, way) not in targets:
                    raise InputError(f"an exit of {state.id!r} leads to no state: {way.to!r}")

    def exits(self, state: State) -> tuple[Exit, ...]:
        return state.exits or (Exit(),)

    def target(self, state: State, way: Exit) -> str:
        return routes.target_of(state, way, self._following[state.id])

    def onward(self, state: State) -> list[State]:
        """The states that this one advances to."""
        targets = (self.target(state, way) for way in self.exits(state) if way.kind == "advance")
        return [self.states[target] for target in targets if target != DONE]

    def other_method(self, action: Action) -> Action | None:
        """The first action of the method that takes this one's place if it fails."""
        ways = ((s, way) for s in self.order if action in s.actions() for way in s.exits)
        targets = (self.states.get(self.target(s, way)) for s, way in ways if way.kind == "switch")
        return next((first for state in targets if state for first in state.actions()), None)

    def verifier(self, names: list[str]) -> Action | None:
        """An action that makes one of these readings known."""
        return next((a for a in self.actions.values() if set(a.verifies) & set(names)), None)


def _entry(state: State) -> list[Condition]:
    """What readings show on entering the state. Words are too loose to skip work on."""
    needs = (need for first in state.actions()[:1] for need in first.needs)
    return [condition for condition in (*state.conditions, *needs) if not condition.is_in_words()]


def _effects(state: State) -> list[Condition]:
    """What the state brings about; nothing unless all of its work can be observed."""
    if awaited := state.awaited():
        return [awaited]
    effects = [action.effect() for action in state.actions()]
    return [effect for effect in effects if effect] if all(effects) else []
