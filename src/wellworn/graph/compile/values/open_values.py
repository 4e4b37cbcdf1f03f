"""Finds the values that differ between the runs of a step, and that come from nowhere known.

Each becomes a parameter that the guide asks for, so that no run is given another's.
"""

import re
from difflib import SequenceMatcher

from wellworn.graph import english
from wellworn.graph.model import Parameter, language
from wellworn.graph.model.plain import UniqueNames
from wellworn.graph.tally import by_frequency, commonest
from wellworn.graph.traces import SEPARATOR, RunTrace, TraceMove

# If this share of the runs have one value, the others made a slip.
CONSTANT = 0.85
MAX_EXAMPLES = 5
_TOKEN = re.compile(rf"\{{+[\w.-]+\}}+|\w+(?:[-.,:/@+]\w+)*|{SEPARATOR}|\S")

Span = tuple[int, int]


class OpenValues:
    def __init__(self, names: UniqueNames) -> None:
        self._names = names
        self._values: dict[str, dict[RunTrace, str]] = {}
        self.parameters: dict[str, Parameter] = {}

    def opened(self, example: TraceMove, moves: list[TraceMove]) -> str:
        """The example's template, with a name for each value that the other moves differ in."""
        text, found = example.template, dict[Span, dict[RunTrace, str]]()
        for move in moves:
            for span, value in _differences(example, move):
                found.setdefault(span, {})[move.trace] = value
        found = _varying_words(example, moves) | found
        for name, values in self._values.items():
            # A step that one run took alone may repeat a value that is known to vary.
            for token in _TOKEN.finditer(text) if len(moves) == 1 else ():
                if token[0] == values.get(example.trace):
                    found[token.span()] = self._values[name]
        done = len(text)
        for (start, end), others in sorted(found.items(), reverse=True):
            values = {move.trace: text[start:end] for move in moves} | others
            if end <= done and commonest(values.values())[1] < CONSTANT:
                name = self._name(values, example, start, end)
                text, done = f"{text[:start]}{{{name}}}{text[end:]}", start
        return text

    def of(self, trace: RunTrace) -> list[str]:
        return [values[trace] for values in self._values.values() if trace in values]

    def _name(self, values: dict[RunTrace, str], example: TraceMove, start: int, end: int) -> str:
        for name, known in self._values.items():
            if len(values) > 1 and values.items() <= known.items():
                return name
        is_number = all(language.number(value) is not None for value in values.values())
        name = self._names.take(_label(example, start, end, is_number=is_number))
        examples = tuple(by_frequency(values.values())[:MAX_EXAMPLES])
        self._values[name] = values
        self.parameters[name] = Parameter(type="number" if is_number else "text", examples=examples)
        return name


def _replacements(example: TraceMove, move: TraceMove) -> list[tuple[Span, str]]:
    """Where the move has other words than the example, behind their first; and those words."""
    ours, theirs = (list(_TOKEN.finditer(each.template)) for each in (example, move))
    words = [[token[0].lower() for token in tokens] for tokens in (ours, theirs)]
    matcher = SequenceMatcher(None, words[0], words[1], autojunk=False)
    return [
        (
            (ours[a].start(), ours[b - 1].end()),
            move.template[theirs[c].start() : theirs[d - 1].end()],
        )
        for kind, a, b, c, d in matcher.get_opcodes()
        if kind == "replace" and a > 0
        if not any(token[0].startswith(("{", SEPARATOR)) for token in (*ours[a:b], *theirs[c:d]))
    ]


def _varying_words(example: TraceMove, moves: list[TraceMove]) -> dict[Span, dict[RunTrace, str]]:
    """Plain words that are values: where runs are worded alike, yet each has its own word here."""
    text, found = example.template, dict[Span, dict[RunTrace, str]]()
    is_retold = any(move.trace.leads for move in moves)
    for move in moves:
        for (start, end), value in _replacements(example, move):
            is_short = all(0 < len(language.content(own)) <= 2 for own in (value, text[start:end]))
            is_alike = not is_retold or move.template == text[:start] + value + text[end:]
            if is_short and is_alike and len(language.words(text[:start] + text[end:])) > 1:
                found.setdefault((start, end), {})[move.trace] = value
    # Two narrators who differ in a word have most likely chosen synonyms.
    others = 2 if is_retold else min(len(moves) - 1, 2)
    return {span: own for span, own in found.items() if len({*own.values()}) >= others}


def _differences(example: TraceMove, move: TraceMove) -> list[tuple[Span, str]]:
    """Where the example has one name, number or argument, and the move another."""
    found = [
        ((start, end), value)
        for (start, end), value in _replacements(example, move)
        if example.step.input or (_is_name(example.template[start:end]) and _is_name(value))
    ]
    # A number varies even where the words around it do.
    ours, theirs = (list(_TOKEN.finditer(each.template)) for each in (example, move))
    words = [{token[0].lower() for token in tokens} for tokens in (ours, theirs)]
    numbers = [
        [token for token in tokens if _has_digit(token[0]) and token[0].lower() not in others]
        for tokens, others in ((ours, words[1]), (theirs, words[0]))
    ]
    return found + [
        (own.span(), other[0])
        for own, other in zip(*numbers, strict=False)
        if not any(start <= own.start() < end for (start, end), _ in found)
    ]


def _has_digit(token: str) -> bool:
    return not token.startswith("{") and any(letter.isdigit() for letter in token)


def _is_name(text: str) -> bool:
    """Whether it is a proper name, an address or a number in words."""
    return all(
        (word[0].isupper() and word != "I") or "@" in word or "/" in word or word in english.NUMBERS
        for word in _TOKEN.findall(text)
        if word not in language.FUNCTION_WORDS
    ) and bool(language.content(text) or text.isupper())


def _label(example: TraceMove, start: int, end: int, *, is_number: bool) -> str:
    """A name for the value: its argument's, its option's, or a word beside it."""
    before, after = example.template[:start], example.template[end:]
    if before.endswith(SEPARATOR) and after[:1] in ("", SEPARATOR):
        key = list(example.step.input)[before.count(SEPARATOR) - 1]
        return key if key.isidentifier() else "value"
    left, right = (
        [
            w
            for w in re.findall(r"[^\W\d_][^\W_]+", re.sub(r"\{.*?\}", "", side.lower()))
            if language.content(w)
        ]
        for side in (before.rpartition(SEPARATOR)[2], after)
    )
    if example.step.input:
        option = re.search(r"--(?:\w+-)*([^\W\d]{3,})[= ]$", before)
        return option[1] if option else "value"
    following = [word for word in right[:1] if is_number or after.lower().lstrip().startswith(word)]
    preceding = left[1:][-1:]
    return [*(following + preceding if is_number else preceding + following), "value"][0]
