"""OpenCode's sessions: the document that it exports, or the same a message at a time."""

from collections.abc import Iterator
from datetime import UTC, datetime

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
    refused,
)
from wellworn.formats.fields import Record, integer, mapping, mappings, output_text, text
from wellworn.formats.format import TranscriptFormat
from wellworn.model.instant import Instant
from wellworn.steps.objections.refusals import is_refusal

_SHELLS = ("bash", "shell")
_KEYS = {
    "filePath": "file_path",
    "oldString": "old_string",
    "newString": "new_string",
    "patchText": "input",
}
"""OpenCode's argument names, with the usual ones by which `steps.files` recognises an edit."""
_USERS_OWN_CALL = "The following tool was executed by the user"
_DENIED = ("The user has specified a rule", "The user dismissed")
_FEEDBACK = "with the following feedback:"


def _recognises(record: Record) -> bool:
    info = mapping(record.get("info"))
    return "directory" in info and isinstance(record.get("messages"), list)


class _Reader:
    resumable = True

    def __init__(self) -> None:
        self._is_users_own = False

    def events(self, record: Record) -> Iterator[Event]:
        info = mapping(record.get("info"))
        if "messages" not in record:
            yield from self._message(info, mappings(record.get("parts")))
            return
        parent, folder = text(info.get("parentID")), text(info.get("directory"))
        yield ConversationInfo(parent or text(info.get("id")), folder, bool(parent))
        reverted = mapping(info.get("revert")).get("messageID")
        for message in mappings(record.get("messages")):
            if reverted and mapping(message.get("info")).get("id") == reverted:
                break
            yield from self._message(mapping(message.get("info")), mappings(message.get("parts")))

    def _message(self, info: Record, parts: list[Record]) -> Iterator[Event]:
        at = _time(mapping(info.get("time")).get("created"))
        if info.get("role") == "user":
            yield from self._user(parts, at)
        elif info.get("summary") is not True and not self._is_users_own:
            for part in parts:
                if part.get("type") == "text":
                    yield AgentMessage(text(part.get("text")))
                elif part.get("type") == "tool":
                    yield from _tool(part, at)
            if mapping(info.get("error")).get("name") == "MessageAbortedError":
                yield Interruption()

    def _user(self, parts: list[Record], at: Instant | None) -> Iterator[Event]:
        texts = [part for part in parts if part.get("type") == "text"]
        added = [text(part.get("text")) for part in texts if part.get("synthetic")]
        typed = [part for part in texts if not (part.get("synthetic") or part.get("ignored"))]
        words = "\n".join(text(part.get("text")) for part in typed).strip()
        self._is_users_own = _USERS_OWN_CALL in added
        inside = words[1:-1]
        if words == f'"{inside}"' and '"' not in inside.replace('\\"', ""):
            words = inside.replace('\\"', '"')  # `opencode run` quotes its argument
        yield Prompt(words, at)  # without its id, which is another in a fork
        yield from map(InjectedText, added)


def _tool(part: Record, at: Instant | None) -> Iterator[Event]:
    call_id, tool = text(part.get("callID")), text(part.get("tool"))
    state = mapping(part.get("state"))
    status, details = state.get("status"), mapping(state.get("metadata"))
    given = {_KEYS.get(key, key): value for key, value in mapping(state.get("input")).items()}
    if status == "pending":
        return
    yield Call(call_id, tool, given, _time(mapping(state.get("time")).get("start")) or at)
    output, error = output_text(state.get("output")), output_text(state.get("error"))
    if status == "error" and (is_refusal(error) or error.startswith(_DENIED)):
        yield refused(call_id, error)
        yield Prompt(error.partition(_FEEDBACK)[2], starts_task=False)
    elif details.get("interrupted") or error == "Tool execution aborted":
        yield cut_short(call_id)
    elif status == "error":
        yield Result(call_id, error, False)
    elif status == "completed" and tool in _SHELLS:
        yield _shell_result(call_id, output, integer(details.get("exit")))
    elif status == "completed":
        yield Result(call_id, output, True)


def _shell_result(call_id: str, output: str, code: int | None) -> Result:
    """A command's result. A failed one is "completed" too, and a stopped one has no exit code."""
    output = output.removeprefix("(no output)")
    if code is not None:
        return Result(call_id, output, code == 0, code)
    if "\nUser aborted the command" in output:
        return cut_short(call_id)
    return Result(call_id, output, False if "tool terminated command" in output else None)


def _time(value: object) -> Instant | None:
    if not (milliseconds := integer(value)):
        return None
    try:
        return Instant.of(datetime.fromtimestamp(milliseconds / 1000, UTC))
    except (OverflowError, OSError, ValueError):
        return None


FORMAT = TranscriptFormat("opencode", _recognises, _Reader)
