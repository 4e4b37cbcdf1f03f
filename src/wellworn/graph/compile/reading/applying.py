"""Applies a reading to the traces, except where the demonstrations contradict it."""

from collections import defaultdict

from wellworn.graph.compile.reading.asides import PLAINLY_WORK
from wellworn.graph.compile.reading.protocol import Reading
from wellworn.graph.compile.reading.steps import adds_nothing
from wellworn.graph.compile.sensing.sensors import Sensors
from wellworn.graph.model import language
from wellworn.graph.model.meaning import Meaning
from wellworn.graph.tally import FEW_RUNS, VERBATIM, commonest, once_each, share
from wellworn.graph.traces import RunTrace, TraceMove, verb_of

INCIDENTAL = "it reads as incidental"
# Runs with fewer steps in common than this are of different tasks.
SAME_TASK = 0.25


def annotate(traces: list[RunTrace], reading: Reading, sensors: Sensors) -> None:
    """Marks failures and remedies, and drops the incidental steps that nothing speaks for."""
    asides: set[TraceMove] = set()
    for move in (move for trace in traces for move in trace.moves):
        if entry := reading.get((move.trace.number, move.number)):
            move.name, move.reached = entry.name or "", entry.state or ""
            move.failed = move.failed or (entry.failed and move.step.ok is None)
            move.is_remedy = entry.remedy
            asides.update([move] if entry.incidental else [])
    runs = once_each([mark for m in trace.moves for mark in (m.key, m.name)] for trace in traces)
    everyone = max(len(traces), 2)
    for trace in traces:
        idle = [
            move
            for move in trace.moves
            if move in asides
            and max(runs[move.key], runs[move.name] if move.name else 0) < everyone
            and not _has_effect(move, sensors)
        ]
        trace.drop(idle, INCIDENTAL)


def unify(traces: list[RunTrace]) -> None:
    """Gives the wordings of one step one key, and picks the run whose words the graph takes."""
    firsts: dict[str, dict[RunTrace, TraceMove]] = defaultdict(dict)
    runs_with: dict[str, set[RunTrace]] = defaultdict(set)
    for move in (move for trace in traces for move in trace.moves):
        runs_with[move.key].add(move.trace)
        if move.name:
            firsts[move.name].setdefault(move.trace, move)

    def shared(trace: RunTrace) -> list[bool]:
        return [len(firsts.get(m.name, ())) > 1 for m in trace.moves if not m.is_remedy]

    def has_own_failure(trace: RunTrace) -> bool:
        return any(move.failed and len(firsts.get(move.name, ())) < 2 for move in trace.moves)

    lead = max(traces, key=lambda trace: (sum(shared(trace)), has_own_failure(trace)))
    is_retold = share(len(runs_with[move.key]) > 1 for move in lead.moves) < VERBATIM
    lead.leads = len(traces) <= FEW_RUNS and is_retold and share(shared(lead)) >= SAME_TASK
    for moves in firsts.values():
        key, _ = commonest(m.key for m in sorted(moves.values(), key=lambda m: m.trace is not lead))
        for move in moves.values():
            if runs_with[move.key].isdisjoint(runs_with[key]):
                move.key = key
    for move in (move for trace in traces for move in trace.moves if move.name):
        first = firsts[move.name][move.trace]
        is_retry = move.is_remedy or first.failed
        if is_retry and (adds_nothing(first.step, move.step) or (move.failed and first.failed)):
            move.key = first.key


def fill_gaps(traces: list[RunTrace], meaning: Meaning) -> None:
    """Sets `fills_gap` on work that another narrator tells of and the leading one left out."""
    lead = next((trace for trace in traces if trace.leads), None)
    if lead is None:
        return
    places = {move.key: place for place, move in enumerate(lead.moves)}
    fillers: dict[int, RunTrace] = {}
    for trace in traces:
        own, place = {move.key for move in trace.moves}, -1
        for move in trace.moves:
            place = places.get(move.key, place)
            if move.key in places or move.failed or meaning.aside(move.text) > PLAINLY_WORK:
                continue
            # The lead may have it in words that were not recognized, or within another step.
            is_told = any(
                other.key not in own or verb_of(move) in language.content(other.key)[1:]
                for other in lead.moves[max(place - 1, 0) : place + 2]
            )
            move.fills_gap = not is_told and fillers.setdefault(place, trace) is trace


def _has_effect(move: TraceMove, sensors: Sensors) -> bool:
    """Whether it fails, or changes a reading that does not drift by itself."""
    return move.failed or any(
        not (sensors.is_dense and sensors.channels[name].is_number)
        for name in set(move.changes()).intersection(sensors.steady())
    )
