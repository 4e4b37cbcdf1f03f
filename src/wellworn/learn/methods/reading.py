"""Reads an episode into its trace."""

import re
from collections.abc import Iterator
from dataclasses import replace

from wellworn.learn.methods.observations import (
    IDENTIFIES,
    MAX_ACTS,
    Act,
    MethodObservation,
    Refusal,
)
from wellworn.learn.methods.requests import NAME, is_title, passed_texts, request_in
from wellworn.learn.phrases import is_switch, topic
from wellworn.learn.speech import shortened
from wellworn.learn.step_errors import correction_in, error_of, stated_reason
from wellworn.model.episode import Episode, Step
from wellworn.steps.objections import objections
from wellworn.steps.tools import is_bookkeeping, is_lookup
from wellworn.text.plain import one_line
from wellworn.text.sets import wordset
from wellworn.text.slots import with_slot
from wellworn.text.values import without_values

MAX_ACTION = MAX_CUE = 240
_SELECTORS = wordset("action endpoint method mode op operation template")
"""The value of such a parameter chooses what a tool does, so it is part of the step."""
_SQL = re.compile(r"(?is)select\b.*\bfrom\b|insert into\b|update \S+ set\b|delete from\b")


def read_trace(episode: Episode, private: bool, quoted: bool = True) -> MethodObservation:
    objected = objections(episode)
    steps = [s for i, s in enumerate(episode.steps) if i not in objected]
    steps = [s for s in steps if not s.declined and not is_bookkeeping(s.action)]
    heard = topic(" ".join([episode.goal, episode.reply, *(s.prompt for s in episode.steps)]))
    known = topic(" ".join(f"{s.action} {' '.join(s.input)}" for s in steps if not _has_words(s)))
    reader = _Reader(steps, heard - known if private else None)
    trace = MethodObservation(
        reader.acts(), episode.outcome, refusals=reader.refusals(), private=private
    )
    if private:
        return trace
    said = request_in(episode.goal, steps)
    return replace(
        trace,
        request=shortened(said[0]) if said else "",
        cue=one_line(". ".join(said), MAX_CUE),
        is_title=is_title(episode.goal),
        given=tuple(dict.fromkeys(_given(steps, episode.goal))),
        corrections=tuple(filter(None, (correction_in(s.prompt) for s in episode.steps)))[:2],
        reason=stated_reason(episode),
        quoted=quoted,
    )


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
        verb, _, rest = NAME.sub("<name>", without_values(text)).partition(" ")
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
            varied[0] if len(varied) == 1 and IDENTIFIES.search(varied[0]) else "",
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
        for value in passed_texts([step]):
            error = with_slot(error, value, "<value>")
        if self.subjects_words is None:
            return error
        error = NAME.sub("<name>", error)
        return "" if topic(error) & self.subjects_words or re.search(r"[\d'\"]", error) else error
