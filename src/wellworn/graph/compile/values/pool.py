"""The values that a condition could read from a step's reply. Only those in use are captured."""

from dataclasses import dataclass

from wellworn.graph.compile.alignment import Column
from wellworn.graph.compile.values.captures import name_for
from wellworn.graph.model import Capture, Condition, language, patterns
from wellworn.graph.model.plain import UniqueNames
from wellworn.graph.tally import once_each
from wellworn.graph.traces import TraceMove

MAX_MOVES = 30
MAX_MEASURES = 3


@dataclass(frozen=True, slots=True)
class CaptureSource:
    column: Column
    capture: Capture
    is_view: bool = False
    """It is read from a look that follows the step."""

    def value(self, move: TraceMove) -> object:
        return patterns.read(self.capture, move.view if self.is_view else move.reply)


class CapturePool:
    def __init__(self, names: UniqueNames) -> None:
        self._names = names
        self._measures: dict[Column, list[CaptureSource]] = {}
        self._replies: dict[Column, list[CaptureSource]] = {}
        self._used: set[str] = set()

    def measures(self, column: Column) -> list[CaptureSource]:
        """The numbers that the step reports, and that differ between runs."""
        if column not in self._measures:
            moves = [move.last for move in column.members[:MAX_MOVES]]
            counts = once_each(map(_number_patterns, moves))
            self._measures[column] = [
                CaptureSource(
                    column,
                    Capture(
                        name=self._names.take(name_for(pattern)), patterns=(pattern,), number=True
                    ),
                )
                for pattern, count in counts.most_common(MAX_MEASURES)
                if count >= 0.7 * len(moves) and _varies(pattern, column)
            ]
        return self._measures[column]

    def replies(self, column: Column) -> list[CaptureSource]:
        if column not in self._replies:
            verb = name_for(" ".join(language.words(column.first.key)[:1]) + " {}")
            self._replies[column] = [
                CaptureSource(column, Capture(name=self._names.take(f"after_{verb}")), is_view)
                for is_view in (False, True)
                if any(move.last.view if is_view else move.last.reply for move in column.members)
            ]
        return self._replies[column]

    def use(self, condition: Condition) -> None:
        self._used.update(condition.names())

    def used(self, column: Column, *, is_view: bool) -> tuple[Capture, ...]:
        sources = [*self._measures.get(column, ()), *self._replies.get(column, ())]
        return tuple(
            s.capture for s in sources if s.is_view == is_view and s.capture.name in self._used
        )


def _number_patterns(move: TraceMove) -> list[str]:
    found = []
    for sentence in language.sentences(move.reply[:1000]):
        located = language.located_words(sentence)
        words = [word[0].lower() for word in located]
        for index, word in enumerate(words):
            if language.number(word) is not None and word not in language.words(move.line):
                ends_clause = sentence[located[index].end() :].startswith((",", ";", ")"))
                unit = [] if ends_clause else words[index + 1 : index + 2]
                found.append(" ".join([*words[max(0, index - 2) : index], "{}", *unit]))
    return found


def _varies(pattern: str, column: Column) -> bool:
    replies = (round_.reply for move in column.members[:MAX_MOVES] for round_ in move.rounds)
    values = {language.number(v) for reply in replies for v in patterns.matches(pattern, reply)[:1]}
    return len(values - {None}) > 1
