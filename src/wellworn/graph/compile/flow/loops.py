"""Folds repeated moves, rounds of moves and passes over a list; drops the steps that interrupt."""

from collections import defaultdict

from wellworn.graph.compile.values.abstraction import item_name
from wellworn.graph.model import language
from wellworn.graph.tally import FEW_TRACES, USUAL, commonest, once_each, share
from wellworn.graph.traces import RunTrace, TraceMove

LONGEST_ROUND = 12
MAJORITY = 0.8
# A step comes at random if no neighbour goes with it this often, and runs take it this many times.
SCATTERED, RECURRING = 0.3, 1.2


def is_repeat(one: TraceMove, other: TraceMove) -> bool:
    """Whether two moves are one step on the same things, even if a thing's name has changed."""
    is_alike = one.key == other.key or one.template == other.template
    if not (is_alike or (one.scene and one.known and _unqualified(one) == _unqualified(other))):
        return False
    return [slot.thing.name for slot in one.slots] == [slot.thing.name for slot in other.slots]


def _unqualified(move: TraceMove) -> list[str]:
    """The move's words without the one that qualifies its last value: "warm {dough}"."""
    words = move.key.split()
    at = max((n for n, word in enumerate(words) if word.startswith("{")), default=0)
    is_qualified = at > 1 and words[at - 1] not in language.FUNCTION_WORDS
    return words[: at - is_qualified] + words[at:]


def fold(moves: list[TraceMove], lists: list[str]) -> list[TraceMove]:
    for name in lists:
        moves = _fold_items(moves, name)
    return _fold_rounds(_fold_repeats(moves))


def _fold_repeats(moves: list[TraceMove]) -> list[TraceMove]:
    kept: list[TraceMove] = []
    for move in moves:
        if kept and is_repeat(kept[-1], move) and not (move.setback or kept[-1].setback):
            kept[-1].repeats.append(move)
        else:
            kept.append(move)
    return kept


def _fold_rounds(moves: list[TraceMove]) -> list[TraceMove]:
    kept: list[TraceMove] = []
    start = 0
    while start < len(moves):
        size, end = _longest_loop(moves, start)
        body = moves[start : start + size]
        for index in range(start + size, end):
            body[(index - start) % size].laps.append(moves[index])
        if end > start + size:
            for move in body:
                move.loop = body
        kept += body
        start = end
    return kept


def _longest_loop(moves: list[TraceMove], start: int) -> tuple[int, int]:
    """The length of the round that begins here, and where its repetitions end."""
    best = (1, start + 1)
    for size in range(2, LONGEST_ROUND + 1):
        end = start + size
        while end < len(moves) and _continues(moves, start, size, end):
            end += 1
        # A run may stop in the middle of a round; otherwise only whole rounds count.
        whole = end if end == len(moves) else end - (end - start) % size
        if end >= start + 2 * size and whole > best[1] + size - 1:
            best = (size, whole)
    return best


def _continues(moves: list[TraceMove], start: int, size: int, index: int) -> bool:
    move, first, last = moves[index], moves[start + (index - start) % size], moves[index - size]
    return not (move.setback or first.setback) and (is_repeat(first, move) or is_repeat(last, move))


def _fold_items(moves: list[TraceMove], of: str) -> list[TraceMove]:
    """The moves, with those for later items of the list merged into those for the first."""
    item = item_name(of)
    kept: list[TraceMove] = []
    firsts: dict[str, TraceMove] = {}
    passes = 0
    echoed: TraceMove | None = None
    for move in moves:
        first = firsts.get(move.key) if item in move.known else None
        follower = kept[kept.index(echoed) + 1 :][:1] if echoed else []
        if first is None and follower and follower[0].key == move.key:
            first = follower[0]
            first.each = echoed.each if echoed else None
        if first is not None:
            first.merged.append(move)
        else:
            if item in move.known:
                passes += any(
                    other.merged for other in firsts.values() if other.each == (of, passes)
                )
                move.each, firsts[move.key] = (of, passes), move
            kept.append(move)
        echoed = first
    return kept


def drop_interruptions(traces: list[RunTrace]) -> None:
    places: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for trace in traces:
        keys = ["", *(move.key for move in trace.moves), ""]
        for before, key, after in zip(keys, keys[1:], keys[2:], strict=False):
            places[key].append((before, after))
    support = once_each([move.key for move in trace.moves] for trace in traces)

    def is_stray(key: str) -> bool:
        around = [(before, after) for before, after in places[key] if key not in (before, after)]
        if not around or support[key] >= MAJORITY * len(traces):
            return False
        interrupts = share(before == after for before, after in around)
        fixity = max(commonest(side)[1] for side in zip(*around, strict=True))
        if support[key] < USUAL * len(traces):
            return interrupts > 0 or fixity <= 0.7
        # Work that may be done at any time is still done once.
        times = sum(before != key for before, _ in places[key])
        is_random = fixity < SCATTERED and times >= RECURRING * support[key]
        return is_random or (interrupts >= 0.3 and len({before for before, _ in around}) > 2)

    strays = {key for key in places if is_stray(key)} if len(traces) > FEW_TRACES else set()
    for trace in traces:
        moves = [
            move
            for move in trace.moves
            if move.key in strays and not (move.setback or trace.leads or move.fills_gap)
        ]
        trace.drop(moves, "it has no place of its own among the demonstrations")
