"""Gemini CLI's chats: lines, in which a message is written again as it grows, or one document.

`$set` and `$patch` records are not applied: a compaction's would erase the work.
"""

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
    Rewind,
    cut_short,
    refused,
)
from wellworn.formats.conversation.tracking import SeenIds
from wellworn.formats.fields import (
    Record,
    content_text,
    instant,
    integer,
    mapping,
    mappings,
    output_text,
    text,
)
from wellworn.formats.format import TranscriptFormat
from wellworn.steps.objections.refusals import is_refusal

_SHELL = "run_shell_command"
_HOOK_CONTEXT = "<hook_context>"
_FOLDER = re.compile(r"(?:working in the directory: |Workspace Directories:\W*?- )(.+)")
# The client's own lines after a command's output. A failed command has the status "success".
_TRAILER_ORDER = ["Process Group PGID", "Background PIDs", "Signal", "Exit Code", "Error"]
_CUT_SHORT = ("Command was cancelled", "Command was automatically cancelled")
_IN_BACKGROUND = ("Command moved to background", "Command is running in background")
_CANCELLED = "[Operation Cancelled] "
_REFERENCED_FILES = "--- Content from referenced files ---"


def _recognises(record: Record) -> bool:
    if record.get("type") == "gemini":
        return "content" in record
    return "sessionId" in record and ("projectHash" in record or "startTime" in record)


class _Reader:
    resumable = True

    def __init__(self) -> None:
        self._spoken = SeenIds()
        self._called = SeenIds()
        self._finished = SeenIds()

    def events(self, record: Record) -> Iterator[Event]:
        if "$rewindTo" in record:
            yield Rewind(to=text(record["$rewindTo"]))
        if "sessionId" in record:
            folder = content_text(record.get("directories")).partition("\n")[0]
            is_delegated = record.get("kind") == "subagent"
            yield ConversationInfo(text(record["sessionId"]), folder, is_delegated)
        for message in mappings(record.get("messages")) or [record]:
            if message.get("type") == "user":
                yield from self._user(message)
            elif message.get("type") == "gemini":
                yield from self._agent(message)
            elif content_text(message.get("content")).startswith("Request cancelled"):
                yield Interruption()

    def _user(self, message: Record) -> Iterator[Event]:
        name, sent = text(message.get("id")), content_text(message.get("content"))
        if not sent or not self._spoken.first_time(name):
            return
        if sent.startswith("<session_context>") and (folder := _FOLDER.search(sent)):
            yield ConversationInfo(folder=folder[1].strip())
        if sent.startswith("<state_snapshot>"):
            return
        typed = content_text(message.get("displayContent")) or sent.partition(_REFERENCED_FILES)[0]
        yield Prompt(typed, instant(message.get("timestamp")), name)
        yield InjectedText(sent)

    def _agent(self, message: Record) -> Iterator[Event]:
        name, words = text(message.get("id")), content_text(message.get("content"))
        if words and self._spoken.first_time(name):
            yield AgentMessage(words)
        for index, call in enumerate(mappings(message.get("toolCalls"))):
            call_id = text(call.get("id")) or f"{name}/{index}"
            if self._called.first_time(name + call_id):
                at = instant(message.get("timestamp"))
                yield Call(call_id, text(call.get("name")), mapping(call.get("args")), at)
            ended = call.get("status") in ("success", "error", "cancelled")
            if ended and self._finished.first_time(name + call_id):
                yield from _result(call_id, call)


def _result(call_id: str, call: Record) -> Iterator[Event]:
    parts = mappings(call.get("result")) or [{}]
    response = mapping(mapping(parts[0].get("functionResponse")).get("response"))
    whole = output_text(response.get("error") or response.get("output"))
    output, _, injected = whole.partition(_HOOK_CONTEXT)
    if output.startswith("<untrusted_context>"):
        output = output.strip().removeprefix("<untrusted_context>\n")
        output = output.removesuffix("</untrusted_context>").removesuffix("\n")
    may_be_refused = call.get("status") == "cancelled" and not output
    if may_be_refused or (
        call.get("status") != "success"
        and is_refusal(output.removeprefix(_CANCELLED).removeprefix("Reason: "))
    ):
        yield refused(call_id, whole)
    elif call.get("status") == "cancelled" or output.startswith(_CUT_SHORT):
        yield cut_short(call_id)
    elif call.get("name") == _SHELL and output.startswith(_IN_BACKGROUND):
        yield Result(call_id)
    elif call.get("name") == _SHELL and call.get("status") == "success":
        yield _shell_result(call_id, output)
    else:
        yield Result(call_id, output, call.get("status") == "success" and "error" not in response)
    yield InjectedText(injected)


def _shell_result(call_id: str, report: str) -> Result:
    lines, trailer = report.rstrip().split("\n"), {}
    for label in _TRAILER_ORDER:
        if lines and lines[-1].startswith(f"{label}: "):
            if label == "Error" and lines[-1] != "Error: (none)":
                break
            trailer[label] = lines.pop().partition(": ")[2]
    output = "\n".join(lines)
    if output.startswith("Command: "):
        output = output.partition("\nOutput: ")[2] or output
    output = output.removeprefix("Output: ").removeprefix("(empty)")
    status = integer(trailer.get("Exit Code", "0"))
    if trailer.get("Signal", "0") not in ("0", "(none)") or status is None:
        return Result(call_id, output, False)
    return Result(call_id, output, status == 0, status)


FORMAT = TranscriptFormat("gemini-cli", _recognises, _Reader)
