"""Runs the same graph as one leaf of a py_trees behaviour tree, which asks on every tick."""

import sys
from typing import Protocol

from py_trees.behaviour import Behaviour
from py_trees.common import Status
from py_trees.trees import BehaviourTree

from examples.catalog import from_command_line
from examples.world import Sight, World
from wellworn import Decision, Graph, Guide


class Body(Protocol):
    """What the behaviour needs of a robot. No call may block."""

    def clock(self) -> float: ...

    def start(self, decision: Decision) -> None: ...

    def stop(self) -> None: ...

    def sense(self) -> tuple[Sight, bool]:
        """What the sensors show, and whether the action has ended since the last call."""


class FollowGraph(Behaviour):
    """RUNNING while the guide gives steps, SUCCESS when it is done, FAILURE when it is lost."""

    def __init__(self, graph: Graph, body: Body) -> None:
        super().__init__(name=graph.goal)
        self._graph, self._body = graph, body

    def initialise(self) -> None:
        # After an interruption a new guide finds out where the world has got to.
        self._guide = Guide(self._graph, clock=self._body.clock)
        self._running: str | None = None

    def update(self) -> Status:
        sight, ended = self._body.sense()
        decision = self._guide.tick(sight.observation, state=sight.state, done=ended, ok=sight.ok)
        self.feedback_message = decision.action or decision.reason
        if decision.kind in ("done", "lost"):
            return Status.SUCCESS if decision.kind == "done" else Status.FAILURE
        if ended or decision.action != self._running:
            self._body.stop()
            self._body.start(decision)
            self._running = decision.action
        return Status.RUNNING

    def terminate(self, new_status: Status) -> None:
        self._body.stop()


class SimulatedBody:
    """Starts an action at once, and reports its end some ticks later."""

    TICKS_AN_ACTION = 3

    def __init__(self, world: World) -> None:
        self._world = world
        self._result: Sight | None = None
        self._ticks_left = 0

    def clock(self) -> float:
        return self._world.seconds

    def start(self, decision: Decision) -> None:
        acts = decision.kind == "act"
        self._result = self._world.do(decision.action) if acts else self._world.look()
        self._ticks_left = self.TICKS_AN_ACTION

    def stop(self) -> None:
        self._result = None

    def sense(self) -> tuple[Sight, bool]:
        self._ticks_left -= 1
        if self._result is None:
            return self._world.look(), False
        if self._ticks_left:
            return Sight(state=self._world.look().state), False
        result, self._result = self._result, None
        return result, True


def tick_to_the_end(graph: Graph, world: World) -> tuple[Status, list[str]]:
    """How the behaviour ended, and what it said on the way."""
    tree, said = BehaviourTree(FollowGraph(graph, SimulatedBody(world))), []
    while tree.root.status not in (Status.SUCCESS, Status.FAILURE):
        tree.tick()
        said.append(tree.root.feedback_message)
    return tree.root.status, said


if __name__ == "__main__":
    graph, world = from_command_line(__doc__)
    status, said = tick_to_the_end(graph, world)
    for tick, message in enumerate(said):
        if said[tick - 1 : tick] != [message]:
            print(f"tick {tick:3}  {message}")
    print(status.value)
    sys.exit(not world.succeeded())
