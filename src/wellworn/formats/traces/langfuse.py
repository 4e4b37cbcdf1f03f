"""Langfuse's traces and observations, from its API, its pages or its exports to blob storage."""

from collections.abc import Iterator

from wellworn.formats.fields import Record, mapping, mappings, text
from wellworn.formats.traces.span import Span, TraceFormat, id_text, parsed, utc_time


def _recognises(record: Record) -> bool:
    [first, *_] = mappings(record.get("data")) or [record]
    if isinstance(first.get("observations"), list):
        return "id" in first or "trace" in first
    return bool(_field(first, "traceId", "trace_id")) and text(first.get("type")).isupper()


def spans(record: Record) -> Iterator[Span]:
    for each in mappings(record.get("data")) or [record]:
        if "observations" not in each:
            yield _span(each, text(_field(each, "traceId", "trace_id")))
            continue
        trace = mapping(each.get("trace")) or each
        yield from (
            _span(one, text(trace.get("id"))) for one in (trace, *mappings(each["observations"]))
        )


def _span(record: Record, trace: str) -> Span:
    failed = record.get("level") == "ERROR"
    is_tool = record.get("type") == "TOOL"
    return Span(
        trace=trace,
        id=text(record.get("id")),
        at=utc_time(_field(record, "startTime", "start_time", "timestamp")),
        input=parsed(record.get("input")),
        output=parsed(record.get("output")),
        tool=text(record.get("name")) if is_tool else "",
        call_id=text(mapping(parsed(record.get("metadata"))).get("tool_call_id")),
        error=text(_field(record, "statusMessage", "status_message")) if failed else None,
        is_root=not _field(record, "parentObservationId", "parent_observation_id"),
        conversation=id_text(_field(record, "sessionId", "session_id")),
        user=id_text(_field(record, "userId", "user_id")),
    )


def _field(record: Record, *spellings: str) -> object:
    return next(filter(None, map(record.get, spellings)), None)


FORMAT = TraceFormat("langfuse", _recognises, spans)
