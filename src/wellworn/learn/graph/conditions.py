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
    for draft in (draft for draft in drafts if draft.is_main and draft.actions):
        entry: list[Condition] = []
        needs = []
        for condition, source in reversed(achieved.values()):
            if len(entry) < MOST_CONDITIONS and _holds(condition, source, draft, at_end=False):
                entry.append(condition)
                if condition.check in (e.check for e in draft.effects) or not _holds(
                    condition, source, draft, at_end=True
                ):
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


def _holds(condition: Condition, source: Draft, draft: Draft, *, at_end: bool) -> bool:
    """Whether it is true at the state's start, or end, in the runs that did its source first."""
    done = source.actions[0][1].moves
    moves = [
        m for m in _moves(draft, -at_end) if m.trace in done and done[m.trace].number < m.number
    ]
    moments = (Moment(move.last.after if at_end else move.before) for move in moves)
    return share(map(condition.evaluate, moments)) >= STILL_TRUE


def _held_earlier(entry: list[Condition], passed: list[Draft]) -> bool:
    return any(
        share(all(c.evaluate(Moment(move.before)) for c in entry) for move in _moves(draft, 0))
        > 0.5
        for draft in passed
    )
