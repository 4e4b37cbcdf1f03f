"""Runs a graph in a simulated world with a plain loop: observe, decide, act."""

import sys
from collections.abc import Iterator

from examples.catalog import from_command_line
from examples.world import World
from wellworn import Decision, Graph, Guide


def execute(graph: Graph, world: World) -> Iterator[Decision]:
    """Every decision of one run. The last is "done" or "lost"."""
    guide = Guide(graph, clock=lambda: world.seconds)
    sight = world.look()
    while True:
        decision = guide.observe(sight.observation, state=sight.state, ok=sight.ok)
        yield decision
        if decision.kind == "act":
            sight = world.do(decision.action)
        elif decision.kind == "verify":
            sight = world.look()
        else:
            return


if __name__ == "__main__":
    graph, world = from_command_line(__doc__)
    for decision in execute(graph, world):
        print(f"{decision.kind:6} {decision.action}\n       {decision.reason}")
    print("The task is done." if world.succeeded() else "The task is not done.")
    sys.exit(not world.succeeded())
