"""Plans the forks: a step that only some runs take is kept, put behind a condition, or dropped."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import takewhile

from wellworn.graph.compile.alignment import Column
from wellworn.graph.compile.flow.separating import Features, Sample, Split, separate
from wellworn.graph.compile.knowledge import Knowledge
from wellworn.graph.compile.values.choices import worded
from wellworn.graph.model import Condition, language, templates
from wellworn.graph.tally import FEW_TRACES, USUAL, once_each
from wellworn.graph.traces import RunTrace, Setback, TraceMove, key_of
from wellworn.text.sets import jaccard

NEARLY_ALL = 0.9
UNSEEN_WORK = 0.65
SAME_RUNS = 0.7
# The most that a condition's fit may owe to luck: if it adds a detour, and if one of several ways
# has to be chosen in any case.
LUCK_FOR_DETOUR = 0.05
LUCK_FOR_CHOICE = 1.5
RECENT_REPLIES = 3
MAX_WAYS = 6


@dataclass(slots=True)
class Branch:
    columns: list[Column]
    guard: Condition | None = None

    @property
    def traces(self) -> set[RunTrace]:
        """The runs that take at least half of its steps."""
        counts = once_each(column.moves for column in self.columns)
        return {trace for trace, count in counts.items() if count >= len(self.columns) / 2}


@dataclass(slots=True)
class Fork:
    ways: list[Branch]
    """The first whose guard holds is taken. Only the last may have none."""


Plan = list[Column | Fork]


def is_usual(column: Column, count: int) -> bool:
    return len(column.moves) >= USUAL * count or column.is_led


def plan(columns: list[Column], knowledge: Knowledge) -> Plan:
    result: Plan = []
    common = {column for column in columns if _is_common(column, knowledge)}
    index = 0
    while index < len(columns):
        trunk = [part for part in result if isinstance(part, Column)]
        if columns[index] in common:
            result.append(_fork_of_wordings(columns[index], trunk, knowledge) or columns[index])
            index += 1
        else:
            ways = _rival_ways(takewhile(lambda column: column not in common, columns[index:]))
            index += sum(len(way.columns) for way in ways)
            luck = LUCK_FOR_CHOICE if _is_choice(ways, knowledge.traces) else LUCK_FOR_DETOUR
            fork = _fork(ways, trunk, knowledge, luck)
            result += [fork] if fork else _unexplained(ways, knowledge)
    return result


def _is_choice(ways: list[Branch], traces: list[RunTrace]) -> bool:
    """Whether the runs take one way or another, rather than some of them a detour."""
    return len(ways) > 1 and sum(len(way.traces) for way in ways) >= SAME_RUNS * len(traces)


def _fork_of_wordings(column: Column, trunk: list[Column], knowledge: Knowledge) -> Fork | None:
    ways = _variants(column)
    luck = LUCK_FOR_CHOICE if len(ways) == 2 else LUCK_FOR_DETOUR
    fork = _fork(ways, trunk, knowledge, luck) if ways else None
    return fork if fork and len(fork.ways) == len(ways) else None


def _unexplained(ways: list[Branch], knowledge: Knowledge) -> list[Column]:
    """The columns to keep of branches that no condition tells apart."""
    if knowledge.world and _is_choice(ways, knowledge.traces):
        usual, spare, *_ = sorted(ways, key=lambda way: -len(way.traces))
        _keep_in_reserve(spare.columns, usual.columns[-1])
        return usual.columns
    columns = (column for way in ways for column in way.columns)
    kept = [column for column in columns if _is_kept(column, len(knowledge.traces), knowledge)]
    is_everyones = len(ways) > 1 and sum(len(way.traces) for way in ways) == len(knowledge.traces)
    if is_everyones and not (kept or knowledge.sensors.is_dense):
        return ways[0].columns  # each run did something here, so something has to be done
    return kept


def _is_common(column: Column, knowledge: Knowledge) -> bool:
    """Whether nearly every run did the step, or found its work already done."""
    sensors, count = knowledge.sensors, len(column.moves)
    if count > 1 and (effect := sensors.effect(column.members, is_gradual=column.is_repeated)):
        others = (trace for trace in knowledge.traces if trace not in column.moves)
        count += sum(
            bool(sensors.lasting(effect).evaluate(Sample(t.episode.start.state))) for t in others
        )
    return count > NEARLY_ALL * len(knowledge.traces) or column.is_led


def _is_kept(column: Column, count: int, knowledge: Knowledge) -> bool:
    if knowledge.world:
        return len(column.moves) >= count / 2
    # Where sensors watch, a step that changes nothing and that many runs do without is idle.
    sensors = knowledge.sensors
    if sensors.is_dense and count > FEW_TRACES and len(column.moves) < UNSEEN_WORK * count:
        return is_usual(column, count) and bool(sensors.effect(column.members, is_gradual=True))
    return is_usual(column, count)


def _rival_ways(columns: Iterable[Column]) -> list[Branch]:
    """The stretches from here on that different runs take in place of one another."""
    ways: list[Branch] = []
    for column in columns:
        own = [way for way in ways if jaccard(way.columns[0].moves, column.moves) >= SAME_RUNS]
        if own:
            own[0].columns.append(column)
        elif all(way.columns[0].moves.keys().isdisjoint(column.moves) for way in ways):
            ways.append(Branch([column]))
        else:
            break
    return ways


def _variants(column: Column) -> list[Branch]:
    """The column split by its wordings, if these may be different actions."""
    groups: dict[str, Column] = defaultdict(Column)
    for move in column.members:
        groups[key_of(worded(move))].add(move)
    if len({frozenset(templates.names(key)) for key in groups}) > 1:
        return []
    words = [set(language.content(key)) for key in groups]
    are_distinct = all(a is b or not a <= b for a in words for b in words)
    return (
        [Branch([part]) for part in groups.values()]
        if 1 < len(groups) <= MAX_WAYS and are_distinct
        else []
    )


def _fork(
    ways: list[Branch], trunk: list[Column], knowledge: Knowledge, luck: float
) -> Fork | None:
    traces = knowledge.traces
    ways = sorted(ways, key=lambda way: len(way.traces))
    is_exhaustive = _is_choice(ways, traces)
    if not is_exhaustive and not any(1 < len(way.traces) < len(traces) - 1 for way in ways):
        return None
    if not knowledge.world and len(ways[0].traces) < 2:
        return None  # whatever else sets one run apart would seem to explain it
    clues, moments = _evidence(ways, trunk, traces, knowledge)
    guarded, left = [], set().union(*(w.traces for w in ways)) if is_exhaustive else set(traces)
    for way in ways[:-1] if is_exhaustive else ways:
        own = way.traces
        yes, no = ([moments[t] for t in traces if t in side] for side in (own, left - own))
        finding: Split | None = separate(yes, no, clues) if yes and no else None
        if finding and finding.chance <= luck:
            guarded.append(Branch(way.columns, finding.condition))
            left -= own
    if not guarded:
        return None
    return Fork([*guarded, ways[-1]] if is_exhaustive else guarded)


def _evidence(
    ways: list[Branch], trunk: list[Column], traces: list[RunTrace], knowledge: Knowledge
) -> tuple[Features, dict[RunTrace, Sample]]:
    """The features that a guard may use, and each run's values of them at the fork."""
    pool = knowledge.pool
    measures = [source for column in trunk for source in pool.measures(column)]
    replies = [source for column in trunk[::-1][:RECENT_REPLIES] for source in pool.replies(column)]
    moments = {}
    for trace in traces:
        values = {**_readings(trace, ways, trunk), **trace.values}
        for source in (*measures, *replies):
            move: TraceMove | None = source.column.moves.get(trace)
            values[source.capture.name] = source.value(move.last) if move else None
        moments[trace] = Sample(values)
    for capture in knowledge.captures:
        for trace, moment in moments.items():
            used = (c.moves[trace].known.get(capture.name) for c in trunk[::-1] if trace in c.moves)
            moment.values[capture.name] = next(filter(None, used), None)
    clues = Features(
        parameters=[*knowledge.parameters, *(capture.name for capture in knowledge.captures)],
        measures=[source.capture.name for source in measures],
        readings=knowledge.sensors.steady(),
        replies=[source.capture.name for source in replies],
    )
    return clues, moments


def _readings(trace: RunTrace, ways: list[Branch], trunk: list[Column]) -> dict[str, object]:
    """The run's readings once it had done the trunk, less what its own way changed.

    Read where the way was taken, they would tell when a run took it, and not why.
    """
    done = (column.moves[trace].last for column in trunk if trace in column.moves)
    last = max(done, key=lambda move: move.number, default=None)
    own = [c.moves[trace] for way in ways for c in way.columns if trace in c.moves]
    changed = {name: own[0].before.get(name) for move in own for name in move.changes()}
    return {**(last.after if last else trace.episode.start.state), **changed}


def _keep_in_reserve(spare: list[Column], usual: Column) -> None:
    """Makes the spare steps the method to switch to if the usual one is refused."""
    traces = [trace for trace in spare[0].moves if all(trace in other.moves for other in spare)]
    if len(traces) < 2 or usual.is_repeated or any(move.setback for move in usual.members):
        return
    for trace, move in zip(traces, usual.members, strict=False):
        method = [column.moves[trace] for column in spare]
        move.setback = Setback("switch", [move], [move], alternative=method)
