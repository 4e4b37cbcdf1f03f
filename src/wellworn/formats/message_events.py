"""Turns one message of OpenAI (chat or Responses), Anthropic or a framework into events."""

import re
from collections.abc import Iterator

from wellworn.errors import FormatError
from wellworn.formats.conversation.events import (
    AgentMessage,
    Call,
    Event,
    InjectedText,
    Prompt,
    Result,
    cut_short,
    refused,
)
from wellworn.formats.fields import (
    Record,
    arguments,
    content_text,
    integer,
    json_object,
    mapping,
    mappings,
    output_text,
    text,
)
from wellworn.formats.framework_messages import as_openai, is_framework_message

_ROLES = {
    **dict.fromkeys(("user", "human"), "user"),
    **dict.fromkeys(("assistant", "ai", "model"), "assistant"),
    **dict.fromkeys(("tool", "function"), "tool"),
    **dict.fromkeys(("system", "developer"), "system"),
}
_CALL_ITEMS = ("function_call", "custom_tool_call", "local_shell_call", "shell_call", "mcp_call")
_CALL_BLOCKS = ("tool_use", "server_tool_use", "mcp_tool_use")
_ERROR = re.compile(
    r"\s*(?:(?i:error|exception|fatal|failed)\s*[:\n-]|Error\b|\w+(?:Error|Exception):"
    r"|Traceback \(most recent|An error occurred)"
)
_EXIT_CODE = re.compile(
    r"(?im)^\W?(?:exit[ _]?(?:code|status)|(?:process )?exited with code):? (-?\d{1,10})\W?$"
)
# What the OpenAI Agents SDK, Pydantic AI and LangChain answer when a person says no.
_REFUSALS = (
    *("Tool execution was not approved.", "The tool call was denied."),
    "User rejected the tool call",
)
_EXIT_CODE_KEYS = ("exit_code", "exitCode", "returncode", "return_code")
_EDGE = 200  # a tool reports its exit code in its first lines or its last


def is_message(record: Record) -> bool:
    kind = text(record.get("type"))
    if is_framework_message(record):
        return True
    if "role" in record:
        return any(key in record for key in ("content", "tool_calls", "function_call"))
    return kind in _CALL_ITEMS or kind.removesuffix("_output") in _CALL_ITEMS


def message_events(message: Record) -> Iterator[Event]:
    return (event for each in as_openai(message) for event in _events(each))


def _events(message: Record) -> Iterator[Event]:
    role, kind, content = _role(message), text(message.get("type")), message.get("content")
    if role == "assistant":
        yield from _assistant(message)
    elif role == "user":
        results = [block for block in mappings(content) if block.get("type") == "tool_result"]
        yield from map(_block_result, results)
        yield Prompt(content_text(content), starts_task=False if results else None)
    elif role == "tool":
        yield _tool_message(message)
    elif role == "system":
        yield InjectedText(content_text(content))
    elif kind in _CALL_ITEMS:
        yield from _call_item(message)
    elif kind.endswith("_call_output"):
        yield _result(text(message.get("call_id") or message.get("id")), message.get("output"))


def _tool_message(message: Record) -> Result:
    call_id = text(message.get("tool_call_id") or message.get("name"))
    status, content = message.get("status"), message.get("content")
    if status == "cancelled":
        return cut_short(call_id)
    if status == "declined":
        return refused(call_id, "")
    return _result(call_id, content, failed=status == "error" or None)


def _role(message: Record) -> str | None:
    if (given := message.get("role")) is None:
        return None
    if (role := _ROLES.get(text(given).strip().lower())) is None:
        raise FormatError(f"the role {text(given)[:40]!r} is not user, assistant, tool or system")
    return role


def _assistant(message: Record) -> Iterator[Event]:
    blocks = mappings(message.get("content"))
    yield AgentMessage(content_text(message.get("content")))
    for block in blocks:
        if block.get("type") in _CALL_BLOCKS:
            name = _qualified(block.get("server_name"), block.get("name"))
            yield Call(text(block.get("id")), name, arguments(block.get("input")))
        elif text(block.get("type")).endswith("tool_result"):
            yield _block_result(block)
    for call in mappings(message.get("tool_calls")) or mappings([message.get("function_call")]):
        function = mapping(call.get("function") or call.get("custom")) or call
        name = text(function.get("name"))
        given = function.get("arguments") or function.get("input") or function.get("args")
        yield Call(text(call.get("id")) or name, name, arguments(given))


def _call_item(item: Record) -> Iterator[Event]:
    call_id = text(item.get("call_id") or item.get("id"))
    name = _qualified(item.get("server_label"), item.get("name") or "shell")
    given = item.get("arguments") or item.get("input") or item.get("action")
    yield Call(call_id, name, arguments(given))
    if item["type"] == "mcp_call":
        yield _result(call_id, item.get("error") or item.get("output"), bool(item.get("error")))


def _qualified(server: object, tool: object) -> str:
    return f"mcp__{server}__{text(tool)}" if text(server) else text(tool)


def _block_result(block: Record) -> Result:
    failed = block.get("is_error")
    return _result(text(block.get("tool_use_id")), block.get("content"), failed is True or None)


def _result(call_id: str, content: object, failed: bool | None = None) -> Result:
    """A call's result. Most formats have no field for failure, so it is read from the output."""
    parts = mappings(content)
    if parts and all("outcome" in part and "stdout" in part for part in parts):  # the shell tool
        output = "".join(text(part["stdout"]) + text(part.get("stderr")) for part in parts)
        code = integer(mapping(parts[-1]["outcome"]).get("exit_code"))
        return Result(call_id, output, code == 0, code)
    output = output_text(content)
    if output.startswith(_REFUSALS):
        return refused(call_id, "")
    report = json_object(output)
    if (code := _exit_code(output, report)) is not None:
        printed = "\n".join(
            filter(None, (text(report.get(k)) for k in ("output", "stdout", "stderr")))
        )
        return Result(call_id, printed or output, code == 0 and not failed, code)
    if failed is None:
        denied = report.get("success") is False or report.get("ok") is False
        failed = bool(_ERROR.match(output) or report.get("error") or denied)
    return Result(call_id, output, not failed)


def _exit_code(output: str, report: Record) -> int | None:
    fields = report | mapping(report.get("metadata"))
    for key in _EXIT_CODE_KEYS:
        if (code := integer(fields.get(key))) is not None:
            return code
    status = _EXIT_CODE.search(output[:_EDGE]) or _EXIT_CODE.search(output[-_EDGE:])
    return int(status[1]) if status else None
