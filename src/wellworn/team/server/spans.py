"""Traces that come in parts, to any of several servers. What has come waits in the store."""

from dataclasses import replace
from datetime import timedelta

from wellworn.errors import InputError
from wellworn.formats.fields import Record
from wellworn.formats.traces import otel
from wellworn.formats.traces.episodes import NO_CONTENT, episodes_of
from wellworn.formats.traces.trace import Trace, add_spans
from wellworn.maintenance.erasing import withdraw_episodes
from wellworn.model.codec import from_json, to_json
from wellworn.model.episode import Episode, Step
from wellworn.model.ids import derived_id
from wellworn.model.instant import now
from wellworn.session import Session
from wellworn.steps.exclusions import is_excluded
from wellworn.store import episodes, open_traces
from wellworn.store.dialect import Transaction
from wellworn.team.server import receiving

KEPT = timedelta(minutes=30)
"""After a trace's latest span."""


def take(session: Session, export: Record) -> str:
    """Learn what each trace tells so far. Returns a warning for the sender, or nothing."""
    parts: dict[str, Trace] = {}
    problem = ""
    for span in otel.spans(export):
        try:
            if span.user and not session.scope.subject:
                session.for_subject(span.user)
            add_spans([span], parts)
        except InputError as error:  # the rest of the batch is not sent again
            problem = f"the span {span.id[:16]} was left out: {error}"
    cleaned = [_cleaned(session, part) for part in parts.values()]
    if cleaned:
        with session.write(embed=True) as tx:
            found = [episode for part in cleaned for episode in _extended(session, tx, part)]
            receiving.take_episodes(session, sorted(found, key=lambda each: len(each.steps)))
    steps = [each.step for part in cleaned for each in part.tools.values()]
    is_empty = not any(part.threads for part in cleaned) and not any(s.observation for s in steps)
    return problem or (NO_CONTENT if is_empty else "")


def expire(server: Session) -> None:
    with server.append_only_write() as tx:
        open_traces.erase_before(tx, now() - KEPT)


def _extended(session: Session, tx: Transaction, part: Trace) -> list[Episode]:
    scope = session.scope
    key = derived_id(scope.actor, scope.subject, part.id).hex
    stored = open_traces.get(tx, scope.project, key)
    trace = from_json(Trace, stored, "a stored trace") if stored else Trace(part.id)
    if trace.given and part.user and not (trace.user or scope.subject):
        # Only now is it known whose they are, and they are learned again as that subject's.
        withdraw_episodes(session, tx, [*episodes.get_many(tx, scope, trace.given.values())])
    trace.add(part)
    found = episodes_of([trace], otel.NAME)
    owner = replace(scope, subject=scope.subject or trace.user)
    open_traces.put(tx, owner, key, to_json(trace))
    return found


def _cleaned(session: Session, trace: Trace) -> Trace:
    """Redacted as one run, since what tells of a secret may be in another step."""
    calls = [*trace.calls.values(), *trace.tools.values()]
    said = [text for each in trace.threads for kind, text in each.lines if kind != "call"]
    steps = (*(Step("said", prompt=text) for text in said), *(each.step for each in calls))
    whole = session.clean_value(Episode("", steps, conversation=trace.conversation))
    clean = {text: step.prompt for text, step in zip(said, whole.steps, strict=False)}
    for called, step in zip(calls, whole.steps[len(said) :], strict=True):
        is_kept_out = is_excluded(step, "", session.settings)
        called.step = replace(step, observation="") if is_kept_out else step
    for thread in trace.threads:
        thread.lines = [(k, text if k == "call" else clean[text]) for k, text in thread.lines]
    return replace(trace, conversation=whole.conversation)
