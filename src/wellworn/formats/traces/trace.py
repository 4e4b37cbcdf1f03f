"""Joins the spans of one trace. Each model call repeats the history before it."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Literal
from uuid import UUID

from wellworn.errors import FormatError
from wellworn.formats import limits
from wellworn.formats.conversation.events import (
    AgentMessage,
    Call,
    Event,
    InjectedText,
    Prompt,
    Result,
)
from wellworn.formats.fields import arguments, mapping
from wellworn.formats.framework_messages import as_openai, is_output_tool
from wellworn.formats.message_events import message_events
from wellworn.formats.traces.span import Span, is_truncated, messages_in, text_in
from wellworn.model.episode import Step
from wellworn.model.ids import derived_id
from wellworn.model.instant import Instant
from wellworn.text.frame import offers_in

Line = tuple[Literal["prompt", "remark", "call"], str]
"""One item of a thread: a prompt's or a remark's text, or the key of a call."""

_RANDOM_ID = re.compile(r"(?=.*[0-9A-Z]).{16}")  # "call_1" is in many conversations


@dataclass(slots=True)
class TracedCall:
    id: str
    step: Step
    at: Instant | None = None
    is_new: bool = False
    """It was made in this trace, and is not only in the history of one."""

    @property
    def is_unique(self) -> bool:
        return bool(_RANDOM_ID.match(self.id)) and self.id != self.step.action

    @property
    def is_answered(self) -> bool:
        return self.step.ok is not None or self.step.declined


@dataclass(slots=True)
class Thread:
    """One conversation with a model. A subagent has its own."""

    lines: list[Line]
    at: Instant | None = None

    @property
    def keys(self) -> list[str]:
        return [key for kind, key in self.lines if kind == "call"]


@dataclass(slots=True)
class Trace:
    id: str
    threads: list[Thread] = field(default_factory=list)
    calls: dict[str, TracedCall] = field(default_factory=dict)
    """The calls in the messages, by key."""
    tools: dict[str, TracedCall] = field(default_factory=dict)
    """The calls that have a span of their own, by its id."""
    refused: list[str] = field(default_factory=list)
    offers: list[str] = field(default_factory=list)
    """The ids of our advice in the system prompt."""
    conversation: str = ""
    user: str = ""
    outcome: str = ""
    has_failed: bool = False
    is_cut: bool = False
    """A span's messages were cut off, so the threads may lack their later calls."""
    given: dict[str, UUID] = field(default_factory=dict)
    """The ids given to its episodes so far, which later spans must not change."""

    def add(self, other: "Trace") -> None:
        for key, called in other.calls.items():
            known = self.calls.setdefault(key, called)
            known.step = known.step if known.is_answered else called.step
            known.at, known.is_new = _first(known.at, called.at), known.is_new or called.is_new
        for thread in other.threads:
            apart = []
            for each in self.threads:
                if joined := self._joined(each, thread):
                    thread = Thread(joined, _first(each.at, thread.at))
                else:
                    apart.append(each)
            self.threads = [*apart, thread]
        self.tools |= other.tools
        self.refused = [*dict.fromkeys(self.refused + other.refused)]
        self.offers = [*dict.fromkeys(self.offers + other.offers)]
        self.conversation = self.conversation or other.conversation
        self.user, self.outcome = self.user or other.user, other.outcome or self.outcome
        self.has_failed |= other.has_failed
        self.is_cut |= other.is_cut

    def _joined(self, one: Thread, other: Thread) -> list[Line]:
        """The lines of both threads merged, if they are parts of one conversation; else empty."""
        begin_alike, theirs = one.lines[0] == other.lines[0], set(other.keys)
        for key in reversed(one.keys):
            if key in theirs and (begin_alike or self.calls[key].is_unique):
                cuts = [(each.lines, each.lines.index(("call", key))) for each in (one, other)]
                head = max((lines[:cut] for lines, cut in cuts), key=_extent)
                return head + max((lines[cut:] for lines, cut in cuts), key=_extent)
        if begin_alike and not (one.keys and other.keys):
            return max(one.lines, other.lines, key=_extent)
        return []


def add_spans(spans: Iterable[Span], traces: dict[str, Trace]) -> None:
    """Add each span to its trace, if it says anything."""
    for span in spans:
        if (told := _trace_of(span)) != Trace(span.trace):
            traces.setdefault(span.trace, Trace(span.trace)).add(told)


def _trace_of(span: Span) -> Trace:
    trace = Trace(span.trace, refused=[*span.refused], offers=offers_in(span.instructions))
    trace.conversation, trace.user, trace.outcome = span.conversation, span.user, span.outcome
    if span.tool.strip():
        if not (span.is_pending or is_output_tool(span.tool)):
            called = _call_of(span)
            trace.tools[span.id or _key(called.step, span.at)] = called
        return trace
    trace.has_failed = span.is_root and span.error is not None
    trace.is_cut = is_truncated(span.input) or is_truncated(span.output)
    if is_truncated(span.input):
        return trace
    before = _events(span.input, "user")
    after = [] if trace.is_cut else _events(span.output, "assistant")
    is_whole = any(isinstance(event, Prompt) for event in after)  # a graph's state has its history
    lines = [*_lines(after if is_whole else before + after, trace)]
    for called in [*trace.calls.values()][sum(isinstance(event, Call) for event in before) :]:
        called.is_new, called.at = True, None if is_whole else span.at
    trace.threads += [Thread(lines, span.at)] if lines else []
    return trace


def _events(value: object, role: str) -> list[Event]:
    events: list[Event] = []
    for message in messages_in(value) or [{"role": role, "content": text_in(value)}]:
        with suppress(FormatError):  # any program's data may have a "role"
            events += message_events(message)
    return [event for event in events if not isinstance(event, Prompt | AgentMessage) or event.text]


def _lines(events: list[Event], trace: Trace) -> Iterator[Line]:
    """The events as a thread's lines. Their calls and offers are added to `trace`."""
    latest: dict[str, TracedCall] = {}
    times = Counter[str]()
    for event in events:
        match event:
            case Prompt() | AgentMessage():
                yield "prompt" if isinstance(event, Prompt) else "remark", event.text
            case InjectedText():
                trace.offers += offers_in(event.text)
            case Call():
                limits.measure(event.input)
                if not event.action.strip():
                    raise FormatError("a tool call has no name")
                called = latest[event.id] = TracedCall(event.id, Step(event.action, event.input))
                key = _key(called.step, event.id)
                times[key] += 1
                trace.calls[key := f"{key} {times[key]}"] = called
                yield "call", key
            case Result() if event.call_id in latest:
                latest[event.call_id].step = _ended(latest[event.call_id].step, event)


def _call_of(span: Span) -> TracedCall:
    output, given = span.output, arguments(span.input)
    limits.measure(given)
    if mapping(output).keys() == {"output"}:  # LangChain's wrapping
        output = mapping(output)["output"]
    [answer, *_] = [*as_openai(mapping(output)), {}]
    if answer.get("role") != "tool" or "content" not in answer:
        answer = {"role": "tool", "content": output}
    if span.error is not None:
        answer = answer | {"status": "error", "content": answer["content"] or span.error}
    [result] = (event for event in message_events(answer) if isinstance(event, Result))
    step = _ended(Step(span.tool, given), result)
    return TracedCall(span.call_id or result.call_id, step, span.at, is_new=True)


def _ended(step: Step, result: Result) -> Step:
    ended = replace(step, ok=result.ok, observation=result.text, exit_code=result.exit_code)
    return replace(ended, declined=result.declined, cancelled=result.cancelled)


def _key(step: Step, mark: object) -> str:
    return derived_id(mark, step.action, json.dumps(step.input, sort_keys=True)).hex


def _extent(lines: list[Line]) -> tuple[int, int]:
    return sum(kind == "call" for kind, _ in lines), len(lines)


def _first(one: Instant | None, other: Instant | None) -> Instant | None:
    return min(filter(None, (one, other)), default=None)
