"""What wellworn must know of a client: its events, its answers and its files.

The clients share much of Claude Code's protocol, which is therefore the default.
"""

import json
import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, ClassVar, Literal, NamedTuple

Payload = Mapping[str, Any]
"""An event's JSON. After `Client.normalised` it has the fields that Claude Code sends:

`session_id`, `cwd` and `transcript_path`; `agent_id` in a subagent; `source` at a start; `prompt`;
and `tool_name` and `tool_input` around a tool. `hook_event_name`, a key of `Client.hooks`, is read
first, so it must arrive under that name.
"""
SettingsReader = Callable[[Path], Payload]
Kind = Literal["start", "prompt", "before_tool", "after_tool", "end"]

SERVER = "wellworn"
"""The name of our MCP server in a client's settings."""
OPENING_TOOL = "wellworn_open"
OWN_FILE = "Written by `wellworn setup`, which replaces or deletes this file whole."
"""The comment at the top of each of `Client.own_files`."""
TIMEOUT_SECONDS = 10
"""What a client allows a hook. The hook gives up sooner by itself."""
_TAIL_BYTES = 2_000_000  # a call's record is among the last, and may hold a long output


class Hook(NamedTuple):
    """One of a client's events that wellworn listens to."""

    kind: Kind
    timeout: int = TIMEOUT_SECONDS
    """In the client's own unit: seconds, or milliseconds for Gemini CLI."""
    every_tool: bool = False
    """Whether it runs after every tool, not just the shell. Each event costs a process."""
    also: tuple[str, ...] = ()
    """The tools that it runs for besides the shell."""


class ToolResult(NamedTuple):
    """The result of a tool call, as a hook event reports it."""

    command: str
    """Empty for another tool than the shell."""
    output: str
    failed: bool


class SettingsTable(NamedTuple):
    """A table in one of a client's files."""

    path: Path
    keys: tuple[str, ...]


class HookCommand(NamedTuple):
    """How the hook is started."""

    words: list[str]
    line: str
    """The same for this system's shell, which on Windows is PowerShell."""
    is_for_project: bool


class Fault(NamedTuple):
    """Something in a client's settings that keeps the hooks from running, and what to do."""

    problem: str
    remedy: str


class Client(ABC):
    name: str
    title: str
    program: str
    shell_tools: tuple[str, ...]
    hooks: ClassVar[Mapping[str, Hook]]
    """By the client's name for the event."""
    takes_context_at_start = True
    """Whether a hook can add text at a conversation's start. If not, it goes with a prompt."""
    shell_is_confined = False
    """Whether the agent's commands usually run in a sandbox that cannot reach the store."""
    delegating_tools: tuple[str, ...] = ()
    """The tools that start a subagent with a `prompt`, which gets no event of its own."""
    groups_hooks = True
    """Whether its file lists an event's hooks in groups, each under one matcher."""
    takes_context_before_command = True
    """Whether a hook can add a note to a command without stopping it."""
    takes_corrections = False
    """Whether a hook can change a command and say so, without granting it a permission."""
    project_variable = ""
    """For a client whose `cwd` follows the agent's shell: the variable with its first folder."""
    compaction_mark = b""
    """For a client with no event after a compaction: what it then writes to its transcript."""

    @abstractmethod
    def home(self) -> Path:
        """The client's folder of settings for this user."""

    @abstractmethod
    def hooks_file(self, root: Path | None) -> Path:
        """The file that lists the hooks of the project at `root`, or with None the user's."""

    @abstractmethod
    def servers(self, root: Path | None) -> SettingsTable:
        """Where its MCP servers are listed."""

    @abstractmethod
    def tool_result(self, payload: Payload) -> ToolResult | None:
        """The result of the tool call in this event; None if it was interrupted."""

    def is_the_caller(self, payload: Payload) -> bool:
        """Whether this client sent the event. Other clients read its settings and run its hooks."""
        return True

    def normalised(self, payload: Payload) -> Payload:
        """The event with the fields that `Payload` lists."""
        return payload

    def failed_in_background(self, payload: Payload) -> ToolResult | None:
        """The command whose failure this prompt announces, if it is such a notice."""
        return None

    def started_in(self) -> Path | None:
        """The folder that the conversation began in, if `project_variable` tells."""
        folder = self.project_variable and os.environ.get(self.project_variable)
        return Path(folder) if folder else None

    def transcripts(self, payload: Payload) -> list[Path]:
        """The transcripts that may have grown when a turn or a subagent ends."""
        path = text(payload, "agent_transcript_path") or text(payload, "transcript_path")
        return [Path(path)] if path else []

    def answer(self, event: str, context: str, notice: str) -> dict[str, object]:
        answer: dict[str, object] = {"systemMessage": notice} if notice else {}
        if context:
            answer["hookSpecificOutput"] = {"hookEventName": event, "additionalContext": context}
        return answer

    def stop(self, event: str, reason: str, notice: str) -> dict[str, object]:
        """The answer that blocks the command, and tells the agent why."""
        decision = {"permissionDecision": "deny", "permissionDecisionReason": reason}
        return {"systemMessage": notice, "hookSpecificOutput": {"hookEventName": event, **decision}}

    def correction(
        self, payload: Payload, command: str, context: str, notice: str
    ) -> dict[str, object]:
        """The answer that runs this command instead, if the user's own rules permit it."""
        own = {
            "hookEventName": payload["hook_event_name"],
            "additionalContext": context,
            "updatedInput": {**payload["tool_input"], "command": command},
        }
        return {"systemMessage": notice, "hookSpecificOutput": own}

    def delegation(self, payload: Payload, prompt: str, notice: str) -> dict[str, object]:
        """The answer that starts a subagent with this prompt instead."""
        given = {**payload["tool_input"], "prompt": prompt}
        own = {"hookEventName": payload["hook_event_name"], "updatedInput": given}
        return self.answer("", "", notice) | {"hookSpecificOutput": own}

    def printed(self, answer: dict[str, object]) -> str:
        return json.dumps(answer)

    def hook_entry(self, launch: HookCommand) -> dict[str, object]:
        return {"command": launch.line}

    def permissions(self, show: str) -> list[str]:
        """What the hooks' file must allow, so that a hint is opened without a question.

        `show` is the start of the command that opens one.
        """
        return []

    def own_files(self, root: Path | None, hook: list[str]) -> dict[Path, str]:
        """The files that hold nothing but wellworn's part, with their texts."""
        return {}

    def server_entry(self, command: list[str]) -> dict[str, object]:
        return {"command": command[0], "args": command[1:]}

    def faults(self, root: Path, hooks_file: Path, read: SettingsReader) -> list[Fault]:
        """What keeps the hooks in that file from running in this project. `read` parses a file."""
        return []


def text(payload: Payload, *keys: str) -> str:
    """The text under these nested keys; empty if something else is there."""
    value = nested(payload, *keys)
    return value if isinstance(value, str) else ""


def nested(value: object, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def records_with(transcript: str, part: str) -> Iterator[Payload]:
    """The records near a transcript's end whose JSON holds this text, last first."""
    if not os.path.isfile(transcript):  # noqa: PTH113 (Path's can raise)
        return
    tail = tail_of(transcript, _TAIL_BYTES)
    end, wanted = len(tail), json.dumps(part)[1:-1].encode()
    while part and (found := tail.rfind(wanted, 0, end)) >= 0:
        end = tail.rfind(b"\n", 0, found) + 1
        try:
            record = json.loads(tail[end:].partition(b"\n")[0])
        except (ValueError, RecursionError):  # cut off by the start of the tail, or unfinished
            continue
        if isinstance(record, dict):
            yield record


def tail_of(path: str, size: int) -> bytes:
    with Path(path).open("rb") as file:
        file.seek(max(0, file.seek(0, 2) - size))
        return file.read()


def switched_off_in(files: list[Path], read: SettingsReader) -> list[Fault]:
    """A fault if `disableAllHooks` is true in the first of the files that sets it."""
    deciding = next((path for path in files if "disableAllHooks" in read(path)), None)
    if deciding and read(deciding)["disableAllHooks"]:
        return [Fault("all hooks are switched off", f"Remove disableAllHooks from {deciding}.")]
    return []


def folder_from(variable: str, default: str) -> Path:
    return Path(os.environ.get(variable) or Path.home() / default).expanduser().absolute()
