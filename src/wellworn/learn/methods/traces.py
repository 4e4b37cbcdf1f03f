"""What one run of a task shows, with the values of the occasion left out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from wellworn.learn.calls import is_bookkeeping, is_lookup
from wellworn.learn.phrases import (
    is_switch,
    sentences,
    shortened,
    topic,
    without_values,
    wordset,
)
from wellworn.learn.trouble import correction_in, error_of, stated_reason
from wellworn.model.episode import Episode, Outcome, Step
from wellworn.text.plain import one_line

MAX_ACTS = 60
MAX_ACTION = MAX_CUE = 240
_SELECTORS = wordset("action endpoint method mode op operation template")
"""The value of such a parameter chooses what a tool does, so it is part of the step."""
_SQL = re.compile(r"(?is)select\b.*\bfrom\b|insert into\b|update \S+ set\b|delete from\b")
_NAME = re.compile(r"(?<=[\w,>] )(?:[A-Z][a-z]+|[A-Z]{2,}(?<!ID))\b(?: [A-Z]\w+)*")
_SLOTS = re.compile(r"(?: (?:from|to|on|in|for|at|and|named|is))?(?: an?| the)?[ ,(]*<\w+>\)?")
_IDENTIFIES = re.compile(r"(?i)(?:\b|_)(?:id|e?mail|name|number|code|key)\b|[a-z]Id\b")
_TALK = re.compile(r"(?i)\b(?:I(?:['’]\w+| (?!is)[a-z]+)|hi|hello|hey)\b")
_MINE = re.compile(r"(?i)\b(?:my|me)\b")
_INTRODUCTION = re.compile(r"(?i)^(?:my|the|I am|I['’]m|this is|it['’]s)\b.*<(?:id|name|email)>")


@dataclass(frozen=True, slots=True)
class Act:
    """A step that did not fail."""

    name: str
    """The same for the same step of another run."""
    tool: str | None = None
    """None for a step that is told in words."""
    parameters: tuple[str, ...] = ()
    each: str = ""
    """The parameter over which the call was repeated."""


@dataclass(frozen=True, slots=True)
class Refusal:
    step: str
    error: str = ""
    changed: tuple[str, ...] = ()
    """The parameters that differed when it then worked."""
    recovered: bool = False


@dataclass(frozen=True, slots=True)
class Trace:
    """The detail of a sighting. Stores hold these: give every new field a default."""

    acts: tuple[Act, ...]
    outcome: Outcome = "unknown"
    home: str = ""
    """The key of the method that it is a run of; under other keys it is only compared."""
    request: str = ""
    cue: str = ""
    """More of the request, to know the next one by."""
    is_title: bool = False
    """The request is worded as a task, not as a customer's talk."""
    given: tuple[str, ...] = ()
    """The parameters whose values the request gave."""
    refusals: tuple[Refusal, ...] = ()
    corrections: tuple[str, ...] = ()
    reason: str = ""
    private: bool = False

    @property
    def names(self) -> set[str]:
        return {act.name for act in self.acts}

    @property
    def entry(self) -> str:
        """What the run had to start from: the identifying parameter of its opening look-up."""
        if not self.acts or not self.acts[0].parameters or changes_something(self.acts[0].name):
            return ""
        first = self.acts[0].parameters[0]
        return first.strip("<>") if _IDENTIFIES.search(first) else ""

    @property
    def stuck_at(self) -> Refusal | None:
        return next((each for each in reversed(self.refusals) if not each.recovered), None)

    @property
    def narrated(self) -> bool:
        return all(act.tool is None for act in self.acts)


def read_trace(episode: Episode, private: bool) -> Trace:
    steps = [s for s in episode.steps if not s.declined and not is_bookkeeping(s.action)]
    heard = topic(" ".join([episode.goal, episode.reply, *(s.prompt for s in episode.steps)]))
    known = topic(" ".join(f"{s.action} {' '.join(s.input)}" for s in steps if not _has_words(s)))
    reader = _Reader(steps, heard - known if private else None)
    trace = Trace(reader.acts(), episode.outcome, refusals=reader.refusals(), private=private)
    if private:
        return trace
    is_title = _is_title(episode.goal)
    if is_title:
        said = sentences(_with_parameters(episode.goal, steps), 1)
    else:
        said = _impersonal(episode.goal, steps)
    return replace(
        trace,
        request=shortened(said[0]) if said else "",
        cue=one_line(". ".join(said), MAX_CUE),
        is_title=is_title,
        given=tuple(dict.fromkeys(_given(steps, episode.goal))),
        corrections=tuple(filter(None, (correction_in(s.prompt) for s in episode.steps)))[:2],
        reason=stated_reason(episode),
    )


def _is_title(goal: str) -> bool:
    return not _TALK.search(goal[:200]) and (len(goal.split()) <= 8 or not _MINE.search(goal[:200]))


def _with_parameters(goal: str, steps: list[Step]) -> str:
    """A value that the calls take from the goal becomes a slot, named as its parameter is."""
    for step in steps[:MAX_ACTS]:
        for key, value in step.input.items():
            is_value = isinstance(value, str) and 2 < len(value) < 60 and not value.islower()
            if is_value and value in goal[1:] and step.command is None:
                goal = f"<{key}>".join(re.split(rf"(?<![\w<]){re.escape(value)}(?!\w)", goal))
    return goal


def _impersonal(talk: str, steps: list[Step]) -> list[str]:
    """A customer's sentences, without the introductions, names and values."""
    for value in {value for step in steps for value in _values(step.input)}:
        if len(value) > 2 and not value.islower():
            talk = talk.replace(value, "<id>")
    said = (_NAME.sub("<name>", sentence) for sentence in sentences(talk))
    kept = (_SLOTS.sub("", each).strip(" ,") for each in said if not _INTRODUCTION.match(each))
    return [sentence for sentence in kept if len(topic(sentence)) > 1]


def _has_words(step: Step) -> bool:
    return " " in step.action or not step.action.isascii()


def _given(steps: list[Step], goal: str) -> Iterator[str]:
    for step in steps:
        yield from (k for k, v in step.input.items() if isinstance(v, str) and v and v in goal)


def _selection(step: Step, key: str, value: str) -> str:
    """The part of an argument that chooses what the tool does; empty for one that is only data."""
    if _SQL.match(value):
        return one_line(re.sub(r"'[^']*'|\b\d+\b", "<value>", value), MAX_ACTION)
    chooses = key in _SELECTORS or (key == "url" and not is_lookup(step.action))
    is_setting = len(step.input) < 3 and is_switch(value.lower())
    if (chooses or is_setting) and re.fullmatch(r"\S{1,80}", value):
        return re.sub(r"(?<=/)[^/]*\d[^/]*", "<id>", value.partition("?")[0])
    return ""


def _values(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _values(item)
    elif isinstance(value, str):
        yield value


class _Reader:
    def __init__(self, steps: list[Step], subjects_words: frozenset[str] | None) -> None:
        self.steps, self.subjects_words = steps, subjects_words
        # Each action counts once: "Wait", repeated, does not make the steps calls of tools.
        distinct = {step.action: step for step in steps}.values()
        self.in_words = 2 * sum(map(_has_words, distinct)) > len(distinct)

    def _is_told(self, step: Step) -> bool:
        """Among steps told in words, "Stir" is one too, and not the name of a tool."""
        return _has_words(step) or (self.in_words and not step.input)

    def acts(self) -> tuple[Act, ...]:
        calls: dict[str, list[Step]] = {}
        for step in self.steps:
            if step.ok is not False:
                calls.setdefault(self._name(step), []).append(step)
        return tuple(self._act(name, steps) for name, steps in calls.items() if name)[:MAX_ACTS]

    def _name(self, step: Step) -> str:
        if step.command is not None:
            return "" if self.subjects_words is not None else f"Run `{self._told(step.command)}`"
        if self._is_told(step):
            return self._told(step.action)
        return " ".join([step.action, *self._selectors(step).values()])

    def _told(self, action: str) -> str:
        text = one_line(action, MAX_ACTION)
        if self.subjects_words is None:
            return text
        verb, _, rest = _NAME.sub("<name>", without_values(text)).partition(" ")
        if not rest:  # a script without spaces has no verb to spare
            return "" if topic(verb) & self.subjects_words else verb
        kept = ("<value>" if topic(word) & self.subjects_words else word for word in rest.split())
        return re.sub(r"(?:<value> )+(?=<value>)", "", " ".join([verb, *kept]))

    def _selectors(self, step: Step) -> dict[str, str]:
        if self.subjects_words is not None:
            return {}
        found = {key: _selection(step, key, str(value)) for key, value in step.input.items()}
        return {key: f"{key}={choice}" for key, choice in found.items() if choice}

    def _act(self, name: str, calls: list[Step]) -> Act:
        first = calls[0]
        if first.command is not None or self._is_told(first):
            return Act(name)
        selectors = self._selectors(first)
        varied = [k for k in first.input if any(c.input.get(k) != first.input[k] for c in calls)]
        return Act(
            name,
            first.action,
            tuple(selectors.get(key, f"<{key}>") for key in first.input),
            varied[0] if len(varied) == 1 and _IDENTIFIES.search(varied[0]) else "",
        )

    def refusals(self) -> tuple[Refusal, ...]:
        found: dict[str, Refusal] = {}
        for i, step in enumerate(self.steps):
            if step.ok is False and (name := self._name(step)) and len(found) < 5:
                later = (s for s in self.steps[i:] if s.ok is not False and self._name(s) == name)
                retry = next(later, None)
                after = retry.input if retry else step.input
                changed = [k for k in step.input | after if step.input.get(k) != after.get(k)]
                found[name] = Refusal(name, self._error(step), tuple(changed), retry is not None)
        return tuple(found.values())

    def _error(self, step: Step) -> str:
        error = error_of(step)
        for value in sorted(_values(step.input), key=len, reverse=True):
            if len(value) > 2:
                error = re.sub(rf"(?<![\w<]){re.escape(value)}(?!\w)", "<value>", error)
        if self.subjects_words is None:
            return error
        error = _NAME.sub("<name>", error)
        return "" if topic(error) & self.subjects_words or re.search(r"[\d'\"]", error) else error


def changes_something(name: str) -> bool:
    tool, _, selectors = name.partition(" ")
    return not (is_lookup(tool) or re.search(r"(?i)=(?:get|select)\b", selectors))
