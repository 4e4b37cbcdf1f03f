"""Finds what was done about a failure: a retry, a recovery, or another strategy.

The further tries and the remedy are cut out of the trace and hung on the move that first failed,
so that what is left reads as a run in which all went well.
"""

from collections import Counter
from functools import cache
from itertools import takewhile

from wellworn.graph import english
from wellworn.graph.tally import FEW_TRACES, USUAL, once_each
from wellworn.graph.traces import RunTrace, Setback, TraceMove, verb_of

# How many moves before the one that failed a retry can do again.
LONGEST_ATTEMPT = 8
MAX_TRACES = 100
# How far after a failure the run can be back on its track.
REACH = 16


def cut_setbacks(traces: list[RunTrace], *, are_commands: bool) -> None:
    cutter = _SetbackCutter(traces, are_commands)
    for trace in traces:
        cutter.cut_all(trace.moves)
        if are_commands:
            trace.drop([m for m in trace.moves if m.failed and not m.setback], "it was refused")
        for move in trace.moves:
            # A step that was only said to fail, with nothing done about it, is still the way.
            if move.failed and move.step.ok is None and not move.setback:
                move.failed, move.reply = False, ""


class _SetbackCutter:
    def __init__(self, traces: list[RunTrace], are_commands: bool) -> None:
        self._runs = [list(trace.moves) for trace in traces[:MAX_TRACES]]
        self._are_commands = are_commands
        self._is_told = len(traces) <= FEW_TRACES and not are_commands
        self._track = cache(self._find_track)

    def cut_all(self, moves: list[TraceMove]) -> None:
        index = 0
        while index < len(moves):
            if moves[index].failed:
                self._cut(moves, index)
            index += 1

    def _cut(self, moves: list[TraceMove], index: int) -> None:
        first = moves[index]
        setback = Setback("retry", [first], [first])
        end = self._take_failed_tries(moves, index, setback)
        stop, setback.success = self._rejoin(moves, end, setback)
        rest = moves[end:stop]
        twins = self._twins(moves, index, [move for move in rest if move is not setback.success])
        fresh = [move for move in rest if move not in twins and move is not setback.success]
        success = setback.success
        is_retry = success and success.key == first.key and success is rest[-1]
        if success and is_retry and not self._is_new_method(setback, fresh, twins):
            self._fold(moves, index, {**twins, success: first}, setback)
            first.after = success.after
            known = {move.key for move in setback.recovery}
            setback.recovery += [move for move in fresh if move.key not in known]
            setback.kind = "recover" if setback.recovery else "retry"
        elif rest:
            self.cut_all(rest)
            setback.kind, setback.alternative = "switch", rest
        if stop > end or (end > index + 1 and not self._are_commands):
            first.setback = setback
        first.trace.remedies.update(moves[index + 1 : stop])
        del moves[index + 1 : stop]

    def _take_failed_tries(self, moves: list[TraceMove], index: int, setback: Setback) -> int:
        """Gathers the further tries that failed too, and returns where they end."""
        first, end = moves[index], index + 1
        while (again := self._next_try(moves, end, first)) is not None:
            twins = self._twins(moves, index, moves[end:again])
            between = [move for move in moves[end:again] if move not in twins]
            setback.recovery = setback.recovery or between
            setback.failures.append(moves[again])
            self._fold(moves, index, {**twins, moves[again]: first}, setback)
            end = again + 1
        return end

    def _fold(
        self,
        moves: list[TraceMove],
        index: int,
        twins: dict[TraceMove, TraceMove],
        setback: Setback,
    ) -> None:
        """Counts the moves of a further try as those of the first."""
        for move, twin in twins.items():
            twin.merged.append(move)
        earliest = min(moves.index(twin) for twin in twins.values())
        setback.redone = max(setback.redone, moves[earliest : index + 1], key=len)

    def _next_try(self, moves: list[TraceMove], start: int, first: TraceMove) -> int | None:
        """Where the step fails again, unless it works first."""
        for index, move in enumerate(moves[start : start + LONGEST_ATTEMPT + 2], start):
            if move.key == first.key:
                return index if move.failed else None
        return None

    def _twins(
        self, moves: list[TraceMove], index: int, again: list[TraceMove]
    ) -> dict[TraceMove, TraceMove]:
        """Maps each later move that redoes one from before the failure to that earlier move."""
        earlier = moves[max(0, index - LONGEST_ATTEMPT) : index][::-1]
        if not self._are_commands:
            # Going back redoes all that lies between, so the run must have redone all of it.
            pairs = zip(again[::-1], earlier, strict=False)
            return dict(takewhile(lambda pair: _is_twin(*pair), pairs))
        found = ((m, next((o for o in earlier if _is_twin(m, o)), None)) for m in again)
        return {move: twin for move, twin in found if twin}

    def _find_track(self, key: str) -> set[str]:
        """The keys of the moves that show a run to be past this step, from runs where it worked."""
        runs = [run for run in self._runs if any(move.key == key for move in run)]
        runs = [run for run in runs if not any(move.failed and move.key == key for move in run)]
        if not self._are_commands:
            counts = once_each([move.key for move in run] for run in runs)
            return {other for other, count in counts.items() if count >= USUAL * len(runs)}
        # Commands recur all through a task, so only those that come next will do.
        following: Counter[str] = Counter()
        for run in runs:
            for index in (n for n, move in enumerate(run) if move.key == key):
                following.update([move.key for move in run[index + 1 : index + 3]] or [""])
        return {other for other, count in following.items() if count >= max(following.values()) / 2}

    def _rejoin(
        self, moves: list[TraceMove], start: int, setback: Setback
    ) -> tuple[int, TraceMove | None]:
        """Where the run is back on its track, and the move that showed the trouble to be over."""
        first = setback.failures[0]
        window = list(enumerate(moves[start : start + REACH], start))
        track = self._track(first.key)
        ahead = track if self._are_commands else track - {move.key for move in moves[:start]}
        told = list(
            takewhile(
                lambda m: m.is_remedy and (_is_retry(m, first) or m.key not in ahead), moves[start:]
            )
        )
        retry = next((m for _, m in window if _is_retry(m, first) and not m.failed), None)
        if told and (retry is None or retry in told):
            return start + len(told), retry or told[-1]
        if self._are_commands and not track and len(self._runs) > 1:
            return start, None  # a command that never works is a slip, and what follows no remedy
        for index, move in window:
            if (move.key == first.key or _is_retry(move, first)) and not move.failed:
                return index + 1, move
            if move.key in ahead:
                return index, moves[index - 1] if index > start else None
        is_at_end = bool(track and window) and window[-1][1] is moves[-1]
        return (len(moves), moves[-1]) if is_at_end else (start, None)

    def _is_new_method(
        self, setback: Setback, fresh: list[TraceMove], twins: dict[TraceMove, TraceMove]
    ) -> bool:
        """Whether what came before the same step worked was another way of doing the work."""
        is_check = verb_of(setback.failures[0]) in english.CHECKING
        if len(setback.failures) > 1 and len(fresh) > max(not self._is_told, len(twins)):
            return is_check or self._is_told
        return self._are_commands and is_check and len(fresh) > max(len(twins), 1)


def _is_twin(move: TraceMove, earlier: TraceMove) -> bool:
    return move.key == earlier.key and not earlier.setback


def _is_retry(move: TraceMove, first: TraceMove) -> bool:
    return bool(move.name) and move.name == first.name
