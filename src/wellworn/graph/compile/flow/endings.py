"""Finds what ends a loop: the thing that is so in its last round, and in none before."""

from dataclasses import dataclass

from wellworn.graph.compile.alignment import Column
from wellworn.graph.compile.flow.separating import (
    Features,
    Sample,
    comparisons,
    phrases,
    thresholds,
)
from wellworn.graph.compile.knowledge import Knowledge
from wellworn.graph.model import Condition, language
from wellworn.graph.model.conditions import opposite
from wellworn.graph.tally import once_each, share
from wellworn.graph.traces import TraceMove

MAX_RUNS = 20
MAX_PHRASES = 60
# Of the runs, this share must stop just when the condition comes true. Others may give up first.
ON_TIME = 0.4
PHRASE_ON_TIME = 0.7
# Hardly any may go on after it has come true.
TOO_EARLY = 0.15
# People go on a little past a level that a reading shows, but not for most of their rounds.
OVERSHOOT = 0.5


@dataclass(frozen=True, slots=True)
class LoopEnd:
    condition: Condition
    needs_look: bool = False
    is_sure: bool = True
    """No run left the loop without it."""


def find_ending(body: list[Column], knowledge: Knowledge) -> LoopEnd | None:
    if level := _reading(body, knowledge):
        return LoopEnd(level)
    counts = [len(move.rounds) for move in body[0].members]
    if len(counts) > 2 and len(set(counts)) == 1:
        return None  # it was counted, not watched
    rounds = [round_ for move in body[-1].members for round_ in move.rounds]
    is_watched = share(_view(round_, body) for round_ in rounds) >= PHRASE_ON_TIME
    for needs_look in (False, True) if is_watched else (False,):
        runs = [_rounds(move, body, knowledge, needs_look) for move in body[0].members[:MAX_RUNS]]
        scores = {c: _score(c, runs) for c in _candidates(runs, body, knowledge)}
        best = max(scores, key=scores.__getitem__)
        if (on_time := scores[best][0]) >= ON_TIME:
            knowledge.pool.use(best)
            return LoopEnd(best, needs_look, is_sure=on_time == 1)
    return None


def _reading(body: list[Column], knowledge: Knowledge) -> Condition | None:
    earlier = [Sample(round_.after) for move in body[-1].members for round_ in move.rounds[:-1]]
    effects = (knowledge.sensors.effect(column.members, is_gradual=True) for column in body[::-1])
    return next((e for e in effects if e and share(map(e.evaluate, earlier)) <= OVERSHOOT), None)


def _view(move: TraceMove, body: list[Column]) -> str:
    """What a look showed at the end of this round's move."""
    return move.repeats[-1].view if move.repeats and len(body) > 1 else move.view


def _rounds(
    first: TraceMove, body: list[Column], knowledge: Knowledge, with_view: bool
) -> list[Sample]:
    moves = {column: column.moves[first.trace] for column in body if first.trace in column.moves}
    moments: list[Sample] = []
    for index in range(len(first.rounds)):
        now = {c: move.rounds[index] for c, move in moves.items() if index < len(move.rounds)}
        values = {**first.trace.values}
        for column, move in now.items():
            values.update({s.capture.name: s.value(move) for s in knowledge.pool.measures(column)})
        views = [_view(move, body) for move in now.values()]
        text = "\n".join([*(move.reply for move in now.values()), *(views if with_view else ())])
        changed = any(
            language.wording(move.reply) != language.wording(moves[c].reply)
            or move.key != moves[c].key
            for c, move in now.items()
        )
        moments.append(Sample(values, text.strip(), changed))
    return moments


def _candidates(
    runs: list[list[Sample]], body: list[Column], knowledge: Knowledge
) -> list[Condition]:
    """The conditions that might end the loop, the preferred ones first."""
    last = [run[-1] for run in runs]
    earlier = [run[-2] for run in runs if len(run) > 1]
    measures = [s.capture.name for column in body for s in knowledge.pool.measures(column)]
    found = list(comparisons(Features(list(knowledge.parameters), measures, [], []), last))
    for moments, is_positive in ((last, True), (earlier, False)):
        counts = once_each(
            [
                *phrases(m.observation, m, of_values=False),
                *phrases(m.observation, m, of_values=True),
            ]
            for m in moments
        )
        longest = sorted(
            counts, key=lambda phrase: (-counts[phrase], -len(language.content(phrase)))
        )
        others = earlier if is_positive else last
        telling = [
            p for p in longest if share(Condition(mentions=p).evaluate(m) for m in others) < 0.5
        ]
        mentions = [Condition(mentions=phrase) for phrase in telling[:MAX_PHRASES]]
        found += mentions if is_positive else map(opposite, mentions)
    return [*found, Condition(changed=True), *thresholds(last, earlier, measures)]


def _score(condition: Condition, runs: list[list[Sample]]) -> tuple[float, int]:
    """The share of the runs that stop just as the condition holds, and a tie-breaker."""
    firsts = [next((n for n, m in enumerate(run) if condition.evaluate(m)), None) for run in runs]
    early = [
        first is not None and first < len(run) - 1 for first, run in zip(firsts, runs, strict=True)
    ]
    on_time = [first == len(run) - 1 for first, run in zip(firsts, runs, strict=True)]
    repeated = [hit for hit, run in zip(on_time, runs, strict=True) if len(run) > 1]
    # Of all the phrases in a reply, some will fit a few runs by chance.
    is_luck = any(part.mentions for part in condition.walk()) and share(repeated) < PHRASE_ON_TIME
    if share(early) > TOO_EARLY or is_luck or not any(repeated):
        return 0.0, 0
    return share(repeated), -sum(early)
