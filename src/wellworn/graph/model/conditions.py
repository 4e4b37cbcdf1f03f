"""Conditions: data that is true, false or unknown (None) of a situation. Never run as code."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Annotated, Any, Protocol

from msgspec import Meta, field

from wellworn.errors import InputError
from wellworn.graph.model import language, templates
from wellworn.graph.model.node import Node, Scalar

Truth = bool | None
NotNegative = Annotated[float, Meta(ge=0)]

_RELATIONS = {
    "equals": "is",
    "above": "is above",
    "below": "is below",
    "at_least": "is at least",
    "at_most": "is at most",
}


class Situation(Protocol):
    """What a condition can ask about."""

    @property
    def observation(self) -> str: ...

    @property
    def changed(self) -> bool:
        """Whether a reply has other words, numbers aside, than in the state's first round."""

    @property
    def failed(self) -> bool:
        """Whether the last action failed or was refused."""

    @property
    def elapsed(self) -> float | None:
        """Seconds spent in the present state."""

    def value(self, name: str) -> Any:
        """A parameter, a capture or a reading; None while unknown."""

    def held_for(self, condition: Condition) -> float:
        """For how many seconds a comparison has been true without a break."""

    def seen(self, description: str) -> Truth:
        """Whether things were found to be so, when that was last checked."""


class Condition(Node, frozen=True, kw_only=True):
    """One of `check`, `sees`, `mentions`, `changed`, `after`, `failed`, `all`, `any`, `not`."""

    check: str | None = None
    """The name of the value to compare. The other side is a constant or a `{name}`."""
    equals: Scalar | None = None
    above: float | str | None = None
    below: float | str | None = None
    at_least: float | str | None = None
    at_most: float | str | None = None
    tolerance: NotNegative = 0
    """By how much a number may miss."""
    held: NotNegative = 0
    """For how many seconds the comparison must have been true."""
    sees: str | None = None
    """How things should look, in any words that mean the same. "…" stands for a value."""
    also: tuple[str, ...] = ()
    """Other ways in which that was put."""
    unlike: tuple[str, ...] = ()
    """How it was put when things were not so."""
    mentions: str | None = None
    """Words that were observed: in the reply to an action, or to those of a state."""
    within: str | None = None
    """The name of a value to look in for `mentions`, in place of the observation."""
    share: Annotated[float, Meta(gt=0, le=1)] | None = None
    """How much of `mentions` is enough, in any order. Without it the words must stand together."""
    changed: bool | None = None
    """Whether a reply has other words, numbers aside, than in the state's first round."""
    after: NotNegative | None = None
    """Seconds spent in the state."""
    failed: bool | None = None
    """Whether the last action failed or was refused."""
    all_of: tuple[Condition, ...] = field(default=(), name="all")
    any_of: tuple[Condition, ...] = field(default=(), name="any")
    negated: Condition | None = field(default=None, name="not")

    def __post_init__(self) -> None:
        forms: list[object] = [self.check, self.sees, self.mentions, self.changed, self.after]
        forms += [self.failed, self.negated, self.all_of or None, self.any_of or None]
        if sum(form is not None for form in forms) != 1:
            raise InputError(
                "a condition has one of check, sees, mentions, changed, after, failed, all, any "
                "and not"
            )
        if self.sees is None and (self.also or self.unlike):
            raise InputError("`also` and `unlike` go with `sees`")
        if (self.check is None) == bool(self.comparisons()):
            raise InputError(f"`check` goes with one or more of {', '.join(_RELATIONS)}")

    def comparisons(self) -> list[tuple[str, Scalar]]:
        sides = ((relation, getattr(self, relation)) for relation in _RELATIONS)
        return [(relation, other) for relation, other in sides if other is not None]

    def walk(self) -> Iterator[Condition]:
        """This condition and all those inside it."""
        yield self
        for part in (*self.all_of, *self.any_of, *filter(None, [self.negated])):
            yield from part.walk()

    def sight(self) -> Condition | None:
        """The `sees` that this is, or is the opposite of."""
        own = self.negated or self
        return own if own.sees is not None else None

    def signs_of_failure(self) -> tuple[str, ...]:
        """For a step's check, how its failure was put."""
        if self.negated and self.negated.sees is not None:
            return (self.negated.sees, *self.negated.also)
        return self.unlike

    def is_in_words(self) -> bool:
        return any(part.sees is not None for part in self.walk())

    def names(self) -> list[str]:
        """The parameters, captures and readings that it refers to."""
        found: list[str] = []
        for part in self.walk():
            found += filter(None, [part.check, part.within])
            found += templates.names_within([part.mentions, *dict(part.comparisons()).values()])
        return list(dict.fromkeys(found))

    def evaluate(self, situation: Situation) -> Truth:
        if self.all_of:
            return every(part.evaluate(situation) for part in self.all_of)
        if self.any_of:
            return _opposite(every(_opposite(part.evaluate(situation)) for part in self.any_of))
        if self.negated:
            return _opposite(self.negated.evaluate(situation))
        if self.sees is not None:
            return situation.seen(self.sees)
        if self.failed is not None:
            return situation.failed == self.failed
        if self.after is not None:
            return None if situation.elapsed is None else situation.elapsed >= self.after
        if self.changed is not None:
            return situation.changed == self.changed
        if self.mentions is not None:
            phrase = templates.fill(self.mentions, situation.value)
            text = situation.value(self.within) if self.within else situation.observation
            if phrase is None or not text:
                return None
            return language.mentions(templates.show(text), phrase, self.share)
        truth = self.compare(situation.value)
        return situation.held_for(self) >= self.held if truth and self.held else truth

    def compare(self, lookup: templates.Lookup) -> Truth:
        """The truth of a comparison at this instant, whatever its `held`."""
        if (value := lookup(self.check or "")) is None:
            return None
        return every(
            _relate(value, relation, templates.resolve(other, lookup), self.tolerance)
            for relation, other in self.comparisons()
        )

    def __str__(self) -> str:
        if parts := self.all_of or self.any_of:
            texts = [f"({part})" if part.all_of or part.any_of else str(part) for part in parts]
            return (" and " if self.all_of else " or ").join(texts)
        if self.negated:
            return f"not {self.negated}" if self.sight() else f"not ({self.negated})"
        if self.sees is not None:
            return f'"{self.sees}"'
        if self.failed is not None:
            return "the action failed" if self.failed else "the action worked"
        if self.after is not None:
            return f"{self.after:g} s have passed"
        if self.changed is not None:
            return "the reply has changed" if self.changed else "the reply is the same"
        if self.mentions is not None:
            return f'{self.within or "the observation"} mentions "{self.mentions}"'
        sides = [f"{_RELATIONS[r]} {templates.show(other)}" for r, other in self.comparisons()]
        tolerance = f" (±{self.tolerance:g})" if self.tolerance else ""
        held = f" for {self.held:g} s" if self.held else ""
        return f"{self.check} {' and '.join(sides)}{tolerance}{held}"


def all_of(parts: Iterable[Condition]) -> Condition | None:
    """The plainest condition that needs all the parts; None if there are none."""
    found = tuple(dict.fromkeys(parts))
    return Condition(all_of=found) if len(found) > 1 else next(iter(found), None)


def any_of(parts: Iterable[Condition]) -> Condition | None:
    found = tuple(dict.fromkeys(parts))
    return Condition(any_of=found) if len(found) > 1 else next(iter(found), None)


def opposite(condition: Condition) -> Condition:
    return condition.negated or Condition(negated=condition)


def every(truths: Iterable[Truth]) -> Truth:
    """False if any is false; else unknown if any is unknown."""
    seen = set(truths)
    return False if False in seen else None if None in seen else True


def _opposite(truth: Truth) -> Truth:
    return None if truth is None else not truth


def _relate(value: Any, relation: str, other: Any, tolerance: float) -> Truth:
    if other is None or value != value:
        return None
    left, right = language.number(value), language.number(other)
    if left is None or right is None:
        if relation != "equals":
            return None
        return bool(value == other) or _plain(value) == _plain(other)
    return {
        "equals": abs(left - right) <= tolerance,
        "above": left > right - tolerance,
        "below": left < right + tolerance,
        "at_least": left >= right - tolerance,
        "at_most": left <= right + tolerance,
    }[relation]


def _plain(value: Any) -> str:
    return templates.show(value).strip().casefold()
