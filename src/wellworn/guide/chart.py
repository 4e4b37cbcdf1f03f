"""A graph indexed for walking."""

from wellworn.errors import InputError
from wellworn.model.graph import DONE, Action, Exit, Graph, State, World


class Chart:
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
        self.timed = [part for whole in graph.conditions() for part in whole.walk() if part.held]
        for state in self.order:
            for way in state.exits:
                if way.kind != "abort" and self.target(state, way) not in (DONE, *self.states):
                    raise InputError(f"an exit of {state.id!r} leads to no state: {way.to!r}")

    def exits(self, state: State) -> tuple[Exit, ...]:
        return state.exits or (Exit(),)

    def target(self, state: State, way: Exit) -> str:
        """Where an exit leads. Without a `to`, a retry stays and any other goes on in the file."""
        if way.to or way.kind == "retry":
            return way.to or state.id
        following = self.order[self.position[state.id] + 1 :][:1]
        return following[0].id if following else DONE

    def onward(self, state: State) -> list[State]:
        """The states that this one advances to."""
        targets = (self.target(state, way) for way in self.exits(state) if way.kind == "advance")
        return [self.states[target] for target in targets if target != DONE]

    def verifier(self, names: list[str]) -> Action | None:
        """An action that makes one of these readings known."""
        return next((a for a in self.actions.values() if set(a.verifies) & set(names)), None)
