"""Says of each state what is true there: the effects of earlier steps that the runs still show."""

from msgspec.structs import replace

from wellworn.graph.compile.building.drafts import StateDraft
from wellworn.graph.compile.flow.separating import Sample
from wellworn.graph.compile.sensing.sensors import Readings, Sensors
from wellworn.graph.model import Condition
from wellworn.graph.tally import share
from wellworn.graph.traces import TraceMove

MAX_MOVES = 30
FEW_MOVES = 9
# The latest effects tell a state from its neighbours; a list of all would bury them.
MAX_CONDITIONS = 6
STILL_TRUE = 0.9


Achieved = dict[str | None, tuple[Condition, StateDraft]]
"""For each reading, the latest effect on it and the state that had it, oldest first."""


def add_conditions(drafts: list[StateDraft], sensors: Sensors) -> None:
    achieved: Achieved = {}
    passed: list[StateDraft] = []
    for draft in (draft for draft in drafts if draft.is_main and draft.actions):
        _forget_faded(achieved, draft, passed[-1:], sensors)
        entry = [c for c, source in achieved.values() if _holds(c, source, draft, at_end=False)]
        entry = entry[-MAX_CONDITIONS:]
        draft.conditions = tuple(
            c for c in entry if _lasts(c, achieved[c.check][1], draft, sensors)
        )
        first, column = draft.actions[0]
        needs = tuple(condition for condition in entry if condition not in draft.conditions)
        draft.actions[0] = (replace(first, needs=needs), column)
        draft.recognizable = not entry or not _held_earlier(entry, passed)
        for effect in draft.effects:
            achieved.pop(effect.check, None)
            achieved[effect.check] = (sensors.lasting(effect), draft)
        if draft.effects:
            passed.append(draft)


def _forget_faded(
    achieved: Achieved, draft: StateDraft, last: list[StateDraft], sensors: Sensors
) -> None:
    """Removes from `achieved` the effects that fade by themselves, once they have served."""
    for name, (condition, source) in list(achieved.items()):
        so_far = [(one.last.after, other.before) for one, other in _pairs(source, draft, 0)]
        has_faded = source not in last and sensors.fades(condition, so_far)
        if has_faded or (draft.is_wait and sensors.fades(condition, _spans(draft))):
            del achieved[name]


def _lasts(condition: Condition, source: StateDraft, draft: StateDraft, sensors: Sensors) -> bool:
    """Whether what is true at the state's start stays so all through it."""
    is_undone = any(effect.check == condition.check for effect in draft.effects)
    is_kept = _holds(condition, source, draft, at_end=True)
    return is_kept and not is_undone and not sensors.fades(condition, _spans(draft))


def _spans(draft: StateDraft) -> list[tuple[Readings, Readings]]:
    return [(move.before, move.last.after) for move in _moves(draft, 0)]


def _moves(draft: StateDraft, index: int) -> list[TraceMove]:
    return draft.actions[index][1].members[:MAX_MOVES]


def _pairs(source: StateDraft, draft: StateDraft, index: int) -> list[tuple[TraceMove, TraceMove]]:
    """A move of each of two states, from the runs that did them in this order."""
    done = source.actions[0][1].moves
    pairs = ((done[move.trace], move) for move in _moves(draft, index) if move.trace in done)
    return [(earlier, later) for earlier, later in pairs if earlier.number < later.number]


def _holds(condition: Condition, source: StateDraft, draft: StateDraft, *, at_end: bool) -> bool:
    moves = [move for _, move in _pairs(source, draft, -at_end) if move.after]
    moments = (Sample(move.last.after if at_end else move.before) for move in moves)
    return share(map(condition.evaluate, moments)) >= STILL_TRUE


def _held_earlier(entry: list[Condition], passed: list[StateDraft]) -> bool:
    return any(
        share(
            all(c.evaluate(Sample(move.before)) for c in entry[::-1])
            for move in _moves(draft, 0)[:FEW_MOVES]
        )
        > 0.5
        for draft in passed
    )
