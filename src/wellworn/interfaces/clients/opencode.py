"""OpenCode. It has plugins instead of hooks, so a short plugin sends us the shared events."""

import json
from pathlib import Path
from typing import ClassVar

from wellworn.formats.clients.opencode_paths import databases
from wellworn.interfaces.clients.client import (
    OWN_FILE,
    Client,
    Hook,
    Payload,
    SettingsTable,
    ToolResult,
    folder_from,
    nested,
    text,
)


class OpenCode(Client):
    name, title, program, shell_tools = "opencode", "OpenCode", "opencode", ("bash", "shell")
    hooks: ClassVar = {
        "SessionStart": Hook("start"),
        "UserPromptSubmit": Hook("prompt"),
        "PreToolUse": Hook("before_tool"),
        "PostToolUse": Hook("after_tool"),
        "Stop": Hook("end"),
    }

    def home(self) -> Path:
        return folder_from("XDG_CONFIG_HOME", ".config") / "opencode"

    def hooks_file(self, root: Path | None) -> Path:
        return self._folder(root) / "plugins" / "wellworn.js"

    def servers(self, root: Path | None) -> SettingsTable:
        return SettingsTable(self._folder(root) / "opencode.json", ("mcp",))

    def normalised(self, payload: Payload) -> Payload:
        """Add the transcript's path, since a plugin is not told where sessions are kept."""
        session = text(payload, "agent_id") or text(payload, "session_id")
        if text(payload, "transcript_path") or not session.isidentifier():
            return payload
        database = max(databases(), key=_last_written, default=None)
        return {**payload, "transcript_path": str(database / session) if database else ""}

    def tool_result(self, payload: Payload) -> ToolResult | None:
        """None for a command that was stopped, which has no exit code."""
        if not isinstance(code := nested(payload, "tool_response", "exit"), int):
            return None
        output = text(payload, "tool_response", "output")
        return ToolResult(text(payload, "tool_input", "command"), output, failed=code != 0)

    def server_entry(self, command: list[str]) -> dict[str, object]:
        return {"type": "local", "command": command}

    def own_files(self, root: Path | None, hook: list[str]) -> dict[Path, str]:
        code = Path(__file__).with_suffix(".js").read_text("utf-8")
        return {self.hooks_file(root): f"// {OWN_FILE}\nconst HOOK = {json.dumps(hook)};\n\n{code}"}

    def _folder(self, root: Path | None) -> Path:
        return root / ".opencode" if root else self.home()


def _last_written(database: Path) -> float:
    files = (database, database.with_name(f"{database.name}-wal"))
    return max((file.stat().st_mtime for file in files if file.exists()), default=0)


CLIENT = OpenCode()
