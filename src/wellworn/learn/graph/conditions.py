"""Says of each state what is true there: the effects of earlier steps that the runs still show."""

from msgspec.structs import replace

from wellworn.learn.graph.drafts import Draft
from wellworn.learn.graph.sensors import Sensors
from wellworn.learn.graph.separating import Moment
from wellworn.learn.graph.tally import share
from wellworn.learn.graph.traces import Move
from wellworn.model.graph import Condition

MOST_MOVES = 30
# The latest effects tell a state from its neighbours; a list of all would bury them.
MOST_CONDITIONS = 6
STILL_TRUE = 0.9


def add_conditions(drafts: list[Draft], sensors: Sensors) -> None:
    achieved: dict[str | None, tuple[Condition, Draft]] = {}
    passed: list[Draft] = []
    main = [draft for draft in drafts if draft.is_main and draft.actions]
    for draft in main:
        entry: list[Condition] = []
        needs = []
        for condition, source in reversed(achieved.values()):
            if len(entry) == MOST_CONDITIONS or not _holds(condition, source, draft, at_end=False):
                continue
            # What fades by itself is asked of the step that it was for, and of none after.
            if sensors.fades(condition, _pairs(source, draft, 0)) and source is not passed[-1]:
                continue
            entry.append(condition)
            is_undone = any(effect.check == condition.check for effect in draft.effects)
            is_passing = sensors.fades(condition, _pairs(source, main[-1], 0))
            if is_undone or is_passing or not _holds(condition, source, draft, at_end=True):
                needs.append(condition)
        draft.conditions = tuple(
            condition for condition in reversed(entry) if condition not in needs
        )
        first, column = draft.actions[0]
        draft.actions[0] = (replace(first, needs=tuple(reversed(needs))), column)
        draft.recognizable = not entry or not _held_earlier(entry, passed)
        for effect in draft.effects:
            achieved.pop(effect.check, None)
            achieved[effect.check] = (sensors.lasting(effect), draft)
        if draft.effects:
            passed.append(draft)


def _moves(draft: Draft, index: int) -> list[Move]:
    return draft.actions[index][1].members[:MOST_MOVES]


def _pairs(source: Draft, draft: Draft, index: int) -> list[tuple[Move, Move]]:
    """A move of each of two states, from the runs that did them in this order."""
    done = source.actions[0][1].moves
    pairs = ((done[move.trace], move) for move in _moves(draft, index) if move.trace in done)
    return [(earlier, later) for earlier, later in pairs if earlier.number < later.number]


def _holds(condition: Condition, source: Draft, draft: Draft, *, at_end: bool) -> bool:
    moves = [move for _, move in _pairs(source, draft, -at_end)]
    moments = (Moment(move.last.after if at_end else move.before) for move in moves)
    return share(map(condition.evaluate, moments)) >= STILL_TRUE


def _held_earlier(entry: list[Condition], passed: list[Draft]) -> bool:
    return any(
        share(all(c.evaluate(Moment(move.before)) for c in entry) for move in _moves(draft, 0))
        > 0.5
        for draft in passed
    )
