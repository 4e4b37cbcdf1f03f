"""Finds the template that the demonstrations' goals share, and each goal's values."""

from dataclasses import dataclass
from itertools import combinations, groupby, pairwise

from wellworn.graph.model import Parameter, language, patterns, scenes, templates
from wellworn.graph.model.patterns import lowered_tokens
from wellworn.graph.model.plain import UniqueNames
from wellworn.graph.model.structure import ValueType
from wellworn.graph.tally import by_frequency, share
from wellworn.graph.traces import RunTrace, spelled
from wellworn.text.sets import jaccard, wordset

# More goals than this teach nothing more of the template.
MAX_GOALS = 40
# A goal with less in common with the others than this is worded another way, not another case.
SAME_WORDING = 0.5
# "red" is part of the name "red box" if this share of the runs that say "red" say all of it.
WHOLE_NAME = 0.4
MAX_EXAMPLES = 5
_PLACING = wordset("in near around at inside")


@dataclass(frozen=True, slots=True)
class GoalTemplate:
    text: str
    parameters: dict[str, Parameter]


def learn_goal(traces: list[RunTrace], taken: UniqueNames, *, names_vary: bool) -> GoalTemplate:
    """The goals' shared template and its parameters. Also gives each trace its values.

    With `names_vary`, the things in a goal that never changed are parameters too, with a default.
    """
    goals = by_frequency(trace.episode.goal for trace in traces)[:MAX_GOALS]
    base = _most_typical(goals)
    spans = _varying_spans(base, goals)
    defaults = not spans
    if defaults:
        spans = _acted_on(base, traces, names_vary)
    spans = _widened(base, _parted(base, spans, traces, not names_vary), traces)
    rows = [patterns.bind(_template(base, spans), trace.episode.goal) for trace in traces]
    columns = [tuple(row.get(f"_{n}") for row in rows) for n in range(len(spans))]
    names: dict[tuple[str | None, ...], str] = {}
    parameters = {}
    for span, column in zip(spans, columns, strict=True):
        if column not in names:
            kind = _type(column, traces)
            name = names[column] = taken.take(
                _argument(column[0], traces[0]) or _name(base, span, spans, column, kind)
            )
            examples = tuple(by_frequency(filter(None, column))[:MAX_EXAMPLES])
            default = examples[0] if defaults and examples else None
            parameters[name] = Parameter(type=kind, default=default, examples=examples)
            for trace, value in zip(traces, column, strict=True):
                if value is not None:
                    trace.values[name] = patterns.items(value) if kind == "list" else value
    _order_interchangeable(list(parameters), traces)
    return GoalTemplate(_template(base, spans, [names[c] for c in columns]), parameters)


Span = tuple[int, int]


def _most_typical(goals: list[str]) -> str:
    words = {goal: set(lowered_tokens(goal)) for goal in goals}
    return max(goals, key=lambda g: sum(jaccard(words[g], other) for other in words.values()))


def _mark_differences(own: list[str], other: list[str], varies: list[bool]) -> None:
    pairs = language.common_order(own, other)
    if len(pairs) < SAME_WORDING * min(len(own), len(other)) and own[:1] != other[:1]:
        return
    for (start, first), (end, last) in pairwise([(-1, -1), *pairs, (len(own), len(other))]):
        start += 1
        if start == end and language.content(" ".join(other[first + 1 : last])):
            start, end = _host(own, start, varies)
        varies[start:end] = [True] * (end - start)


def _varying_spans(base: str, goals: list[str]) -> list[Span]:
    own = lowered_tokens(base)
    varies = [False] * len(own)
    # Goals of the same length first: they show where the values are, for the others to lean on.
    for other in sorted(map(lowered_tokens, goals), key=lambda other: len(other) != len(own)):
        if max(len(own), len(other)) <= patterns.LONGEST_GOAL:
            _mark_differences(own, other, varies)
    for index, token in enumerate(own[1:-1], 1):
        if token in (",", "and"):
            # Between two values it is fixed; in a list of varying length it is part of the value.
            is_between = varies[index - 1] and varies[index + 1]
            is_counted = len({lowered_tokens(goal).count(token) for goal in goals}) == 1
            is_list = len({len(patterns.items(goal)) for goal in goals}) > 1
            varies[index] = (is_between and is_list) or (varies[index] and not is_counted)
    spans, start = [], 0
    for is_varying, run in groupby(varies):
        end = start + len(list(run))
        if is_varying and not _is_grammar(base, start, end):
            spans.append((start, end))
        start = end
    return spans


def _is_grammar(base: str, start: int, end: int) -> bool:
    """Whether only an article or a mark varies. A capital "A" inside a goal is a label."""
    found = [token[0] for token in patterns.tokens(base)[start:end]]
    return not language.content(" ".join(found)) and not (start and "A" in found)


def _host(own: list[str], gap: int, varies: list[bool]) -> Span:
    """The word beside a gap that extra words in another goal belong to."""
    beside = [index for index in (gap, gap - 1) if 0 <= index < len(own)]
    index = max(beside, key=lambda i: (varies[i], bool(language.content(own[i]))), default=0)
    return index, index + bool(own)


def _acted_on(base: str, traces: list[RunTrace], names_vary: bool) -> list[Span]:
    """The spans of the goal that are a tool's argument, or a thing that the commands name."""
    arguments = [spelled(value) for move in traces[0].moves for value in move.step.input.values()]
    things = [thing.name for thing in scenes.things(base) if names_vary]
    own = lowered_tokens(base)
    spans: list[Span] = []
    for phrase in sorted(filter(language.content, [*arguments, *things]), key=len, reverse=True):
        start = language.find_run(own, run := lowered_tokens(phrase))
        if start and all(_says(trace, phrase) for trace in traces):
            span = (start, start + len(run))
            spans += [span] if all(span[1] <= a or b <= span[0] for a, b in spans) else []
    return sorted(spans)


def _parted(base: str, spans: list[Span], traces: list[RunTrace], is_told: bool) -> list[Span]:
    """The spans, with "hot pan" split into two values if the actions say "pan" alone."""
    rows = [(t, patterns.bind(_template(base, spans), t.episode.goal)) for t in traces[:MAX_GOALS]]
    parted = []
    for index, (start, end) in enumerate(spans):
        values = [(trace, row.get(f"_{index}", "")) for trace, row in rows]
        is_two = end - start > 1 and all(
            len(patterns.items(value)) == 1
            and (
                _says_apart(trace, value)
                if is_told
                else not _names(trace, value) and _says(trace, value.partition(" ")[2])
            )
            for trace, value in values
        )
        parted += [(start, start + 1), (start + 1, end)] if is_two else [(start, end)]
    return parted


def _says_apart(trace: RunTrace, value: str) -> bool:
    """Whether a move has the value's first word, or its other words, without the whole."""
    lines = [move.line for move in trace.moves if not language.contains(move.line, value)]
    return any(language.contains(line, part) for line in lines for part in value.split(" ", 1))


def _says(trace: RunTrace, phrase: str) -> bool:
    return any(language.contains(move.line, phrase) for move in trace.moves)


def _template(base: str, spans: list[Span], names: list[str] | None = None) -> str:
    tokens, parts, done = patterns.tokens(base), [], 0
    for index, (start, end) in enumerate(spans):
        name = names[index] if names else f"_{index}"
        parts += [templates.literal(base[done : tokens[start].start()]), f"{{{name}}}"]
        done = tokens[end - 1].end()
    return "".join([*parts, templates.literal(base[done:])])


def _widened(base: str, spans: list[Span], traces: list[RunTrace]) -> list[Span]:
    """The spans, widened over unchanging words that belong to a value's name."""
    own, spans = lowered_tokens(base), list(spans)
    joined: set[tuple[str, bool]] = set()
    # Twice over, so that a value which no action uses is treated like its twin which one does.
    for index in [*reversed(range(len(spans)))] * 2:
        for is_left in (True, False):
            while (at := _free_neighbour(own, spans, index, is_left)) is not None:
                phrase = f"{own[at]} {{}}" if is_left else f"{{}} {own[at]}"
                if (own[at], is_left) not in joined and not _is_whole(
                    _template(base, spans), index, phrase, traces
                ):
                    break
                joined.add((own[at], is_left))
                spans[index] = (min(spans[index][0], at), max(spans[index][1], at + 1))
    return spans


def _free_neighbour(own: list[str], spans: list[Span], index: int, is_left: bool) -> int | None:
    at = spans[index][0] - 1 if is_left else spans[index][1]
    is_free = 0 < at < len(own) and not any(start <= at < end for start, end in spans)
    return at if is_free and language.content(own[at]) else None


def _is_whole(template: str, index: int, phrase: str, traces: list[RunTrace]) -> bool:
    values = (
        (t, patterns.bind(template, t.episode.goal).get(f"_{index}")) for t in traces[:MAX_GOALS]
    )
    uses = [(trace, value) for trace, value in values if value and _says(trace, value)]
    return share(_names(t, phrase.replace("{}", value)) for t, value in uses) >= WHOLE_NAME


def _names(trace: RunTrace, phrase: str) -> bool:
    """Whether a move says the phrase after its verb."""
    run = language.words(phrase)
    return any(language.find_run(language.words(m.line)[1:], run) is not None for m in trace.moves)


def _type(column: tuple[str | None, ...], traces: list[RunTrace]) -> ValueType:
    values = [(trace, value) for trace, value in zip(traces, column, strict=True) if value]
    is_sent_as_text = any(v in m.step.input.values() for t, v in values for m in t.moves)
    if values and not is_sent_as_text and all(language.number(v) is not None for _, v in values):
        return "number"
    lists = [(trace, value) for trace, value in values if len(patterns.items(value)) > 1]
    is_taken_apart = share(
        not _says(trace, value) and all(_says(trace, item) for item in patterns.items(value))
        for trace, value in lists
    )
    return "list" if is_taken_apart > 0.5 else "text"


def _argument(value: str | None, trace: RunTrace) -> str:
    """The name of the tool argument that the value fills, if any."""
    arguments = (pair for move in trace.moves for pair in move.step.input.items())
    return next(
        (name for name, own in arguments if spelled(own) == value and name.isidentifier()), ""
    )


def _name(
    base: str, span: Span, spans: list[Span], column: tuple[str | None, ...], kind: ValueType
) -> str:
    own, (start, end) = lowered_tokens(base), span
    values = [language.words(value) for value in column if value]
    shared = [word for word in own[start:end] if all(word in value for value in values)]
    before = [word for word in own[max(0, start - 2) : start] if word not in language.ARTICLES]
    words = shared if kind != "list" else []
    is_fixed = all(end != other for other, _ in spans)
    if not words and is_fixed and own[end : end + 1] and language.content(own[end]):
        words = [own[end]]
    if not words and before[-1:] and before[-1] in _PLACING:
        return "place"
    fallback = {"list": "items", "number": "amount"}.get(kind, "item")
    return "_".join(word for word in words[-2:] if word.isalpha()) or fallback


def _order_interchangeable(names: list[str], traces: list[RunTrace]) -> None:
    """Swaps two values that get the same treatment, so that they are in their order of use."""
    for first, second in combinations(names, 2):
        uses = [(_first_use(trace, first), _first_use(trace, second)) for trace in traces]
        if share(one and other and one[1] == other[1] for one, other in uses) < 0.8:
            continue
        for trace, (one, other) in zip(traces, uses, strict=True):
            if one and other and other[0] < one[0]:
                trace.values[first], trace.values[second] = (
                    trace.values[second],
                    trace.values[first],
                )


def _first_use(trace: RunTrace, name: str) -> tuple[int, list[str]] | None:
    """When a value is first used, and the rest of that move's words."""
    value = trace.values.get(name)
    run = language.words(value) if isinstance(value, str) else []
    for move in trace.moves if run else ():
        words = language.words(move.line)
        if (start := language.find_run(words, run)) is not None:
            return move.number, [*words[:start], "", *words[start + len(run) :]]
    return None
