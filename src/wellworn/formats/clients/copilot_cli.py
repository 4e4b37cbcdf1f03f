"""GitHub Copilot CLI's session events. A subagent's calls stand among its parent's, and stay so."""

import re
from collections.abc import Iterator

from wellworn.formats.conversation.events import (
    AgentMessage,
    Call,
    ConversationInfo,
    Event,
    InjectedText,
    Interruption,
    Prompt,
    Result,
    cut_short,
    ended_late,
    refused,
)
from wellworn.formats.conversation.tracking import SeenIds
from wellworn.formats.fields import (
    Record,
    arguments,
    instant,
    integer,
    mapping,
    output_text,
    text,
)
from wellworn.formats.format import TranscriptFormat
from wellworn.formats.notices import copilot_exit
from wellworn.steps.objections.refusals import is_refusal
from wellworn.text.patterns import lazy

_KINDS = ("session.start", "session.resume", "user.message", "tool.execution_start")
_SHELLS = ("bash", "powershell")
_SHELL_CONTROL_TOOL = lazy(r"(?:read|write|stop|list)_(?:bash|powershell)")
_BOOKKEEPING_TOOLS = ("report_intent", "update_todo", "sql", "task_complete")
_SHELL_OPTIONS = ("initial_wait", "shellId", "sessionId")
_RUNNING = lazy(r"(?m)^<command [^<>\n]{0,60}?(?:shellId|sessionId|id): ([^\s>]+)[^\n]*>$")
_FEEDBACK = "User feedback:"


def _recognises(record: Record) -> bool:
    return record.get("type") in _KINDS and isinstance(record.get("data"), dict)


class _Reader:
    resumable = True

    def __init__(self) -> None:
        self._seen = SeenIds()
        self._open: dict[str, tuple[str, str]] = {}  # by call: its tool and shell
        self._running: dict[str, str] = {}  # by shell: the call whose command runs in it

    def events(self, record: Record) -> Iterator[Event]:
        data, at = mapping(record.get("data")), record.get("timestamp")
        if not self._seen.first_time(text(record.get("id"))):
            return
        is_main = not (record.get("agentId") or data.get("parentToolCallId"))
        match record.get("type"):
            case "session.start" | "session.resume" | "session.context_changed" if is_main:
                context = mapping(data.get("context")) or data
                yield ConversationInfo(text(data.get("sessionId")), text(context.get("cwd")))
            case "user.message" if is_main:
                if data.get("source") in (None, "user") and not data.get("isAutopilotContinuation"):
                    starts = False if data.get("delivery") == "steering" else None
                    yield Prompt(text(data.get("content")), instant(at), starts_task=starts)
                yield InjectedText(text(data.get("transformedContent")))
            case "hook.end":
                yield InjectedText(text(mapping(data.get("output")).get("additionalContext")))
            case "assistant.message" if is_main:
                yield AgentMessage(text(data.get("content")))
            case "abort" if is_main:
                yield from map(cut_short, (x for x in self._open if self._is_step(x)))
                yield Interruption()
            case "tool.execution_start":
                yield from self._call(data, at)
            case "tool.execution_complete":
                yield from self._result(data)
            case "system.notification":
                told = mapping(data.get("kind"))
                call_id = self._running.get(text(told.get("shellId")))
                if call_id and (code := integer(told.get("exitCode"))) is not None:
                    yield ended_late(call_id, code)

    def _is_step(self, call_id: str) -> bool:
        tool = self._open[call_id][0]
        return tool not in _BOOKKEEPING_TOOLS and not _SHELL_CONTROL_TOOL.fullmatch(tool)

    def _call(self, data: Record, at: object) -> Iterator[Event]:
        call_id, tool = text(data.get("toolCallId")), text(data.get("toolName"))
        given = arguments(data.get("arguments"))
        if server := text(data.get("mcpServerName")):
            tool = f"mcp__{server}__{text(data.get('mcpToolName')) or tool}"
        self._open[call_id] = tool, str(given.get("shellId", given.get("sessionId")))
        if tool in _SHELLS:
            given = {key: value for key, value in given.items() if key not in _SHELL_OPTIONS}
        if self._is_step(call_id):
            yield Call(call_id, tool, given, instant(at))

    def _result(self, data: Record) -> Iterator[Event]:
        call_id, error = text(data.get("toolCallId")), mapping(data.get("error"))
        tool, shell = self._open.pop(call_id, ("", ""))
        output = text(error.get("message")) or output_text(
            mapping(data.get("result")).get("content")
        )
        ok = bool(data.get("success"))
        if _SHELL_CONTROL_TOOL.fullmatch(tool):
            if ok and shell in self._running:
                yield from self._later(tool, shell, output, data)
        elif tool in _BOOKKEEPING_TOOLS:
            return
        elif not ok and (error.get("code") in ("denied", "rejected") or is_refusal(output)):
            yield refused(call_id, output)
            yield Prompt(output.partition(_FEEDBACK)[2], starts_task=False)
        elif tool in _SHELLS and ok:
            output, code, shell = _report(output, data)
            if shell:
                self._running[shell] = call_id
            yield Result(call_id, output, None if code is None else code == 0, code)
        else:
            yield Result(call_id, output, ok)

    def _later(self, tool: str, shell: str, report: str, data: Record) -> Iterator[Event]:
        output, code, _ = _report(report, data)
        if tool.startswith("stop"):
            yield cut_short(self._running.pop(shell))
        elif code is not None:
            yield ended_late(self._running.pop(shell), code, output)
        else:
            yield Result(self._running[shell], output)


def _report(report: str, data: Record) -> tuple[str, int | None, str]:
    """A command's output, and its exit status or else the shell in which it goes on."""
    if ended := copilot_exit(report):  # a failed command has "success": true
        return _without(ended), int(ended[1]), ""
    if running := list(_RUNNING.finditer(report)):
        return _without(running[-1]), None, running[-1][1]
    metrics = mapping(mapping(data.get("toolTelemetry")).get("metrics"))
    code = mapping(data.get("shellExecution")).get("exitCode", metrics.get("exit_code"))
    return report, integer(code), ""


def _without(line: re.Match[str]) -> str:
    return line.string[: line.start()].removesuffix("\n") + line.string[line.end() :]


FORMAT = TranscriptFormat("copilot-cli", _recognises, _Reader)
