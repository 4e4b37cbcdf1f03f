"""The passes of the compiler, in order."""

from collections import Counter
from collections.abc import Iterable

from msgspec.structs import replace

from wellworn.errors import InputError
from wellworn.graph.compile.alignment import Column, align
from wellworn.graph.compile.building.assembly import assemble
from wellworn.graph.compile.building.provenance import record
from wellworn.graph.compile.flow import branches, sequence, setbacks
from wellworn.graph.compile.flow.loops import drop_interruptions, fold
from wellworn.graph.compile.knowledge import Knowledge
from wellworn.graph.compile.reading.applying import SAME_TASK, annotate, fill_gaps, unify
from wellworn.graph.compile.reading.default import default_reading
from wellworn.graph.compile.reading.protocol import Reader, Reading, parse_reading
from wellworn.graph.compile.replay import replay
from wellworn.graph.compile.sensing.sensors import Sensors
from wellworn.graph.compile.values.abstraction import abstract, item_name
from wellworn.graph.compile.values.captures import learn_captures
from wellworn.graph.compile.values.choices import name_choices
from wellworn.graph.compile.values.goals import learn_goal
from wellworn.graph.compile.values.open_values import OpenValues
from wellworn.graph.compile.values.pool import CapturePool
from wellworn.graph.model import Graph, language, templates
from wellworn.graph.model.meaning import Meaning
from wellworn.graph.model.plain import UniqueNames
from wellworn.graph.model.spelling import spelled_alike
from wellworn.graph.model.structure import conditions_of
from wellworn.graph.model.world import HERE
from wellworn.graph.tally import FEW_RUNS, commonest, share
from wellworn.graph.textworld import habits
from wellworn.graph.traces import RunTrace, TraceMove, trace_all
from wellworn.model.episode import Episode, checked_episode

MAX_STEPS = 2000
"""In one demonstration. Lining two up takes time in the square of their length."""


def compile_graph(
    episodes: Iterable[Episode], *, reader: Reader | None = None, meaning: Meaning | None = None
) -> Graph:
    """The graph of the task that the episodes demonstrate. Those that failed are left out.

    It has led through them. If the graph with loops and branches does not, a plainer one is tried.
    """
    given = _checked(episodes)
    traces = _usable(trace_all(given))
    # Another reader's word on what is incidental stands.
    meaning = meaning if meaning and reader is None else Meaning()
    if reader is None and habits.is_driven_by_commands(traces):
        return _compiled(given, None, meaning, is_plain=False)
    if reader is None:
        reading = default_reading(given, meaning)
    else:
        reading = parse_reading(reader.read(given), given)
    for is_plain in (False, True):
        graph = _compiled(given, reading, meaning, is_plain=is_plain)
        if not (missteps := replay(graph, given)):
            return graph
    raise InputError(
        f"no graph leads through all the demonstrations: {missteps[0]}. Compile that one apart"
    )


def _compiled(
    episodes: list[Episode], reading: Reading | None, meaning: Meaning, *, is_plain: bool
) -> Graph:
    """One candidate graph, not yet replayed. `reading` is None in a world of text commands."""
    everything = trace_all(episodes)
    traces = _usable(everything)
    names = UniqueNames(HERE, "way", "thing", joiner="_")
    world = habits.learn_world(traces) if reading is None else None
    sensors = Sensors(traces)
    if reading is not None:
        annotate(traces, reading, sensors)
    traces = _usable(traces)
    goal = learn_goal(traces, names, names_vary=bool(world and (world.look or world.travel)))
    captures = learn_captures(traces, names, is_told=world is None)
    knowledge = Knowledge(
        traces, goal.parameters, captures, world, sensors, CapturePool(names), OpenValues(names)
    )
    for of in knowledge.lists:
        names.take(item_name(of))
    abstract(traces, captures, world)
    if world is None:
        unify(traces)
    setbacks.cut_setbacks(traces, are_commands=world is not None)
    if world is None:
        fill_gaps(traces, meaning)
        drop_interruptions(traces)
    runs = [_numbered(t.moves) if is_plain else fold(t.moves, knowledge.lists) for t in traces]
    columns = align(runs, is_loose=world is not None)
    name_choices(columns, names)
    plan, required = _plan(columns, knowledge, is_plain=is_plain)
    graph, sources = assemble(goal.text, plan, required, knowledge)
    graph = _without_idle_parameters(graph, knowledge)
    return replace(graph, provenance=record(everything, sources))


def _numbered(moves: list[TraceMove]) -> list[TraceMove]:
    """The moves with a key each, so that the second of two that look alike is a step too."""
    uses = Counter[str]()
    for move in moves:
        uses[move.key] += 1
        move.key += f" #{uses[move.key]}" * (uses[move.key] > 1)
    return moves


def _checked(episodes: Iterable[Episode]) -> list[Episode]:
    if isinstance(episodes, str | bytes) or not isinstance(episodes, Iterable):
        raise InputError("compile_graph takes episodes, such as read_episodes returns")
    found = []
    for number, given in enumerate(episodes, 1):
        try:
            found.append(episode := checked_episode(given))
        except InputError as error:
            raise InputError(f"demonstration {number}: {error}") from error
        if len(episode.steps) > MAX_STEPS:
            size = len(episode.steps)
            raise InputError(f"demonstration {number} has {size} steps; the most is {MAX_STEPS}")
    if not found:
        raise InputError("there are no demonstrations to compile")
    return spelled_alike(found)


def _usable(traces: list[RunTrace]) -> list[RunTrace]:
    for trace in traces:
        if trace.episode.outcome == "failure":
            trace.drop(trace.moves, "the demonstration failed")
    if usable := [trace for trace in traces if trace.moves]:
        return usable
    raise InputError(
        "no demonstration shows how the task is done: each failed, or has no real step"
    )


def _plan(
    columns: list[Column], knowledge: Knowledge, *, is_plain: bool
) -> tuple[branches.Plan, sequence.Requirements]:
    traces = knowledge.traces
    is_mixed = _are_of_different_tasks(traces, columns)
    columns = [c for c in columns if not all(_is_slip(m, knowledge) for m in c.members)] or columns
    usual = [column for column in columns if branches.is_usual(column, len(traces))]
    required = sequence.requirements(usual)
    if knowledge.world is None:
        is_few = len(traces) <= FEW_RUNS and not any(trace.leads for trace in traces)
        kept = [c for c in columns if c in usual or len(c.moves) > 1 or is_few]
        columns = sequence.usual_order(kept, required)
    plan: branches.Plan = (
        [c for c in columns if c in usual] if is_plain else branches.plan(columns, knowledge)
    )
    if not plan or is_mixed:
        raise InputError("the demonstrations have no steps in common: are they of one task?")
    trunk = [part for part in plan if isinstance(part, Column)]
    is_covered = set(usual).issuperset(trunk)
    return plan, sequence.among(required, trunk) if is_covered else sequence.requirements(trunk)


def _are_of_different_tasks(traces: list[RunTrace], columns: list[Column]) -> bool:
    """Whether their goals have no word in common, and hardly a step is taken by two of them."""
    goals = {trace.episode.goal for trace in traces}
    if len(goals) == 1 or set.intersection(*({*language.content(goal)} for goal in goals)):
        return False
    return share(len(column.moves) > 1 for column in columns for _ in column.moves) < SAME_TASK


def _is_slip(move: TraceMove, knowledge: Knowledge) -> bool:
    """Whether it failed, and the run went on without it. A last step that fails is still to do."""
    is_last = knowledge.world is None and move is move.trace.moves[-1]
    return move.failed and not (move.setback or is_last)


def _without_idle_parameters(graph: Graph, knowledge: Knowledge) -> Graph:
    """The graph with a fixed goal, if nothing in it uses the goal's parameters."""
    actions = [
        [a.do, a.otherwise, a.parameters, a.place, [c.kind for c in a.choose]]
        for a in graph.actions()
    ]
    used = {*templates.names_within(actions), *(n for c in conditions_of(graph) for n in c.names())}
    used.update(g.for_each.of for state in graph.states() for g in state.groups if g.for_each)
    if used.isdisjoint(knowledge.parameters):
        goal, _ = commonest(trace.episode.goal for trace in knowledge.traces)
        return replace(
            graph, goal=templates.literal(goal), parameters=knowledge.open_values.parameters
        )
    return graph
