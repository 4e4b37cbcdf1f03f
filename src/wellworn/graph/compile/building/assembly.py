"""Assembles the plan into milestones of states."""

from itertools import groupby, pairwise

from msgspec.structs import replace

from wellworn.graph import english
from wellworn.graph.compile.alignment import Column
from wellworn.graph.compile.building.conditions import add_conditions
from wellworn.graph.compile.building.drafts import StateDraft
from wellworn.graph.compile.building.milestones import boundaries, name_of, sentence
from wellworn.graph.compile.building.objects import find_objects
from wellworn.graph.compile.building.wiring import GuardedStages, Wiring
from wellworn.graph.compile.flow.branches import Fork, Plan
from wellworn.graph.compile.flow.sequence import Requirements
from wellworn.graph.compile.flow.stages import Stage, stages_of
from wellworn.graph.compile.knowledge import Knowledge
from wellworn.graph.model import DONE, Graph, Milestone, State, language
from wellworn.graph.model.plain import UniqueNames


def assemble(
    goal: str, plan: Plan, required: Requirements, knowledge: Knowledge
) -> tuple[Graph, dict[str, Column]]:
    """The graph, and the column behind each of its actions."""
    ids = UniqueNames(DONE)
    parts = _parts(plan, knowledge)
    wiring = Wiring(knowledge, ids)
    columns = [_columns(part) for part in parts]
    texts = [" ".join(_subject(column, knowledge) for column in own) for own in columns]
    starts, firsts = boundaries(texts, _openers(parts), sum(map(len, columns))), []
    starts = _after_results(starts, columns) if not knowledge.world else starts
    for index, part in enumerate(parts):
        if index in starts and (isinstance(part, Stage) or not index):
            wiring.cut()
            firsts.append(len(wiring.drafts))
        if isinstance(part, Stage):
            wiring.add(part, is_last=index == len(parts) - 1)
        else:
            wiring.add_fork(part)
    drafts = wiring.drafts
    _add_requirements(drafts, required)
    add_conditions(drafts, knowledge.sensors)
    objects, roles = find_objects(drafts, knowledge)
    states = [draft.frozen(own) for draft, own in zip(drafts, roles, strict=True)]
    groups = [states[start:end] for start, end in pairwise([*firsts, len(states)])]
    graph = Graph(
        goal=goal,
        parameters=knowledge.parameters | knowledge.open_values.parameters,
        asks=knowledge.world is None,
        objects=objects,
        capture=tuple(knowledge.captures),
        milestones=_milestones(groups, {draft.id: draft for draft in drafts}, goal, ids),
        world=knowledge.world,
    )
    return graph, {action.id: column for draft in drafts for action, column in draft.actions}


def _parts(plan: Plan, knowledge: Knowledge) -> list[Stage | GuardedStages]:
    parts: list[Stage | GuardedStages] = []
    for _, run in groupby(plan, key=type):
        members = list(run)
        parts += stages_of([part for part in members if isinstance(part, Column)], knowledge)
        for fork in (part for part in members if isinstance(part, Fork)):
            for guard in filter(None, (way.guard for way in fork.ways)):
                knowledge.pool.use(guard)
            parts.append([(way.guard, stages_of(way.columns, knowledge)) for way in fork.ways])
    return parts


def _columns(part: Stage | GuardedStages) -> list[Column]:
    stages = [part] if isinstance(part, Stage) else [stage for _, own in part for stage in own]
    return [column for stage in stages for column in stage.all_columns()]


def _openers(parts: list[Stage | GuardedStages]) -> list[bool]:
    """For each part, whether it follows a result or a narrator announces it."""
    found = [False]
    for earlier, part in pairwise(parts):
        is_settled = isinstance(earlier, Stage) and bool(earlier.trouble or earlier.ending)
        done = max(
            move.number for column in _columns(earlier) for move in column.first.everything()
        )
        first = _columns(part)[0].first
        notes = [step.note for step in first.trace.episode.steps[done : first.number]]
        leads = [
            language.words(sentence)[:2] for note in notes for sentence in language.sentences(note)
        ]
        found.append(is_settled or any(english.MOVING_ON.intersection(lead) for lead in leads))
    return found


def _after_results(starts: list[int], parts: list[list[Column]]) -> list[int]:
    """The starts, each moved to the nearest place at which a milestone ends on a result."""
    seen = [n for n, own in enumerate(parts, 1) if any(m.reply for c in own for m in c.members)]
    places = seen[:-1]
    return [0, *(min(places, key=lambda n: abs(n - s)) for s in starts[1:])] if places else starts


def _subject(column: Column, knowledge: Knowledge) -> str:
    """The words that say what a step is about."""
    readings = () if knowledge.sensors.is_dense else column.first.step.state
    return " ".join([column.first.key, *(name.partition(".")[0] for name in readings)])


def _add_requirements(drafts: list[StateDraft], required: Requirements) -> None:
    """Sets each `requires`: the inferred order for common steps, else the step before."""
    ids = {column: action.id for draft in drafts for action, column in draft.actions}
    position = {column: index for index, column in enumerate(ids)}
    ordered = {column for pair in required for column in pair}
    before: dict[Column, list[Column]] = {}
    for first, second in required:
        if first in ids and second in ids and position[first] < position[second]:
            before.setdefault(second, []).append(first)
    for draft in drafts:
        for index, (action, column) in enumerate(draft.actions):
            needed = [ids[c] for c in sorted(before.get(column, ()), key=position.__getitem__)]
            is_tied = column not in ordered and not (draft.is_main and column.moves)
            if is_tied and index:
                needed = [draft.actions[index - 1][0].id]
            draft.actions[index] = (replace(action, requires=tuple(needed)), column)


def _milestones(
    groups: list[list[State]], drafts: dict[str, StateDraft], goal: str, ids: UniqueNames
) -> tuple[Milestone, ...]:
    found: list[Milestone] = []
    home: dict[str, str] = {}
    for states in groups:
        actions = [action for state in states for action in state.actions()]
        name = _milestone_name([drafts[state.id] for state in states], goal)
        needed = {home[other] for action in actions for other in action.requires if other in home}
        found.append(
            Milestone(
                id=ids.take(f"to-{language.slug(name, 4)}"),
                name=name,
                requires=tuple(other.id for other in found if other.id in needed),
                states=tuple(states),
                support=max(state.support for state in states),
            )
        )
        home.update({action.id: found[-1].id for action in actions})
    return tuple(found)


def _milestone_name(drafts: list[StateDraft], goal: str) -> str:
    """The milestone's last observed result, or else its main action."""
    if results := [draft.result for draft in drafts if draft.result and draft.is_main]:
        return sentence(results[-1])
    main = [draft for draft in drafts if draft.is_main and draft.actions] or drafts
    actions = [action for draft in main for action, _ in draft.actions]
    return name_of([a.phrase() if "command" in a.parameters else a.do for a in actions], goal)
