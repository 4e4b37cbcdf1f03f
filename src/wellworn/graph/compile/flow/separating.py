"""Finds the condition that sets some moments apart from others: a branch, or the end of a loop."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any

from wellworn.graph.model import Condition, language, templates
from wellworn.graph.model.conditions import all_of, any_of, opposite
from wellworn.graph.tally import once_each

MAX_MOMENTS = 60
LONGEST_TEXT = 3000
LONGEST_PHRASE = 4


@dataclass(slots=True)
class Sample:
    """A point in a demonstration, as a condition sees it."""

    values: dict[str, Any] = field(default_factory=dict)
    observation: str = ""
    changed: bool = False
    failed: bool = False
    elapsed: float | None = None

    def value(self, name: str) -> Any:
        return self.values.get(name)

    def held_for(self, condition: Condition) -> float:
        return math.inf

    def seen(self, description: str) -> None:
        return None


@dataclass(frozen=True, slots=True)
class Split:
    condition: Condition
    chance: float
    """How likely so good a fit would be by luck, among all the conditions of its kind."""


@dataclass(frozen=True, slots=True)
class Features:
    """The names of the values that a condition may use."""

    parameters: list[str]
    measures: list[str]
    readings: list[str]
    replies: list[str]


def separate(yes: list[Sample], no: list[Sample], clues: Features) -> Split | None:
    """The likeliest condition that is true at the first moments and false at the others."""
    yes, no = yes[:MAX_MOMENTS], no[:MAX_MOMENTS]
    # Each kind of condition, and how much more doubt a fit of that kind deserves.
    families: list[tuple[float, Iterator[Condition]]] = [
        (1, comparisons(clues, yes + no)),
        (0.5, _equalities(yes, no, clues.parameters + clues.readings)),
        (2, _flipped(clues, yes + no)),
        (15, thresholds(yes, no, clues.measures + clues.readings + clues.parameters)),
        *((3, _mentions(yes, no, name, of_values=True)) for name in clues.replies),
        *((6, _mentions(yes, no, name, of_values=False)) for name in clues.replies),
    ]
    findings = [f for doubt, family in families if (f := _best(list(family), yes, no, doubt))]
    return min(findings, key=lambda finding: finding.chance, default=None)


def _best(
    family: list[Condition], yes: list[Sample], no: list[Sample], doubt: float
) -> Split | None:
    labels = [True] * len(yes) + [False] * len(no)
    outcomes: dict[tuple[bool | None, ...], Condition] = {}
    for condition in family:
        outcomes.setdefault(tuple(condition.evaluate(moment) for moment in yes + no), condition)
    errors = {
        condition: sum(truth is not label for truth, label in zip(truths, labels, strict=True))
        for truths, condition in outcomes.items()
        if True in truths and False in truths
    }
    if not errors:
        return None
    best = min(errors, key=errors.__getitem__)
    if errors[best] > min(len(labels) // 8, (min(len(yes), len(no)) - 1) // 2):
        return None
    luck = math.comb(len(labels), errors[best]) / math.comb(len(labels), len(yes))
    return Split(best, doubt * len(errors) * luck)


def _numeric(names: list[str], moments: list[Sample]) -> list[str]:
    return [n for n in names if all(language.number(m.value(n)) is not None for m in moments)]


def _pairs(clues: Features, moments: list[Sample]) -> list[tuple[str, str]]:
    observed = _numeric(clues.measures + clues.readings, moments)
    stated = _numeric(clues.parameters, moments)
    measures = [name for name in observed if name in clues.measures]
    return [*((one, other) for one in observed for other in stated), *combinations(measures, 2)]


def comparisons(clues: Features, moments: list[Sample]) -> Iterator[Condition]:
    for one, other in _pairs(clues, moments):
        yield Condition(check=one, above=f"{{{other}}}")
        yield Condition(check=one, below=f"{{{other}}}")
        yield Condition(check=one, at_least=f"{{{other}}}")
        yield Condition(check=one, at_most=f"{{{other}}}")


def _flipped(clues: Features, moments: list[Sample]) -> Iterator[Condition]:
    """Comparisons whose sense a word of the goal turns round, such as "most" or "least"."""
    for name in clues.parameters:
        senses = list(
            dict.fromkeys(
                moment.value(name) for moment in moments if isinstance(moment.value(name), str)
            )
        )
        for one, other in _pairs(clues, moments) if len(senses) == 2 else ():
            above = Condition(check=one, above=f"{{{other}}}")
            below = Condition(check=one, at_most=f"{{{other}}}")
            for first, second in (senses, senses[::-1]):
                ways = [
                    all_of([Condition(check=name, equals=templates.literal(word)), relation])
                    for word, relation in ((first, above), (second, below))
                ]
                yield from filter(None, [any_of(filter(None, ways))])


def _equalities(yes: list[Sample], no: list[Sample], names: list[str]) -> Iterator[Condition]:
    for name in names:
        values = [moment.value(name) for moment in yes + no]
        counts = once_each([value] for value in values if isinstance(value, str | bool))
        for value, count in counts.items():
            if count > 1:
                equal = Condition(
                    check=name, equals=templates.literal(value) if isinstance(value, str) else value
                )
                yield from (equal, opposite(equal))
        words = once_each(language.words(value) for value in values if isinstance(value, str))
        for word in (word for word, count in words.items() if 1 < count < len(values)):
            within = Condition(mentions=word, within=name)
            yield from (within, opposite(within))


def thresholds(yes: list[Sample], no: list[Sample], names: list[str]) -> Iterator[Condition]:
    for name in _numeric(names, yes + no) if yes and no else ():
        ours, theirs = ([language.number(m.value(name)) or 0 for m in side] for side in (yes, no))
        if min(ours) > max(theirs):
            yield Condition(check=name, above=_between(max(theirs), min(ours)))
        else:
            yield Condition(check=name, below=_between(max(ours), min(theirs)))


def _between(low: float, high: float) -> float:
    """The roundest number near the middle of a gap."""
    middle = (low + high) / 2
    rounder = (float(f"{middle:.{digits}g}") for digits in range(1, 6))
    return next((n for n in rounder if abs(n - middle) <= abs(high - low) / 4), middle)


def phrases(text: str, moment: Sample, *, of_values: bool) -> list[str]:
    """Short phrases of a text: either plain ones, or those that begin with a value."""
    found: list[str] = []
    text = text[:LONGEST_TEXT]
    values = {
        n: language.words(v) for n, v in moment.values.items() if isinstance(v, str) and v != text
    }
    named = {word for run in values.values() for word in run if len(run) <= LONGEST_PHRASE}
    for part in language.sentences(text) if of_values else language.clauses(text):
        words = language.words(part)
        if of_values:
            for name, run in values.items():
                if (start := language.find_run(words, run)) is not None:
                    found += _continuations(name, part, start + len(run))
        else:
            runs = (words[n : n + size] for size in (1, 2) for n in range(len(words) - size + 1))
            found += [" ".join(run) for run in runs if _is_telling(run) and named.isdisjoint(run)]
    return list(dict.fromkeys(found))


def _continuations(name: str, sentence: str, start: int) -> Iterator[str]:
    located = language.located_words(sentence)
    for word in located[start : start + LONGEST_PHRASE]:
        if language.number(word[0]) is not None:
            return
        yield f"{{{name}}}{templates.literal(sentence[located[start - 1].end() : word.end()])}"


def _is_telling(run: list[str]) -> bool:
    return run == language.wording(" ".join(run)) and bool(language.content(" ".join(run)))


def _mentions(
    yes: list[Sample], no: list[Sample], name: str, *, of_values: bool
) -> Iterator[Condition]:
    for side, is_positive in ((yes, True), (no, False)):
        counts = once_each(phrases(m.value(name) or "", m, of_values=of_values) for m in side)
        for phrase, count in counts.items():
            if count >= len(side) / 2:
                condition = Condition(mentions=phrase, within=name)
                yield condition if is_positive else opposite(condition)
