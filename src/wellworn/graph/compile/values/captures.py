"""Finds values that actions take from earlier observations: "The code is 4711", "type 4711"."""

import re
from collections import defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from wellworn.graph.model import Capture, language, patterns, scenes
from wellworn.graph.model.plain import UniqueNames
from wellworn.graph.tally import once_each, share
from wellworn.graph.traces import RunTrace, TraceMove, spelled, verb_of

MAX_TRACES = 20
MAX_PATTERNS = 40
LONGEST_TEXT = 4000
CONTEXT_WORDS = 3
# Nearly every value that a true pattern finds is then used.
USED = 0.8
COMMON = 0.6
# Short values, such as 1 or "ok", agree by chance.
SHORTEST_VALUE = 3


def heard(trace: RunTrace) -> Iterator[tuple[int, str, str]]:
    """Each observation of a run, with the number and the words of the step that brought it."""
    yield 0, "", trace.episode.start.observation[:LONGEST_TEXT]
    for number, step in enumerate(trace.episode.steps, 1):
        if step.observation:
            own = " ".join([step.action, *map(str, step.input.values())])
            yield number, own, step.observation[:LONGEST_TEXT]


def learn_captures(traces: list[RunTrace], names: UniqueNames, *, is_told: bool) -> list[Capture]:
    sample = traces[:MAX_TRACES]
    counts = once_each(_candidates(trace) for trace in sample)
    found: list[tuple[int, Capture, set[tuple[RunTrace, str]]]] = []
    for (pattern, many), count in counts.most_common(MAX_PATTERNS):
        capture = Capture(name="", patterns=(pattern,), many=many)
        if count >= max(2, len(sample) / 4) and (explained := _explained(capture, sample)):
            if is_told and many and not _are_treated_alike(explained):
                continue  # "formula F-2, base A" is two values, and no list
            # Of "bay C4" and "bay F2" the step should keep the "bay", in case the value is missed.
            ends = ({value.split()[at] for _, value in explained} for at in (0, -1))
            is_framed = is_told and any(len(words) == 1 for words in ends)
            size = sum(len(value) for _, value in explained)
            found.append((0 if is_framed else size, capture, explained))
    captures = [replace(keyed, name=names.take(keyed.name)) for keyed in keyed_captures(sample)]
    covered = {
        (trace, word)
        for capture in captures
        for trace in sample
        for _, items in _readings(capture, trace)
        for word in language.words(" ".join(items))
    }
    for _, capture, explained in sorted(found, key=lambda entry: -entry[0]):
        words = {(trace, word) for trace, value in explained for word in language.words(value)}
        if len(words - covered) > len(words) / 2:
            covered |= words
            name = names.take(name_for(capture.patterns[0], many=capture.many))
            is_number = all(language.number(value) is not None for _, value in explained)
            captures.append(replace(capture, name=name, number=is_number))
    return captures


def _are_treated_alike(items: set[tuple[RunTrace, str]]) -> bool:
    """Whether in each run one verb is used on all of its items."""
    verbs: dict[RunTrace, list[set[str]]] = defaultdict(list)
    for trace, item in items:
        verbs[trace].append({verb_of(m) for m in trace.moves if language.contains(m.line, item)})
    return all(set.intersection(*own) for own in verbs.values())


def name_for(pattern: str, *, many: bool = False) -> str:
    left, _, right = pattern.partition("{}")
    words = [w for w in [*language.words(left)[::-1], *language.words(right)] if w.isidentifier()]
    word = next((word for word in words if language.content(word)), "value")
    return f"{word}_items" if many else word


def _candidates(trace: RunTrace) -> list[tuple[str, bool]]:
    """The words around each phrase that an action repeats from an observation."""
    found: list[tuple[str, bool]] = []
    said = {word for value in trace.values.values() for word in language.words(str(value))}
    texts = [
        (number, text, set(language.words(text)).difference(language.words(own)))
        for number, own, text in heard(trace)
    ]
    for move in trace.moves:
        words = language.words(move.line)
        fresh = {word for word in words if language.content(word)} - said
        for number, text, told in texts:
            if number >= move.number or not fresh:
                break
            if news := fresh & told:
                found += _contexts(text, words, news)
        said.update(words[1:])
    return found


def _contexts(text: str, action: list[str], news: set[str]) -> Iterator[tuple[str, bool]]:
    for sentence in language.sentences(patterns.one_line_lists(text)):
        words = language.words(sentence)
        if news.isdisjoint(words):
            continue
        blocks = SequenceMatcher(None, words, action, autojunk=False).get_matching_blocks()
        # The words that begin a common phrase may be part of the frame: "take the {}".
        for first, end in ((n, a + size) for a, _, size in blocks for n in range(a, a + size)):
            for left in _leads(sentence, first) if words[first] in news else ():
                yield from ((f"{left} {{}}", many) for many in (False, True))
                for after in sorted({first + 1, end} - {len(words)}):
                    yield f"{left} {{}} {words[after]}", False


def _leads(sentence: str, index: int) -> list[str]:
    """The words that lead up to one, if they introduce it and do not just come before it."""
    located = language.located_words(sentence)
    before = sentence[: located[index].start()]
    if re.search(r",\s*(?:and\s+)?(?:an?|the|some)\s+$", before, re.IGNORECASE):
        return []  # the next member of a list
    listed = scenes.things(sentence)
    named = language.words(f"{before} {located[index][0]}")[-2:]
    if len(listed) > 2 and any(
        language.find_run(thing.words, named) is not None for thing in listed
    ):
        return []  # the middle of a name in a list
    # An article alone says too little: what introduces the value is then the clause before.
    *earlier, own = language.clauses(before) or [""]
    words = language.words(own if language.content(own) else " ".join([*earlier[-1:], own]))
    colon = ":" if before.rstrip(" '\"").endswith(":") else ""
    leads = (" ".join(words[-width:]) + colon for width in range(CONTEXT_WORDS, 0, -1))
    return [
        lead for lead in dict.fromkeys(leads) if language.content(lead) or len(lead.split()) > 2
    ]


def _explained(capture: Capture, traces: list[RunTrace]) -> set[tuple[RunTrace, str]]:
    """The values that the capture accounts for; none unless it is a reliable source."""
    uses = [use for trace in traces for use in _uses(capture, trace)]
    is_list = any(len(use.items) > 1 for use in uses)
    if share(use.is_used for use in uses) < USED or capture.many != is_list:
        return set()
    told: dict[RunTrace, list[str]] = defaultdict(list)
    for use in uses:
        told[use.trace] += use.items
    if len(told) < USED * len(traces) or len({*map(tuple, told.values())}) < 2:
        return set()
    # A word that every run uses sooner or later is used whether or not it was said.
    is_common = share(
        any(language.contains(move.line, use.items[0]) for move in other.moves)
        for use in uses[:MAX_TRACES]
        for other in traces
        if other is not use.trace
    )
    if is_common > COMMON and not capture.many and share(use.is_prompt for use in uses) < USED:
        return set()
    return {(use.trace, item) for use in uses if use.is_used for item in use.items}


class _ValueUse(NamedTuple):
    trace: RunTrace
    items: list[str]
    is_used: bool
    is_prompt: bool
    """The very next move uses it."""


def _uses(capture: Capture, trace: RunTrace) -> Iterator[_ValueUse]:
    """What became of each value that the capture would take in this run."""
    end = len(trace.episode.steps)
    for (number, items), (until, _) in pairwise([*_readings(capture, trace), (end, [])]):
        later = [move for move in trace.moves if number < move.number <= until]
        used = share(any(language.contains(move.line, item) for move in later) for item in items)
        is_prompt = bool(later and items) and language.contains(later[0].line, items[0])
        if number < end:
            yield _ValueUse(trace, items or [""], used > 0.5, is_prompt)


def _readings(capture: Capture, trace: RunTrace) -> list[tuple[int, list[str]]]:
    """The step number and items of each new value; no items if it is known or ambiguous."""
    found: list[tuple[int, list[str]]] = []
    stated = {str(value).lower() for value in trace.values.values()}
    for number, own, text in heard(trace):
        values = set(patterns.matches(capture.patterns[0], text.lower(), many=capture.many))
        if len(values) == 1:
            value = values.pop()
            items = patterns.items(value) if capture.many else [value]
            is_known = value in stated or all(language.contains(own, item) for item in items)
            if not (found and found[-1][1] == items):
                found.append((number, [] if is_known else items))
        elif values:
            found.append((number, []))
    return found


def values_before(
    move: TraceMove, captures: list[Capture], known: dict[str, object], since: int
) -> None:
    """Brings `known` up to date with the observations from step `since` up to the move."""
    episode = move.trace.episode
    for number in range(since, move.number):
        text = episode.steps[number - 1].observation if number else episode.start.observation
        for capture in captures:
            if (value := patterns.read(capture, text[:LONGEST_TEXT])) is not None:
                known[capture.name] = value


def keyed_captures(traces: list[RunTrace]) -> list[Capture]:
    """Captures of tool arguments that an earlier result gave under a key: `"order_id": "K-17"`.

    An id that comes back verbatim is no coincidence, so one demonstration is enough.
    """
    counts = once_each(map(_lookups, traces))
    return [capture for capture, count in counts.items() if count >= USED * len(traces)]


def _lookups(trace: RunTrace) -> Iterator[Capture]:
    for index, move in enumerate(trace.moves):
        for value in move.step.input.values():
            text = spelled(value)
            if len(text) < SHORTEST_VALUE or isinstance(value, bool):
                continue
            if language.contains(trace.episode.goal, text):
                continue
            for result in (earlier.reply[:LONGEST_TEXT] for earlier in trace.moves[:index][::-1]):
                if capture := _under_a_key(text, result, is_number=not isinstance(value, str)):
                    yield capture
                    break


def _under_a_key(value: str, result: str, *, is_number: bool) -> Capture | None:
    if value not in result:  # saves compiling a pattern for each pair of steps
        return None
    found = re.search(rf"""\b([^\W\d]\w*)["']?\s*:\s*["']?{re.escape(value)}(?!\w)""", result)
    if found is None:
        return None
    key = found[1].lower()
    capture = Capture(name=key, patterns=(f"{key}: {{}}",), number=is_number)
    return capture if patterns.read(capture, result) == value else None
