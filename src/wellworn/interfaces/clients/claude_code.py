"""Claude Code."""

import os
import sys
from pathlib import Path
from typing import ClassVar

from wellworn.formats.notices import task_notifications
from wellworn.interfaces.clients.client import (
    OPENING_TOOL,
    SERVER,
    Client,
    Fault,
    Hook,
    HookCommand,
    Payload,
    SettingsReader,
    SettingsTable,
    ToolResult,
    folder_from,
    nested,
    records_with,
    switched_off_in,
    tail_of,
    text,
)

_OUTPUT_BYTES = 30_000  # as much as an event has of a command in the foreground
_MANAGED = {
    "darwin": "/Library/Application Support/ClaudeCode",
    "win32": "C:/Program Files/ClaudeCode",
}


class ClaudeCode(Client):
    name, title, program = "claude-code", "Claude Code", "claude"
    shell_tools = ("Bash", "PowerShell")
    delegating_tools = ("Agent", "Task")
    hooks: ClassVar = {
        "SessionStart": Hook("start"),
        "SubagentStart": Hook("start"),
        "UserPromptSubmit": Hook("prompt"),
        "PreToolUse": Hook("before_tool", also=delegating_tools),
        "PostToolUse": Hook("after_tool"),  # a pipe hides a failure
        "PostToolUseFailure": Hook("after_tool", every_tool=True),
        "SubagentStop": Hook("end"),
        "Stop": Hook("end"),
        "SessionEnd": Hook("end"),  # a turn that the user interrupts has no Stop
    }
    project_variable = "CLAUDE_PROJECT_DIR"
    takes_corrections = True

    def home(self) -> Path:
        return folder_from("CLAUDE_CONFIG_DIR", ".claude")

    def hooks_file(self, root: Path | None) -> Path:
        return root / ".claude" / "settings.local.json" if root else self.home() / "settings.json"

    def servers(self, root: Path | None) -> SettingsTable:
        # Not a project's .mcp.json: that is committed, and the command names a path of this user's.
        folder = self.home() if os.environ.get("CLAUDE_CONFIG_DIR") else Path.home()
        keys = ("projects", root.as_posix(), "mcpServers") if root else ("mcpServers",)
        return SettingsTable(folder / ".claude.json", keys)

    def tool_result(self, payload: Payload) -> ToolResult | None:
        if payload.get("is_interrupt") or nested(payload, "tool_response", "interrupted"):
            return None
        command = text(payload, "tool_input", "command")
        if payload["hook_event_name"] == "PostToolUseFailure":
            status, _, rest = (error := text(payload, "error")).partition("\n")
            return ToolResult(
                command, rest if status.startswith("Exit code ") else error, failed=True
            )
        streams = (text(payload, "tool_response", stream) for stream in ("stdout", "stderr"))
        return ToolResult(command, "\n".join(streams), failed=False)

    def is_the_caller(self, payload: Payload) -> bool:
        """False for Copilot CLI and VS Code, which add a timestamp, and for Cursor."""
        is_inside = "CLAUDECODE" in os.environ and "COPILOT_PROJECT_DIR" not in os.environ
        return "cursor_version" not in payload and (is_inside or "timestamp" not in payload)

    def failed_in_background(self, payload: Payload) -> ToolResult | None:
        if not (notices := task_notifications(text(payload, "prompt").lstrip())):
            return None
        told = notices[0]
        file, call_id = told.get("output-file", ""), told.get("tool-use-id", "")
        is_its_output = Path(file).name == f"{told.get('task-id')}.output" and os.path.isfile(file)  # noqa: PTH113
        has_failed = told.get("status") == "failed" and "command" in told.get("summary", "")
        if not (has_failed and is_its_output):
            return None
        output = tail_of(file, _OUTPUT_BYTES).decode(errors="replace")
        return ToolResult(
            _command_of(text(payload, "transcript_path"), call_id), output, failed=True
        )

    def hook_entry(self, launch: HookCommand) -> dict[str, object]:
        """On Windows, avoid quoting: the shell is Git Bash or PowerShell, and none suits both."""
        if sys.platform != "win32" or launch.line == " ".join(launch.words):
            return super().hook_entry(launch)
        if launch.is_for_project:  # Copilot CLI runs these too, and takes no `args`
            return {"command": launch.line, "shell": "powershell"}
        return {"command": launch.words[0], "args": launch.words[1:]}

    def permissions(self, show: str) -> list[str]:
        is_for_powershell = show.startswith("& ")
        return [
            f"mcp__{SERVER}__{OPENING_TOOL}",
            *([] if is_for_powershell else [f"Bash({show}:*)"]),
        ]

    def faults(self, root: Path, hooks_file: Path, read: SettingsReader) -> list[Fault]:
        usual = _MANAGED.get(sys.platform, "/etc/claude-code")
        folder = Path(os.environ.get("CLAUDE_CODE_MANAGED_SETTINGS_PATH") or usual)
        added = sorted(folder.glob("managed-settings.d/*.json"), reverse=True)
        managed = [p for p in (*added, folder / "managed-settings.json") if os.access(p, os.R_OK)]
        if barring := [path for path in managed if read(path).get("allowManagedHooksOnly")]:
            remedy = f"Ask your administrator to add wellworn's hooks to {barring[0]}."
            return [Fault("your organisation allows only its own hooks", remedy)]
        own = [self.hooks_file(root), root / ".claude" / "settings.json", self.hooks_file(None)]
        return switched_off_in([*managed, *own], read)


def _command_of(transcript: str, call_id: str) -> str:
    for record in records_with(transcript, call_id):
        blocks = nested(record, "message", "content")
        for block in blocks if isinstance(blocks, list) else ():
            if nested(block, "id") == call_id:
                return text(block, "input", "command")
    return ""


CLIENT = ClaudeCode()
