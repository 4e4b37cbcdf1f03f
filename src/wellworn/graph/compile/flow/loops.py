"""Folds repetition: a move done again and again, a round of moves, and a pass over a list."""

from wellworn.graph.compile.values.abstraction import item_name
from wellworn.graph.model import language
from wellworn.graph.traces import Move

LONGEST_ROUND = 12


def is_repeat(one: Move, other: Move) -> bool:
    """The same step on the same things. What is being worked on may change its name meanwhile."""
    is_alike = one.key == other.key or one.template == other.template
    if not (is_alike or (one.scene and one.known and _unqualified(one) == _unqualified(other))):
        return False
    return [slot.thing.name for slot in one.slots] == [slot.thing.name for slot in other.slots]


def _unqualified(move: Move) -> list[str]:
    """The move's words without the one that qualifies its last value: "warm {dough}"."""
    words = move.key.split()
    at = max((n for n, word in enumerate(words) if word.startswith("{")), default=0)
    is_qualified = at > 1 and words[at - 1] not in language.FUNCTION_WORDS
    return words[: at - is_qualified] + words[at:]


def fold(moves: list[Move], lists: list[str]) -> list[Move]:
    for name in lists:
        moves = _fold_items(moves, name)
    return _fold_rounds(_fold_repeats(moves))


def _fold_repeats(moves: list[Move]) -> list[Move]:
    kept: list[Move] = []
    for move in moves:
        if kept and is_repeat(kept[-1], move) and not (move.setback or kept[-1].setback):
            kept[-1].repeats.append(move)
        else:
            kept.append(move)
    return kept


def _fold_rounds(moves: list[Move]) -> list[Move]:
    kept: list[Move] = []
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


def _longest_loop(moves: list[Move], start: int) -> tuple[int, int]:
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


def _continues(moves: list[Move], start: int, size: int, index: int) -> bool:
    move, first, last = moves[index], moves[start + (index - start) % size], moves[index - size]
    return not (move.setback or first.setback) and (is_repeat(first, move) or is_repeat(last, move))


def _fold_items(moves: list[Move], of: str) -> list[Move]:
    """Keeps the first time that a move is done to an item of the list, for all of them."""
    item = item_name(of)
    kept: list[Move] = []
    firsts: dict[str, Move] = {}
    passes = 0
    echoed: Move | None = None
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
