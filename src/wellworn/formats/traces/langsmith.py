"""LangSmith's runs: one a record, or with their children inside."""

from collections.abc import Iterator

from wellworn.formats.fields import Record, mapping, mappings, text
from wellworn.formats.traces.span import Span, TraceFormat, id_text, parsed, utc_time


def _recognises(record: Record) -> bool:
    [first, *_] = mappings(record.get("runs")) or [record]
    return "run_type" in first


def spans(record: Record, trace: str = "") -> Iterator[Span]:
    for run in mappings(record.get("runs")) or [record]:
        extra, outputs = mapping(parsed(run.get("extra"))), parsed(run.get("outputs"))
        about = mapping(extra.get("metadata"))
        names = (id_text(about.get(key)) for key in ("thread_id", "session_id", "conversation_id"))
        error = text(run.get("error")).partition("Traceback (most recent call last)")[0].strip()
        own = trace or text(run.get("trace_id") or run.get("id"))
        yield Span(
            trace=own,
            id=text(run.get("id")),
            at=utc_time(run.get("start_time")),
            input=parsed(run.get("inputs")),
            output=outputs,
            tool=text(run.get("name")) if run.get("run_type") == "tool" else "",
            call_id=text(extra.get("tool_call_id") or about.get("tool_call_id")),
            error=(error or text(run["error"])) if run.get("error") else None,
            is_root=not (trace or run.get("parent_run_id")),
            is_pending=error.startswith("GraphInterrupt"),
            conversation=next(filter(None, names), ""),
            user=id_text(about.get("user_id")),
        )
        for child in mappings(run.get("child_runs")):
            yield from spans(child, own)


FORMAT = TraceFormat("langsmith", _recognises, spans)
