"""Finds what failed and what was done about it: a retry, a recovery, or another strategy.

The further tries and the remedy are cut out of the trace and hung on the move that first failed,
so that what is left reads as a run in which all went well.
"""

from collections import Counter, defaultdict

from wellworn.learn.graph import english
from wellworn.learn.graph.traces import Move, Setback, Trace, predicate, verb_of
from wellworn.model.graph import language

# How far a remedy, and the moves that a retry does again, can reach.
LONGEST_REMEDY = 14
LONGEST_ATTEMPT = 8
# Two accounts of a step are of the same step if they share this much of the shorter one.
SAME_STEP = 0.6


def notice_trouble(traces: list[Trace]) -> None:
    """Marks the failures that a narrator reports in words: trouble seen, and a reaction to it."""
    for trace in traces:
        for index, move in enumerate(trace.moves):
            if move.step.ok is None and _reads_as_trouble(move):
                later = trace.moves[index + 1 : index + 1 + LONGEST_REMEDY]
                words = " ".join([move.step.note, *(f"{m.text} {m.step.note}" for m in later[:2])])
                reacts = (english.AGAIN | english.INSTEAD).intersection(language.words(words))
                is_redone = any(is_same_step(move, other) for other in later)
                is_waiting = later and later[0].key == move.key and move.changes()
                is_polled = verb_of(move) in english.WAITING or _is_gradual(move)
                move.failed = bool(reacts or is_redone) and not (is_waiting or is_polled)


def _reads_as_trouble(move: Move) -> bool:
    return not english.TROUBLE.isdisjoint(language.words(move.reply.replace("’", "'")))


def _is_gradual(move: Move) -> bool:
    """Whether the move is one of many rounds, with a reading that creeps."""
    has_numbers = any(isinstance(move.after[name], float) for name in move.changes())
    return has_numbers and sum(other.key == move.key for other in move.trace.moves) > 1


def _gist(move: Move) -> set[str]:
    words = [word for word in predicate(move.text) if word not in english.AGAIN]
    words = [word.removeprefix("re-") for word in words if word != "once" and word != "time"]
    if words and _is_check(move):
        words[0] = "check"
    return set(language.content(" ".join(words)))


def is_same_step(one: Move, other: Move) -> bool:
    """The same words; or, from a narrator, nearly the same: "heat the pin", "reheat the pin"."""
    if one.key == other.key or one.scene or other.scene or one.step.input:
        return one.key == other.key
    first, second = _gist(one), _gist(other)
    second = {word[2:] if word.startswith("re") and word[2:] in first else word for word in second}
    common = len(first & second)
    return common >= 2 and common >= SAME_STEP * min(len(first), len(second))


def _is_check(move: Move) -> bool:
    return verb_of(move) in english.CHECKING


def _is_same_trouble(one: Move, other: Move) -> bool:
    if one.scene:
        return one.key == other.key
    signs = [set(language.content(move.reply)) for move in (one, other)]
    return is_same_step(one, other) or (bool(signs[0]) and language.likeness(*signs) >= 0.3)


def cut_setbacks(traces: list[Trace]) -> None:
    followers: dict[str, Counter[str]] = defaultdict(Counter)
    for trace in traces:
        for index, move in enumerate(trace.moves):
            if not move.failed and not any(
                m.failed and m.key == move.key for m in trace.moves[:index]
            ):
                after = [other.key for other in trace.moves[index + 1 : index + 3]]
                followers[move.key].update(after or [""])
    for trace in traces:
        moves, index = trace.moves, 0
        while index < len(moves):
            if moves[index].failed:
                _cut(moves, index, followers[moves[index].key] if len(traces) > 1 else None)
            index += 1


def drop_slips(traces: list[Trace]) -> None:
    """Drops the commands that were refused, and that the run did without."""
    for trace in traces:
        trace.drop([m for m in trace.moves if m.failed and not m.setback], "it was refused")


def _cut(moves: list[Move], index: int, followers: Counter[str] | None) -> None:
    first = moves[index]
    failures, redone = [first], [first]
    between: list[Move] = []
    end = index + 1
    while (again := _next_try(moves, end, first)) is not None and moves[again].failed:
        twins = _twins(moves, index, moves[end:again])
        if len(twins) < (again - end) / 2 and not is_same_step(first, moves[again]):
            break  # another method, which failed in its turn
        between = between or [move for move in moves[end:again] if move not in twins]
        redone = max(redone, _from_earliest(moves, index, twins), key=len)
        for move in moves[end : again + 1]:
            if move not in between:
                twins.get(move, first).merged.append(move)
        failures.append(moves[again])
        end = again + 1
    stop = _rejoin(moves, end, first, followers)
    remedy, success = moves[end:stop], moves[stop - 1] if stop > end else None
    twins = _twins(moves, index, remedy[:-1])
    fresh = [move for move in remedy[:-1] if move not in twins]
    if success and is_same_step(first, success) and not _is_new_method(failures, fresh, twins):
        for move in [*twins, success]:
            twins.get(move, first).merged.append(move)
        redone = max(redone, _from_earliest(moves, index, twins), key=len)
        first.after = success.after
        remedy = list({move.key: move for move in [*between, *fresh]}.values())
        first.setback = Setback("recover" if remedy else "retry", failures, redone, remedy, success)
    elif remedy or (len(failures) > 1 and not first.scene):
        first.setback = Setback(
            "switch" if remedy else "retry", failures, redone, remedy, success, between
        )
    del moves[index + 1 : stop]


def _next_try(moves: list[Move], start: int, first: Move) -> int | None:
    for index in range(start, min(start + LONGEST_ATTEMPT + 2, len(moves))):
        move = moves[index]
        if move.failed and _is_same_trouble(first, move):
            return index
        if is_same_step(first, move) and (_is_check(move) or not _is_check(first)):
            return index
    return None


def _twins(moves: list[Move], index: int, again: list[Move]) -> dict[Move, Move]:
    """For each of the later moves that does again one before the failure, that earlier one."""
    earlier = moves[max(0, index - LONGEST_ATTEMPT) : index][::-1]
    twins = {}
    for move in again:
        alike = [other for other in earlier if is_same_step(other, move) and not other.setback]
        if alike:
            twins[move] = max(alike, key=lambda other: language.likeness(_gist(other), _gist(move)))
    return twins


def _from_earliest(moves: list[Move], index: int, twins: dict[Move, Move]) -> list[Move]:
    return moves[min((moves.index(twin) for twin in twins.values()), default=index) : index + 1]


def _rejoin(moves: list[Move], start: int, first: Move, followers: Counter[str] | None) -> int:
    """Where the run is back on the track that it would have followed without the failure."""
    window = range(start, min(start + LONGEST_REMEDY, len(moves)))
    if followers:
        usual = {key for key, count in followers.items() if count >= max(followers.values()) / 2}
        again = next((n for n in window if moves[n].key == first.key and not moves[n].failed), None)
        back = next((n for n in window if moves[n].key in usual), None)
        if again is not None and (back is None or again < back or not first.scene):
            return again + 1
        return back if back is not None else len(moves) if window.stop == len(moves) else start
    if followers is not None and first.scene:
        return start  # a command that never works is a slip, and what follows is no remedy
    scored = [(_relief(first, moves[n]), -n) for n in window if not moves[n].failed]
    relief, position = max(scored, default=(0, 0))
    if relief:
        return 1 - position
    return min(start + 1, len(moves)) if first.step.ok is False else start


def _relief(failure: Move, move: Move) -> int:
    """How surely a later move shows that the failure is overcome."""
    is_undone = any(
        name in move.changes() and move.after[name] != value
        for name, value in failure.step.state.items()
        if name in failure.changes() or len(failure.step.state) <= 2
    )
    subject = set(language.content(failure.reply)) - set(map(language.stem, english.TROUBLE))
    is_about_it = bool(subject.intersection(language.content(move.reply)))
    is_same = is_same_step(failure, move)
    is_alike = is_same and _is_check(move) == _is_check(failure)
    return (
        3 * (move.key == failure.key)
        + 2 * is_alike
        + 2 * is_undone
        + is_about_it * (1 + _is_check(move))
    )


def _is_new_method(failures: list[Move], fresh: list[Move], twins: dict[Move, Move]) -> bool:
    """Whether what came before the same check passed was another way of doing the work."""
    first = failures[0]
    said = " ".join([failures[-1].step.note, *(f"{m.text} {m.step.note}" for m in fresh[:2])])
    is_announced = not english.INSTEAD.isdisjoint(language.words(said))
    if len(failures) > 1 and len(fresh) > max(1, len(twins)):
        return _is_check(first) or is_announced or bool(first.reply and not first.scene)
    return _is_check(first) and len(fresh) > len(twins) and (is_announced or len(fresh) > 1)
