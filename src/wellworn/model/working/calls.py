"""A tool call, and the labels, blockers and findings that working memory derives from it."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from wellworn.errors import InputError
from wellworn.model.codec import from_data, json_or_text, to_data
from wellworn.model.ids import derived_id
from wellworn.model.instant import Instant, now
from wellworn.model.working import limits
from wellworn.model.working.items import OBSERVED_FOCUS, OBSERVED_RESULT, Blocker, Resource, new_id
from wellworn.redaction import Redactor
from wellworn.text.frame import without_advice
from wellworn.text.plain import one_line

_FOCUS_LENGTH = 96
_LIST_ITEM_LENGTH = 48
_LIST_ITEMS = 3
_FOCUS_KEYS = (
    *("path", "paths", "url", "query", "command", "task_id", "task_ids"),
    *("name", "title", "ref", "status", "operation", "text", "prompt"),
)
# What makes two calls of one tool attempts at the same thing.
_TARGET_KEYS = ("command", "cmd", "path", "file_path", "paths", "url", "query")

# Words in the tool's name, then the label with a focus and without. The first fit wins.
_LABELS = (
    (("search",), "Searched for {focus}", "Ran {name}"),
    (("read", "view"), "Inspected {focus}", "Inspected output from {name}"),
    (("write", "save", "patch", "edit"), "Updated {focus}", "Updated content with {name}"),
    (("fetch",), "Fetched {focus}", "Fetched content with {name}"),
    (("shell", "command", "terminal", "process"), "Ran command {focus}", "Ran {name}"),
    (("task",), "Updated task context for {focus}", "Updated task state with {name}"),
    (("",), "Ran {name} for {focus}", "Ran {name}"),
)
_FAILED = " (failed)"

_WEB_CONFIDENCE = 0.66
_CHECK_CONFIDENCE = 0.62
# The wire format fixes this rule, so it is not `shell.job`.
_CHECK_WORDS = ("test", "check", "clippy", "build", "lint", "verify", "validate")


@dataclass(frozen=True, slots=True, kw_only=True)
class ToolCall:
    id: str = field(default_factory=new_id)
    name: str
    arguments: str | dict[str, Any] | list[Any] = ""
    """JSON as text, or the data itself."""
    result: str = ""
    success: bool = True
    duration_ms: int = 0
    timestamp: Instant = field(default_factory=now)

    @classmethod
    def from_wire(cls, document: Mapping[str, Any]) -> ToolCall:
        return from_data(cls, document, "not a tool call")

    def to_wire(self) -> dict[str, Any]:
        return {**to_data(self), "arguments": _as_text(self.arguments)}


def checked_call(call: ToolCall | Mapping[str, Any], redactor: Redactor) -> ToolCall:
    """The call with its types checked, its arguments as text, and no secret."""
    if isinstance(call, ToolCall):
        call = {name: getattr(call, name) for name in call.__dataclass_fields__}
    if isinstance(call, Mapping):
        call = {name: value for name, value in call.items() if value is not None}
        if isinstance(call.get("result"), dict | list):
            call["result"] = _as_text(redactor.data(call["result"]))
    given = ToolCall.from_wire(call)
    text = _as_text(given.arguments)
    data = json_or_text(text)
    as_step = {"action": given.name, "input": data, "observation": without_advice(given.result)}
    step = redactor.data(as_step | {"ok": given.success})
    safe = step["input"]
    return ToolCall(
        id=redactor.text(given.id),
        name=redactor.text(given.name),
        arguments=redactor.text(text) if safe == data or data is text else _as_text(safe),
        result=step["observation"],
        success=given.success,
        duration_ms=given.duration_ms,
        timestamp=given.timestamp,
    )


def _as_text(arguments: object) -> str:
    if isinstance(arguments, str):
        return arguments
    try:
        return json.dumps(arguments, ensure_ascii=False, separators=(",", ":"), default=str)
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError(f"a tool call's data cannot be written as JSON: {error}") from error


def focus(call: ToolCall) -> str | None:
    """The most informative argument, such as the path or the query, shortened."""
    text = _as_text(call.arguments).strip()
    if text in ("", "{}"):
        return None
    return _excerpt(json_or_text(text), _FOCUS_LENGTH) or limits.cut(one_line(text), _FOCUS_LENGTH)


def _excerpt(value: object, limit: int) -> str | None:
    if isinstance(value, str):
        line = one_line(value)
        return None if line in ("", "None") else limits.cut(line, limit)
    if isinstance(value, list):
        found = (_excerpt(item, _LIST_ITEM_LENGTH) for item in value)
        shown = [item for item in found if item][:_LIST_ITEMS]
        more = len(value) - len(shown)
        return ", ".join(shown) + (f" (+{more} more)" if more else "") if shown else None
    if isinstance(value, dict):
        return next(filter(None, (_excerpt(value.get(key), limit) for key in _FOCUS_KEYS)), None)
    return None if value is None else json.dumps(value)


def label(call: ToolCall) -> str:
    return _activity(call) + ("" if call.success else _FAILED)


def _activity(call: ToolCall) -> str:
    name = call.name.lower()
    if "task_update_status" in name:
        return _status_change(json_or_text(call.arguments))
    name = "fetch" if name == "web" else name
    _, focused, bare = next(row for row in _LABELS if any(word in name for word in row[0]))
    about = focus(call)
    return (focused if about else bare).format(focus=about, name=call.name.replace("_", " "))


def _status_change(arguments: object) -> str:
    given = arguments if isinstance(arguments, dict) else {}
    task = _excerpt(given.get("task_id"), _FOCUS_LENGTH) or "task"
    status = (_excerpt(given.get("status"), _FOCUS_LENGTH) or "updated").lower()
    status = status.replace("_", " ").replace("-", " ")
    spaced = {"inprogress": "in progress", "notstarted": "not started"}
    return f"Updated task {task} to {spaced.get(status, status)}"


def target(call: ToolCall) -> str:
    """The command, file or address that the call was about; empty if it names none."""
    arguments = json_or_text(call.arguments)
    if isinstance(arguments, dict):
        arguments = next((arguments[key] for key in _TARGET_KEYS if arguments.get(key)), "")
    if isinstance(arguments, list):
        arguments = " ".join(map(str, arguments))
    return one_line(str(arguments or ""))


def failure_id(call: ToolCall) -> str:
    """The id of the blocker that this call opens if it fails, and resolves if it succeeds."""
    return str(derived_id("tool failure", call.name, target(call)))


def failure_texts(call: ToolCall) -> tuple[str, str]:
    """The summary and the detail of the blocker that a failed call opens."""
    tried = limits.cut(target(call), _FOCUS_LENGTH)
    lead = f"`{tried}`: " if tried else ""
    summary = f"Tool '{limits.cut(call.name, _FOCUS_LENGTH)}' failed"
    return summary, lead + limits.cut_middle(call.result, limits.RESOURCE_VALUE - len(lead))


def resolves(call: ToolCall, blocker: Blocker, resources: Iterable[Resource]) -> bool:
    """Whether this successful call is the one whose failure opened the blocker."""
    if blocker.stated or blocker.status == "resolved":
        return False
    if blocker.id == failure_id(call):
        return True
    # A blocker written by another program has a random id, but shares its text with a resource.
    failed = (label(call) + _FAILED, blocker.detail)
    return any((resource.label, resource.value) == failed for resource in resources)


def evidence(call: ToolCall) -> list[str]:
    room = limits.EVIDENCE - len(OBSERVED_RESULT)
    parts = {OBSERVED_FOCUS: focus(call), OBSERVED_RESULT: limits.cut_output(call.result, room)}
    return [lead + text for lead, text in parts.items() if text]


def finding_confidence(call: ToolCall) -> float | None:
    """The confidence of the finding from a successful look-up or check; else None."""
    name, about = call.name.lower(), (focus(call) or "").lower()
    if call.success and name in ("web", "web_search", "fetch"):
        return _WEB_CONFIDENCE
    if call.success and name in ("shell", "command") and any(w in about for w in _CHECK_WORDS):
        return _CHECK_CONFIDENCE
    return None
