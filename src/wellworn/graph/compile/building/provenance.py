"""Records which steps of the demonstrations became which action, and why others did not."""

from collections import defaultdict

from wellworn.graph.compile.alignment import Column
from wellworn.graph.model import Demonstration, Dropped, Provenance
from wellworn.graph.traces import RunTrace, TraceMove

LONGEST_ACTION = 200


def _demonstration(trace: RunTrace) -> Demonstration:
    return Demonstration(
        id=trace.name,
        episode=str(trace.episode.uuid),
        failed=tuple(move.number for move in trace.originals if move.failed),
        remedies=tuple(sorted(move.number for move in trace.remedies)),
    )


def record(traces: list[RunTrace], columns: dict[str, Column]) -> Provenance:
    kept: set[TraceMove] = set()
    moments = {}
    for node, column in columns.items():
        own = {trace.name: list(move.everything()) for trace, move in column.moves.items()}
        kept.update(move for moves in own.values() for move in moves)
        if own:
            moments[node] = {
                name: tuple(sorted(m.number for m in moves)) for name, moves in own.items()
            }
    dropped: dict[tuple[str, str], dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for trace in traces:
        reasons = dict(trace.dropped)
        for move in trace.originals:
            if move not in kept:
                why = reasons.get(
                    move, "it failed" if move.failed else "too few demonstrations do it here"
                )
                dropped[(move.step.command or move.text)[:LONGEST_ACTION], why][trace.name].append(
                    move.number
                )
    return Provenance(
        demonstrations=tuple(map(_demonstration, traces)),
        moments=moments,
        dropped=tuple(
            Dropped(
                action=action,
                reason=reason,
                moments={name: tuple(steps) for name, steps in at.items()},
            )
            for (action, reason), at in dropped.items()
        ),
    )
