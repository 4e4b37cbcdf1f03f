"""Drops the steps that turn up anywhere, so that the loops which they break into are whole."""

from collections import defaultdict

from wellworn.graph.tally import FEW_TRACES, USUAL, commonest, once_each, share
from wellworn.graph.traces import Trace

MAJORITY = 0.8
# A step comes at random if no neighbour goes with it this often, and runs take it this many times.
SCATTERED, RECURRING = 0.3, 1.2


def drop_interruptions(traces: list[Trace]) -> None:
    places: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for trace in traces:
        keys = ["", *(move.key for move in trace.moves), ""]
        for before, key, after in zip(keys, keys[1:], keys[2:], strict=False):
            places[key].append((before, after))
    support = once_each([move.key for move in trace.moves] for trace in traces)

    def is_stray(key: str) -> bool:
        around = [(before, after) for before, after in places[key] if key not in (before, after)]
        if not around or support[key] >= MAJORITY * len(traces):
            return False
        interrupts = share(before == after for before, after in around)
        fixity = max(commonest(side)[1] for side in zip(*around, strict=True))
        if support[key] < USUAL * len(traces):
            return interrupts > 0 or fixity <= 0.7
        # Work that may be done at any time is still done once.
        times = sum(before != key for before, _ in places[key])
        is_random = fixity < SCATTERED and times >= RECURRING * support[key]
        return is_random or (interrupts >= 0.3 and len({before for before, _ in around}) > 2)

    strays = {key for key in places if is_stray(key)} if len(traces) > FEW_TRACES else set()
    for trace in traces:
        moves = [
            move
            for move in trace.moves
            if move.key in strays and not (move.setback or trace.leads or move.fills_gap)
        ]
        trace.drop(moves, "it has no place of its own among the demonstrations")
