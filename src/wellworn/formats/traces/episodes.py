"""From a trace to its episodes."""

import json
import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from uuid import UUID

from wellworn.formats.conversation.events import (
    AgentMessage,
    Call,
    ConversationInfo,
    Event,
    InjectedText,
    Interruption,
    Prompt,
    Result,
)
from wellworn.formats.conversation.segmenting import NO_GOAL, segment
from wellworn.formats.traces.trace import Line, Thread, Trace, TracedCall
from wellworn.model.episode import Episode, Step, checked_outcome, with_stated_outcome
from wellworn.model.ids import derived_id
from wellworn.text.frame import frame, offer_tag

NO_CONTENT = (
    "nothing to learn from: no request with tool calls was found. "
    "Check that the instrumentation records the content of messages"
)

# How a tool's span is found among the calls in the messages, best first.
_MATCH_KEYS: tuple[Callable[[TracedCall], object], ...] = (
    lambda called: called.id,
    lambda called: called.step.input,
    lambda called: None,
)


def episodes_of(traces: Iterable[Trace], source: str) -> list[Episode]:
    """The traces' episodes, each once, though the traces of later turns repeat earlier tasks."""
    found: dict[UUID, Episode] = {}
    for trace in sorted(traces, key=lambda each: min(map(_start, each.threads), default=0)):
        for episode in _episodes(trace, source):
            known = found.get(episode.uuid)
            if not known or len(episode.steps) >= len(known.steps):
                found[episode.uuid] = merged(known, episode)
    return [*found.values()]


def merged(known: Episode | None, later: Episode) -> Episode:
    """The later reading of an episode, with the times and failures that only the earlier knew."""
    if known is None:
        return later
    steps = list(later.steps)
    for i, (old, new) in enumerate(zip(known.steps, steps, strict=False)):
        if old.action == new.action and new.time is None:
            steps[i] = replace(new, time=old.time, offers=old.offers or new.offers)
            if old.ok is False or old.declined:
                steps[i] = replace(steps[i], ok=old.ok, declined=old.declined)
    if len(steps) == len(known.steps) and known.id != later.id and later.basis != "stated":
        later = replace(later, outcome=known.outcome, basis=known.basis)
    at = min(filter(None, (known.at, later.at)), default=None)
    return replace(later, steps=tuple(steps), id=known.id, at=at)


def _episodes(trace: Trace, source: str) -> Iterator[Episode]:
    calls, loose = _with_tools(trace)
    threads = sorted((each for each in trace.threads if _prompts(each.lines)), key=_start)
    # Where the messages lack calls or were cut off, take the calls from the tools' spans.
    if loose and threads and (trace.is_cut or not threads[0].keys):
        lines = threads[0].lines
        end = max(i for i, (kind, _) in enumerate(lines) if kind != "remark") + 1
        work: list[Line] = [("call", key) for key in loose]
        threads[0] = Thread([*lines[:end], *work, *lines[end:]], threads[0].at)
    times = Counter[str]()
    for number, thread in enumerate(each for each in threads if each.keys):
        setting = ConversationInfo(trace.conversation, delegated=number > 0)
        told = segment([setting, *_events(trace, thread, calls)], source, is_chat=True)
        for episode in _without_earlier_turns(told, thread, calls):
            first = calls.get(episode.id)
            mark = first.id if first and first.is_unique else f"{trace.id} {times[episode.goal]}"
            action = [(s.action, json.dumps(s.input, sort_keys=True)) for s in episode.steps[:1]]
            uuid = derived_id("episode", "trace", mark, episode.goal, action)
            place = derived_id(episode.goal, times[episode.goal]).hex
            times[episode.goal] += 1
            found = replace(episode, id=trace.id, uuid=trace.given.setdefault(place, uuid))
            if episode is told[-1] and not number and trace.outcome in ("success", "failure"):
                found = with_stated_outcome(found, checked_outcome(trace.outcome))
            yield replace(found, at=found.at or thread.at, end_user=trace.user)


def _without_earlier_turns(
    told: list[Episode], thread: Thread, calls: dict[str, TracedCall]
) -> list[Episode]:
    """The episodes, less those of earlier turns that have no unique call and so would repeat."""
    keys, is_one_turn = thread.keys, len(_prompts(thread.lines)) == 1
    starts = [keys.index(each.id) if each.id in calls else 0 for each in told]
    return [
        episode
        for episode, start, end in zip(told, starts, [*starts[1:], len(keys)], strict=False)
        if episode.goal != NO_GOAL
        and (is_one_turn or any(calls[k].is_new or calls[k].is_unique for k in keys[start:end]))
    ]


def _with_tools(trace: Trace) -> tuple[dict[str, TracedCall], list[str]]:
    """All calls, completed from the tools' spans, and the keys of spans that match no call."""
    calls = dict(trace.calls)
    loose = dict(sorted(trace.tools.items(), key=lambda pair: _start(pair[1])))
    in_order = [key for thread in sorted(trace.threads, key=_start) for key in thread.keys]
    free = sorted(dict.fromkeys(in_order), key=lambda key: not calls[key].is_new)
    for mark in _MATCH_KEYS:
        for span_id, ran in list(loose.items()):
            if key := next((key for key in free if _is_the_same(calls[key], ran, mark)), None):
                free.remove(key)
                del loose[span_id]
                step = _completed(calls[key], ran.step)
                calls[key] = TracedCall(calls[key].id, step, ran.at, is_new=True)
    return calls | loose, [*loose]


def _is_the_same(called: TracedCall, ran: TracedCall, mark: Callable[[TracedCall], object]) -> bool:
    is_another = called.is_unique and ran.is_unique and called.id != ran.id
    return called.step.action == ran.step.action and mark(called) == mark(ran) and not is_another


def _completed(called: TracedCall, ran: Step) -> Step:
    """The step with the output that the model saw, marked as failed if its span says so."""
    if not called.is_answered:
        return replace(ran, input=called.step.input)
    return replace(called.step, ok=False) if ran.ok is False and called.step.ok else called.step


def _events(trace: Trace, thread: Thread, calls: dict[str, TracedCall]) -> Iterator[Event]:
    last_prompt = _prompts(thread.lines)[-1]
    for i, (kind, said) in enumerate(thread.lines):
        if kind != "call":
            at = thread.at if i == last_prompt else None
            yield Prompt(said, at) if kind == "prompt" else AgentMessage(said)
        else:
            called, step = calls[said], calls[said].step
            yield Call(said, step.action, step.input, called.at)
            if called.id in trace.refused:
                yield Result(said, declined=True)
            elif called.is_answered:
                ended = (step.ok, step.exit_code, step.declined, step.cancelled)
                yield Result(said, step.observation, *ended)
        if i == last_prompt:
            yield InjectedText(frame(" ".join(map(offer_tag, trace.offers))))
    if trace.has_failed:
        yield Interruption()


def _prompts(lines: list[Line]) -> list[int]:
    return [i for i, (kind, _) in enumerate(lines) if kind == "prompt"]


def _start(item: Thread | TracedCall) -> float:
    return item.at.timestamp() if item.at else math.inf
