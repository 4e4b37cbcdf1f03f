"""Codex's rollouts.

A rollout tells of most things twice: as what the model saw (`response_item`) and as what the
client did (`event_msg`). Which of the two is complete depends on the version and on the model,
so both are read, and matched by the call's id.
"""

from collections.abc import Iterator

from wellworn.formats.clients.codex_scripts import Scripts
from wellworn.formats.clients.codex_tools import (
    EXIT_CODE,
    HEADER,
    RUNNING,
    plain_result,
    without_limits,
)
from wellworn.formats.conversation.boilerplate import without_context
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
    UnreadableCall,
)
from wellworn.formats.conversation.tracking import SeenIds
from wellworn.formats.fields import (
    Record,
    arguments,
    content_text,
    instant,
    integer,
    json_object,
    mapping,
    output_text,
    text,
)
from wellworn.formats.format import TranscriptFormat
from wellworn.model.instant import Instant

_SHELL = "exec_command"
_HOSTED_CALLS = ("web_search_call", "tool_search_call", "image_generation_call")
_OWN_AGENTS = ("guardian", "guardian_review", "memory_consolidation", "compact")
_UNREADABLE = "Work handed to a subagent"
_EDITOR_REQUEST = "## My request for Codex:"


def _recognises(record: Record) -> bool:
    kinds = ("session_meta", "response_item", "event_msg", "turn_context")
    return record.get("type") in kinds and isinstance(record.get("payload"), dict)


class _Reader:
    def __init__(self) -> None:
        self.resumable = True
        self._called = SeenIds()
        self._finished = SeenIds()
        self._named = False
        self._own_from = 0  # a subagent's rollout may open with a copy of its parent's
        self._inherited = ""  # the parent's request, from that copy
        self._running: dict[str, tuple[str, list[str]]] = {}  # by process: its call and output
        self._polls: dict[str, str] = {}  # the process that each call of write_stdin polls
        self._scripts = Scripts()
        self._is_clients_own = False  # an agent of Codex's own, such as its approval reviewer
        self._path = ""  # a subagent's address

    def events(self, record: Record) -> Iterator[Event]:
        kind, payload = record.get("type"), mapping(record.get("payload"))
        self._scripts.have_items |= "ordinal" in record  # both came with paginated histories
        if kind == "session_meta" and not self._named:
            self._named = True
            self.resumable = not payload.get("parent_thread_id")
            self._own_from = integer(payload.get("subagent_history_start_ordinal")) or 0
            name = payload.get("session_id") or payload.get("parent_thread_id") or payload.get("id")
            source = mapping(payload.get("source"))
            role = mapping(source.get("subagent")).get("other") or source.get("subagent")
            roles = (role, payload.get("thread_source"))
            self._is_clients_own = "internal" in source or any(x in _OWN_AGENTS for x in roles)
            self._path = text(payload.get("agent_path"))
            is_delegated = not self.resumable or "subagent" in source
            yield ConversationInfo(text(name), text(payload.get("cwd")), is_delegated)
        elif self._is_clients_own:
            return
        elif (integer(record.get("ordinal")) or 0) < self._own_from:
            if payload.get("role") == "user":
                asked = without_context(content_text(payload.get("content")))
                self._inherited = asked or self._inherited
        elif kind == "turn_context":
            yield ConversationInfo(folder=text(payload.get("cwd")))
        elif kind == "event_msg":
            yield from self._event(payload, instant(record.get("timestamp")))
        elif kind == "response_item":
            yield from self._response(payload, instant(record.get("timestamp")))

    def _event(self, event: Record, at: Instant | None) -> Iterator[Event]:
        item = mapping(event.get("item")) if event.get("type") == "item_completed" else event
        call_id = text(item.get("id") or item.get("call_id"))
        words = text(item.get("message")) or content_text(item.get("content"))
        match item.get("type"):
            case "UserMessage" | "user_message":
                yield Prompt(words.rpartition(_EDITOR_REQUEST)[2], at)
            case "thread_rolled_back":
                yield Rewind(integer(item.get("num_turns")) or 0)
            case "AgentMessage" | "agent_message":
                yield AgentMessage(words)
            case "turn_aborted":
                yield from self._scripts.abandon()
                yield Interruption()
            case "CommandExecution" | "exec_command_end" if item.get("source") != "user_shell":
                call = Call(call_id, _SHELL, {"command": item.get("command")}, at)
                yield from self._completed(call, item, text(item.get("aggregated_output")))
            case "FileChange":
                call = Call(call_id, "apply_patch", {"input": _patch(item.get("changes"))}, at)
                output = text(item.get("stdout")) + text(item.get("stderr"))
                yield from self._completed(call, item, output)
            case "McpToolCall":
                name = f"mcp__{text(item.get('server'))}__{text(item.get('tool'))}"
                output = output_text(
                    mapping(item.get("result")).get("content") or item.get("error")
                )
                call = Call(call_id, name, arguments(item.get("arguments")), at)
                yield from self._completed(call, item, output)

    def _completed(self, call: Call, item: Record, output: str) -> Iterator[Event]:
        if self._called.first_time(call.id):  # so a script made it
            self._scripts.have_items |= "call_id" not in item
            self._scripts.have_command_items = True
            yield call
        if self._finished.first_time(call.id):
            code, status = integer(item.get("exit_code")), item.get("status")
            ok = status != "failed" if code is None else code == 0
            yield Result(call.id, output, ok, code, declined=status == "declined")

    def _response(self, item: Record, at: Instant | None) -> Iterator[Event]:
        match item.get("type"):
            case "message" if item.get("role") != "assistant":
                yield InjectedText(content_text(item.get("content")))
            case "message" if self._path:  # older versions log a brief as the subagent's message
                letter = json_object(content_text(item.get("content")))
                if letter.get("recipient") == self._path and letter.get("trigger_turn"):
                    yield Prompt(text(letter.get("content")), at)
            case "agent_message":
                # A subagent's brief is usually encrypted.
                heading, _, brief = content_text(item.get("content")).partition("Payload:")
                if "NEW_TASK" in heading:
                    yield Prompt(
                        brief.strip() or self._inherited or _UNREADABLE, at, starts_task=True
                    )
            case "function_call" | "custom_tool_call" | "local_shell_call":
                yield from self._call(item, at)
            case "function_call_output" | "custom_tool_call_output":
                if (call_id := text(item.get("call_id"))) in self._scripts:
                    yield from self._scripts.output(call_id, item.get("output"))
                else:
                    yield from self._output(call_id, output_text(item.get("output")))
            case str(kind) if kind.endswith("_call") and kind not in _HOSTED_CALLS:
                yield UnreadableCall()

    def _call(self, item: Record, at: Instant | None) -> Iterator[Event]:
        call_id, name = text(item.get("call_id")), text(item.get("name")) or _SHELL
        given = arguments(item.get("arguments") or item.get("input") or item.get("action"))
        if (namespace := text(item.get("namespace"))).startswith("mcp__"):
            name = f"{namespace.rstrip('_')}__{name}"
        if name == "write_stdin":
            self._polls[call_id] = str(given.get("session_id"))
        elif not self._called.first_time(call_id):
            return
        elif name == "exec":
            self._scripts.begin(call_id, text(given.get("input") or given.get("code")), at)
        elif name == "wait":
            self._scripts.wait(call_id, str(given.get("cell_id")))
        else:
            yield Call(call_id, name, without_limits(given), at)

    def _output(self, call_id: str, output: str) -> Iterator[Event]:
        polled = self._polls.pop(call_id, None)
        header = HEADER.match(output)
        if polled is not None and not (header and polled in self._running):
            return
        call_id, chunks = self._running.pop(polled) if polled is not None else (call_id, [])
        if call_id in self._finished:
            return
        if header and (process := RUNNING.search(header[0])):
            chunks.append(output[header.end() :])
            self._running[process[1]] = (call_id, chunks)
            return
        self._finished.first_time(call_id)
        if header and (status := EXIT_CODE.search(header[0])):
            whole = "".join([*chunks, output[header.end() :]])
            yield Result(call_id, whole, status[1] == "0", int(status[1]))
        else:
            yield plain_result(call_id, output[header.end() if header else 0 :])


def _patch(changes: object) -> str:
    """The changes as the input of `apply_patch`, so that the step is recognised as an edit."""
    lines = ["*** Begin Patch"]
    for path, change in mapping(changes).items():
        kind, content = mapping(change).get("type"), text(mapping(change).get("content"))
        if kind == "add":
            lines += [f"*** Add File: {path}", *(f"+{line}" for line in content.splitlines())]
        elif kind == "delete":
            lines.append(f"*** Delete File: {path}")
        else:
            diff = text(mapping(change).get("unified_diff"))
            lines += [f"*** Update File: {path}", *diff.splitlines()]
    return "\n".join([*lines, "*** End Patch"])


FORMAT = TranscriptFormat("codex", _recognises, _Reader)
