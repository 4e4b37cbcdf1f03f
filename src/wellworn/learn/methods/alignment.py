"""The steps that several runs of one task agree on, in the order that they agree on."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean, mode

from wellworn.learn.calls import call_text
from wellworn.learn.methods.observations import Act, MethodObservation, changes_something
from wellworn.lessons.typed_steps import with_commands
from wellworn.model.procedure import ProcedureStep
from wellworn.steps.tools import seeks

KEPT = 0.5
"""A step that fewer runs than this needed was exploration, or belonged to the occasion."""
REQUIRED = 0.85


def aligned_steps(traces: Sequence[MethodObservation]) -> list[ProcedureStep]:
    places: dict[str, list[float]] = {}
    for trace in traces:
        for i, act in enumerate(trace.acts):
            places.setdefault(act.name, []).append((i + 0.5) / len(trace.acts))
    kept = [name for name, found in places.items() if len(found) >= KEPT * len(traces)]
    orders = [[act.name for act in trace.acts if act.name in kept] for trace in traces]

    def lateness(name: str) -> tuple[int, float]:
        return sum(_usually_before(other, name, orders) for other in kept), fmean(places[name])

    ordered = sorted(kept, key=lateness)
    if not traces[0].narrated and any(map(changes_something, ordered)):
        # A search after the last change cannot confirm it: it was for the next request.
        while not changes_something(ordered[-1]) and seeks(ordered[-1].partition(" ")[0]):
            ordered.pop()
    return [
        _step(order, name, traces, len(places[name]) < REQUIRED * len(traces))
        for order, name in enumerate(ordered, 1)
    ]


def _usually_before(a: str, b: str, orders: list[list[str]]) -> bool:
    votes = [order.index(a) < order.index(b) for order in orders if a in order and b in order]
    return 2 * sum(votes) > len(votes)


def _step(
    order: int, name: str, traces: Sequence[MethodObservation], optional: bool
) -> ProcedureStep:
    acts = [act for trace in traces for act in trace.acts if act.name == name]
    if acts[0].tool is None:
        return with_commands([ProcedureStep(order, name, optional=optional)])[
            0
        ]  # a person's own words
    call = call_text(acts[0].tool, _parameters(acts))
    action = f"Call `{call}`"
    repeated = [act.each for act in acts if act.each]
    if 3 * len(repeated) >= len(acts):
        which = "to be changed" if changes_something(name) else "that may apply"
        action += f", for each <{mode(repeated)}> {which}"
    if optional and not changes_something(name) and (missing := _stands_in_for(name, traces)):
        action += f", if the request gives no <{missing}>"
    return ProcedureStep(order, action, acts[0].tool, None, optional, "call", call)


def _parameters(acts: Sequence[Act]) -> list[str]:
    used = Counter(parameter for act in acts for parameter in act.parameters)
    return [parameter for parameter, count in used.items() if 2 * count >= len(acts)]


def _stands_in_for(name: str, traces: Sequence[MethodObservation]) -> str:
    """A value that the runs which skipped this look-up were given, and most others were not."""
    skipped = [trace for trace in traces if name not in trace.names]
    took = [trace for trace in traces if name in trace.names]
    given = set.intersection(*(set(trace.given) for trace in skipped))
    lacking = (key for key in sorted(given) if 2 * sum(key in t.given for t in took) <= len(took))
    return next(lacking, "") if len(skipped) > 1 else ""
