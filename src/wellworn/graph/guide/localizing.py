"""Finds where in the graph the present world is."""

from wellworn.graph.guide.chart import Statechart
from wellworn.graph.guide.context import ConditionContext
from wellworn.graph.model import Condition, State


def _is_recognized(chart: Statechart, state: State, context: ConditionContext) -> bool:
    entry = chart.entry[state.id]
    return state.recognizable and bool(entry) and all(map(context.truth, entry))


def starting_states(chart: Statechart, context: ConditionContext) -> list[State]:
    """The states in which a run may begin, furthest first."""
    recognized = [state for state in chart.order[1:] if _is_recognized(chart, state, context)]
    # Of states that look the same, the first is the one whose work is surely not done yet.
    distinct = {frozenset(chart.entry[state.id]): state for state in reversed(recognized)}
    return [*sorted(distinct.values(), key=lambda s: -chart.position[s.id]), chart.order[0]]


def state_ahead(chart: Statechart, state: State, context: ConditionContext) -> State | None:
    """A later state that the world has reached by itself, if any.

    Work is passed over only if its effect shows, or has served a later state and been used up.
    """
    found, passed, own = None, {state.id}, set(chart.entry[state.id])
    missing: set[str] = set()
    unused: set[str] = set()
    while (effects := chart.effects[state.id]) and len(onward := chart.onward(state)) == 1:
        # A state that needed an earlier value of the reading is no proof of this effect.
        absent = {n for effect, names in effects if not context.truth(effect) for n in names}
        missing, unused = missing | absent, unused | absent
        state = onward[0]
        if state.id in passed:
            break
        passed.add(state.id)
        needed = chart.entry_names[state.id]
        is_used_up = not unused and missing.isdisjoint(needed)
        is_new = is_used_up and not own.issuperset(chart.entry[state.id])
        if is_new and _is_recognized(chart, state, context):
            found = state
        unused -= needed
    return found


def is_needless(
    chart: Statechart, state: State, effect: Condition, context: ConditionContext
) -> bool:
    """Whether an effect only serves a wait that is over: no flame is lit for water that boils."""
    for later in chart.order[chart.position[state.id] + 1 :]:
        if effect not in chart.entry[later.id]:
            return False
        is_over = any(goal.tolerance and context.truth(goal) for goal, _ in chart.effects[later.id])
        if is_over and not any(effect in chart.entry[after.id] for after in chart.onward(later)):
            return True
    return False


def restorers(
    chart: Statechart, state: State, broken: Condition, context: ConditionContext
) -> list[State]:
    """The earlier states that can restore a condition which turned false, nearest first."""
    names = set(broken.names())
    return [
        other
        for other in chart.order[: chart.position[state.id]][::-1]
        if any(
            effect and names.intersection(effect.names()) and context.truth(effect) is not True
            for effect in (other.awaited(), *(action.until for action in other.actions()))
        )
    ]


def states_behind(chart: Statechart, state: State, context: ConditionContext) -> list[State]:
    """The earlier states that the world may be in, nearest first."""
    earlier = chart.order[: chart.position[state.id]][::-1]
    return [other for other in earlier if context.holds(chart.entry[other.id]) is not False]
