"""Shows that compiling is linear in the demonstrations, and that a decision's cost is constant.

The demonstrations are invented: 50 steps in a partly free order, with noisy readings and skipped,
repeated and stray steps. Times are CPU times, and the figures that count are ratios in one run.
"""

import argparse
import gc
import random
import time
from collections.abc import Callable
from functools import partial

from wellworn import Episode, Guide, Step, compile_graph
from wellworn.graph.model import Graph
from wellworn.model.episode import Start

STEPS = 50
PARTS = ["valve", "bracket", "rotor", "hose", "panel", "lens", "gasket", "spring", "filter", "axle"]
VERBS = ["Clean", "Fit", "Align", "Tighten", "Label"]


def demonstration(seed: int) -> Episode:
    chance = random.Random(seed)
    # Each part goes through the verbs in order; neighbouring parts overlap in time.
    plan = sorted(
        (number + chance.uniform(0, 2), part) for number, part in enumerate(PARTS) for _ in VERBS
    )
    stages = dict.fromkeys(PARTS, "new")
    start = Start(state={f"{part}.stage": stage for part, stage in stages.items()})
    verbs = {part: iter(VERBS) for part in PARTS}
    steps = []
    for _, part in plan:
        verb = stages[part] = next(verbs[part])
        action, roll = f"{verb} the {part}", chance.random()
        if roll < 0.03:
            action = steps[-1].action if steps and roll < 0.015 else f"Fetch box {seed}"
        state = {f"{part}.stage": verb, "room.noise": chance.gauss(50, 5)}
        steps.append(Step(action, observation=f"The {part} is ready.", state=state))
    return Episode(f"Build pump {seed}", tuple(steps), outcome="success", start=start)


def cpu_seconds(work: Callable[[], object]) -> float:
    gc.collect()
    start = time.process_time()
    work()
    return time.process_time() - start


def compile_and_check(episodes: list[Episode]) -> None:
    """A time counts only for the right graph: every step once, each part's in order, no other."""
    done = [action.do.split(" the ") for action in compile_graph(episodes).actions()]
    if len(done) != STEPS or any([s[0] for s in done if s[-1] == p] != VERBS for p in PARTS):
        raise SystemExit(f"the graph of {len(episodes)} demonstrations is wrong: {done}")


def compare_compiling(repeats: int) -> None:
    episodes = [demonstration(seed) for seed in range(1000)]
    compile_graph(episodes[:5])  # imports and caches
    few, many = (
        min(cpu_seconds(partial(compile_and_check, episodes[:n])) for _ in range(repeats))
        for n in (100, 1000)
    )
    print(f"compile 100 x {STEPS} steps: {few:.2f} s; 1,000: {many:.2f} s; ratio {many / few:.1f}")


def endless_wait() -> Graph:
    wait = {"id": "wait", "do": "Wait"}
    exits = [{"when": {"check": "tank.level", "at_least": 90}, "to": "done"}, {"kind": "retry"}]
    state = {"id": "filling", "groups": [{"actions": [wait]}], "exits": exits}
    return Graph.from_document({"goal": "Fill", "milestones": [{"id": "full", "states": [state]}]})


def take_turns(guide: Guide, mode: str, count: int) -> None:
    decide = getattr(guide, mode)
    for _ in range(count):
        decide(state={"tank.level": 10})


def compare_deciding(turns: int, batch: int = 300) -> None:
    for mode in ("observe", "tick"):
        old = Guide(endless_wait())
        take_turns(old, mode, turns)
        # A new run and the old one take turns, so that both meet the same load on the machine.
        pairs = [
            [cpu_seconds(partial(take_turns, g, mode, batch)) for g in (Guide(endless_wait()), old)]
            for _ in range(9)
        ]
        early, late = (min(costs) / batch * 1e6 for costs in zip(*pairs, strict=True))
        figures = f"{early:.0f} µs at first, {late:.0f} µs after {turns:,} turns"
        print(f"{mode}: {figures}; ratio {late / early:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3, help="the best of this many counts")
    parser.add_argument("--turns", type=int, default=50_000)
    args = parser.parse_args()
    compare_compiling(args.repeats)
    compare_deciding(args.turns)


if __name__ == "__main__":
    main()
