"""OpenTelemetry's spans: OTLP as JSON, or what the Python SDK's console exporter prints."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime

from wellworn.formats.fields import Record, mapping, mappings, output_text, text
from wellworn.formats.traces.span import Span, TraceFormat, id_text, parsed, utc_time
from wellworn.model.instant import Instant

NAME = "opentelemetry"

# The GenAI conventions first; then Pydantic AI's, LangSmith's, Langfuse's and OpenInference's.
_INPUT = (
    *("gen_ai.tool.call.arguments", "gen_ai.input.messages", "pydantic_ai.all_messages"),
    *("tool_arguments", "gen_ai.prompt", "langfuse.observation.input", "input.value"),
)
_OUTPUT = (
    *("gen_ai.tool.call.result", "gen_ai.output.messages", "tool_response"),
    *("gen_ai.completion", "langfuse.observation.output", "output.value"),
)
_KIND = (
    *("gen_ai.operation.name", "langsmith.span.kind", "langfuse.observation.type"),
    "openinference.span.kind",
)
_CONVERSATION = ("gen_ai.conversation.id", "langsmith.metadata.thread_id", "session.id")
_USER = ("user.id", "enduser.id", "langfuse.user.id", "langsmith.metadata.user_id")
_FAILED = (2, "STATUS_CODE_ERROR", "ERROR")


def _recognises(record: Record) -> bool:
    return "resourceSpans" in record or "span_id" in mapping(record.get("context"))


def spans(record: Record) -> Iterator[Span]:
    if "resourceSpans" not in record:
        context = mapping(record.get("context"))
        ids = (text(context.get(key)).removeprefix("0x") for key in ("trace_id", "span_id"))
        yield _span(record, *ids, at=utc_time(record.get("start_time")))
    for resource in mappings(record.get("resourceSpans")):
        for scope in mappings(resource.get("scopeSpans")):
            for span in mappings(scope.get("spans")):
                ids = (text(span.get(key)).lower() for key in ("traceId", "spanId"))
                yield _span(span, *ids, at=_from_nanoseconds(span.get("startTimeUnixNano")))


def _span(span: Record, trace: str, id: str, *, at: Instant | None) -> Span:
    said, status = _attributes(span), mapping(span.get("status"))
    events = [_attributes(event) for event in mappings(span.get("events"))]

    def first(*keys: str) -> object:
        return next((said[key] for key in keys if said.get(key) is not None), None)

    kind = text(first(*_KIND)).lower()
    tool = text(first("gen_ai.tool.name", "tool.name"))
    is_tool = kind in ("execute_tool", "tool") or bool(tool and not kind)
    error = None
    if status.get("code", status.get("status_code")) in _FAILED or "error.type" in said:
        told = (status.get("message"), status.get("description"), said.get("error.type"))
        raised = (event.get("exception.message") for event in events)
        error = next(filter(None, map(text, (*raised, *told))), "")
    elif said.get("langfuse.observation.level") == "ERROR":
        error = text(said.get("langfuse.observation.status_message"))
    denials = (event for event in events if event.get("pydantic_ai.approval.approved") is False)
    return Span(
        trace=trace,
        id=id,
        at=at,
        input=parsed(first(*_INPUT)),
        output=parsed(first(*_OUTPUT)),
        instructions=output_text(parsed(said.get("gen_ai.system_instructions"))),
        tool=(tool or text(span.get("name")).removeprefix("execute_tool ")) if is_tool else "",
        call_id=text(said.get("gen_ai.tool.call.id")),
        error=error,
        is_root=not (span.get("parentSpanId") or span.get("parent_id")),
        is_pending="pydantic_ai.tool.deferral.name" in said,
        refused=tuple(text(event.get("gen_ai.tool.call.id")) for event in denials),
        conversation=id_text(first(*_CONVERSATION)),
        user=id_text(first(*_USER)),
        outcome=text(said.get("wellworn.outcome")),
    )


def _attributes(holder: Record) -> Record:
    given = holder.get("attributes")
    return given if isinstance(given, dict) else _pairs(given)


def _pairs(pairs: object) -> Record:
    return {text(pair.get("key")): _value(pair.get("value")) for pair in mappings(pairs)}


def _value(any_value: object) -> object:
    kind, value = next(iter(mapping(any_value).items()), ("", None))
    if kind == "arrayValue":
        return [_value(each) for each in mappings(mapping(value).get("values"))]
    if kind == "kvlistValue":
        return _pairs(mapping(value).get("values"))
    with suppress(ValueError):
        return int(value) if kind == "intValue" and isinstance(value, str) else value
    return None


def _from_nanoseconds(value: object) -> Instant | None:
    with suppress(ValueError, OverflowError, OSError):
        if microseconds := int(id_text(value)) // 1000:
            return Instant.of(datetime.fromtimestamp(microseconds / 1e6, UTC))
    return None


FORMAT = TraceFormat(NAME, _recognises, spans)
