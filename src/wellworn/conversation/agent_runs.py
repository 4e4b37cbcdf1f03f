"""An agent's run inside a framework: the notes to give before each model call, and its episode."""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any
from uuid import UUID, uuid4

from wellworn.api import learning
from wellworn.api.fixes import Fixes
from wellworn.api.memory import Memory, session_of
from wellworn.api.recalling import recall
from wellworn.formats.conversation.commands import with_command
from wellworn.formats.conversation.events import (
    AgentMessage,
    Call,
    ConversationInfo,
    Event,
    InjectedText,
    Prompt,
    Result,
)
from wellworn.formats.conversation.segmenting import segment
from wellworn.formats.message_events import message_events
from wellworn.ingest import admission, feedback
from wellworn.model.advice import Advice
from wellworn.model.episode import Episode, Outcome, Step, with_stated_outcome
from wellworn.model.ids import derived_id
from wellworn.model.instant import now, rfc3339
from wellworn.model.offer import OfferRecord
from wellworn.model.procedure import is_instructions
from wellworn.recall.composing import compose
from wellworn.recall.fix_advice import MAX_FIXES
from wellworn.recall.request import searched_text
from wellworn.recall.wording import OPENER
from wellworn.session import Session
from wellworn.steps.exclusions import is_excluded
from wellworn.steps.tools import kind_of
from wellworn.store import episodes, offers, versions
from wellworn.text.frame import frame, offer_tag, offers_in
from wellworn.text.smalltalk import is_acknowledgement

Notes = dict[str, str]
"""What a run has been told: a tool call's fixes under its id, and the advice under `REQUEST`."""
REQUEST = ""

_MAY_NOT_FIT = "(only a possible fit; ignore it if this task is another)"


_TELLING = 40  # characters; a shorter text may be in any prompt, unless it is a line of its own


@dataclass(frozen=True, slots=True)
class AgentRun:
    """A conversation so far. The run is what follows the user's last message."""

    framework: str
    messages: Sequence[Mapping[str, Any]]
    """As OpenAI's APIs write them."""
    notes: Notes
    conversation: str = ""
    instructions: str = ""
    """The agent's own, without the notes."""
    output_tools: Collection[str] = ()
    """Those by which the model gives a structured answer. They do no work."""


def advise(memory: Memory, run: AgentRun) -> Notes:
    """The notes that are due and have not been given. An empty one says that nothing fits."""
    session = session_of(memory)
    if session.settings.shadow or not _is_watched(session):
        return {}
    earlier, present = _split(run)
    due = {}
    if REQUEST not in run.notes:
        due[REQUEST] = _for_request(session, [*earlier, *present[:1]], run.conversation)
    calls = {event.id: event for event in present if isinstance(event, Call)}
    for event in present:
        if isinstance(event, Result) and event.ok is False and event.call_id not in run.notes:
            call = calls.get(event.call_id) or Call(event.call_id, "", {})
            due[event.call_id] = _for_failure(session, call, event, run.conversation)
    return due


def record(memory: Memory, run: AgentRun, outcome: Outcome | None) -> None:
    """Keep the task that the run worked on. One that began in an earlier run grows.

    The outcome also rates the versions of the instructions that were in its prompt.
    """
    session = session_of(memory)
    if not _is_watched(session):
        return
    advice = run.notes.get(REQUEST, "")
    conversation = session.clean(run.conversation)
    own = offers_in_prompt(session, run.instructions, conversation, offers_in(advice))
    advice += frame(" ".join(map(offer_tag, own)))
    has_acted = _keep(session, replace(run, notes=run.notes | {REQUEST: advice}), outcome)
    if not has_acted and outcome in ("success", "failure") and (given := offers_in(advice)):
        feedback.rate_instructions(session, given, worked=outcome == "success")


def _keep(session: Session, run: AgentRun, outcome: Outcome | None) -> bool:
    """Store the run's episode, and return whether the run took any step."""
    earlier, present = _split(run)
    told = [ConversationInfo(run.conversation), *earlier, *_with_notes(present, run.notes)]
    whole, before = (segment(events, run.framework, is_chat=True) for events in (told, earlier))
    if not whole:
        return False
    episode, known = whole[-1], None
    steps_before = len(before[-1].steps) if len(before) == len(whole) else 0
    has_acted = len(episode.steps) > steps_before
    if steps_before and (known := _stored(session, episode)):
        episode = _continuing(known, episode, has_acted)
    elif not has_acted:
        return False
    else:  # any earlier steps were never recorded, or have been forgotten
        episode = replace(episode, steps=episode.steps[steps_before:])
    if outcome and has_acted:
        episode = with_stated_outcome(episode, outcome)
    # Some providers number their calls from 1 in every conversation, so the time tells runs apart.
    at = (known and known.at) or now()
    uuid = derived_id("episode", run.framework, episode.id, rfc3339(at))
    learning.learn(session, replace(episode, at=at, uuid=uuid))
    return has_acted


def _is_watched(session: Session) -> bool:
    return session.settings.watches(session.checkout, session.project)


def _split(run: AgentRun) -> tuple[list[Event], list[Event]]:
    """The events before the run, and the run's own, which open with its prompt if it has one."""
    records = json.loads(json.dumps(run.messages, default=str), parse_constant=str)
    events = [event for record in records for event in message_events(record)]
    events = [_as_answer(event, run.output_tools) for event in events]
    prompts = [i for i, event in enumerate(events) if isinstance(event, Prompt) and event.text]
    start = prompts[-1] if prompts else 0
    return events[:start], events[start:]


def _as_answer(event: Event, output_tools: Collection[str]) -> Event:
    if isinstance(event, Call) and event.action in output_tools:
        return AgentMessage(json.dumps(event.input, ensure_ascii=False))
    return event


def _for_request(session: Session, events: list[Event], conversation: str) -> str:
    # Advice is not kept in the history, so after "yes" the request before it needs it again.
    said = (event.text for event in events if isinstance(event, Prompt))
    *_, before, last = ["", "", *(text for text in said if not is_acknowledgement(text))]
    advice = recall(session, last, earlier=before, conversation=conversation)
    if not advice.hints:
        return advice.text
    return _without_hints(session, advice, searched_text(last, before)).text


def _without_hints(session: Session, advice: Advice, asked: str) -> Advice:
    """The advice without hints, which the agent cannot open; the best is given whole instead."""
    methods = [hint for hint in advice.hints if hint.procedure.kind == "method"]
    offered = list(advice.procedures)
    if methods and all(offer.procedure.pinned for offer in offered):
        best = methods[0]
        # A new offer, since marking the hint as opened would teach recall that it fits.
        with session.append_only_write() as tx:
            made = replace(offers.get(tx, session.scope, best.id), id=uuid4())
            # The run's outcome rates instructions that were offered, and these may not fit.
            is_rated = is_instructions(best.procedure)
            made = replace(made, opened=True) if is_rated else replace(made, level="offer")
            offers.record(tx, session.scope, [made])
        doubted = replace(best.procedure, goal=f"{_MAY_NOT_FIT} {best.procedure.goal}")
        offered.append(replace(best, id=made.id, procedure=doubted))
    chosen = replace(advice, procedures=offered, hints=[])
    return compose(chosen, session.settings.budget, OPENER, asked)


def _for_failure(session: Session, call: Call, result: Result, conversation: str) -> str:
    arguments = with_command(call.action, call.input)
    step = Step(call.action, arguments)
    if kind_of(call.action) == "ours" or is_excluded(step, "", session.settings):
        return ""
    found = Fixes(session).find(
        result.text, tool=call.action, input=arguments, limit=MAX_FIXES, conversation=conversation
    )
    return compose(Advice(fixes=found), session.settings.budget, OPENER).text


def _with_notes(events: list[Event], notes: Notes) -> Iterator[Event]:
    """The events with the advice that the model saw, so that it is credited and not learned."""
    for index, event in enumerate(events):
        yield event
        if index == 0:
            yield InjectedText(notes.get(REQUEST, ""))
        if isinstance(event, Result):
            yield InjectedText(notes.get(event.call_id, ""))


def _stored(session: Session, episode: Episode) -> Episode | None:
    with session.read() as tx:
        namesakes = episodes.named(tx, session.scope, episode.id)
    first = admission.redact_and_trim(session, replace(episode, steps=episode.steps[:1]))
    same = [
        each
        for each in namesakes
        if (each.source, each.goal, each.conversation)
        == (first.source, first.goal, first.conversation)
    ]
    return max(same, key=lambda each: each.at or now(), default=None)


def _continuing(known: Episode, episode: Episode, has_acted: bool) -> Episode:
    """The episode, with the offers, refusals and outcome that were stored for its earlier runs."""
    steps = list(episode.steps)
    for index, (before, step) in enumerate(zip(known.steps, steps, strict=False)):
        steps[index] = (
            before if before.declined else replace(step, offers=before.offers or step.offers)
        )
    episode = replace(episode, steps=tuple(steps))
    if has_acted or episode.basis == "stated":
        return episode
    return replace(episode, outcome=known.outcome, basis=known.basis)


def offers_in_prompt(
    session: Session, prompt: str, conversation: str, offered: Collection[str]
) -> list[UUID]:
    """Record an offer of each that is not among the `offered`, and return the new offers' ids."""
    with session.read() as tx:
        named = versions.of_named(tx, session.scope) if prompt else []
        made = offers.of_prefixes(tx, session.scope, offered) if named else []
    prompt, found = f"\n{session.clean(prompt)}\n" if named else "", []
    for id, version in named:
        text = "\n".join(step.action for step in version.content.steps).strip()
        if text and (text if len(text) >= _TELLING else f"\n{text}\n") in prompt:
            found.append((len(text), version.number, id))
    # A refinement may hold all of the version before it, so the longest is the one.
    used = {id: number for _, number, id in sorted(found)}
    new = [
        OfferRecord(kind="procedure", item_id=id, version=number, conversation=conversation)
        for id, number in used.items()
        if (id, number) not in {(offer.item_id, offer.version) for offer in made}
    ]
    if new:
        with session.append_only_write() as tx:
            offers.record(tx, session.scope, new)
    return [offer.id for offer in new]
