"""Gemini CLI."""

import os
import re
from pathlib import Path
from typing import ClassVar

from wellworn.environment import MAIN_VARIABLES
from wellworn.interfaces.clients.client import (
    OPENING_TOOL,
    OWN_FILE,
    SERVER,
    TIMEOUT_SECONDS,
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
    text,
)

_MILLISECONDS = TIMEOUT_SECONDS * 1000
_TRAILER = ("Exit Code: ", "Signal: ", "Background PIDs: ", "Process Group PGID: ")
# Gemini CLI strips variables that look secret from servers, and in GitHub Actions from hooks too.
_PASSED_ON = {name: f"${name}" for name in MAIN_VARIABLES}
_SANDBOXED = "Gemini CLI's sandbox keeps the hooks and the MCP server from the store"
_POLICY = f"""\
# {OWN_FILE}
[[rule]]
mcpName = "{SERVER}"
toolName = "{OPENING_TOOL}"
decision = "allow"
priority = 0
"""


class GeminiCli(Client):
    name, title, program = "gemini-cli", "Gemini CLI", "gemini"
    shell_tools = ("run_shell_command",)
    delegating_tools = ("invoke_agent",)
    hooks: ClassVar = {
        "SessionStart": Hook("start", _MILLISECONDS),
        "BeforeAgent": Hook("prompt", _MILLISECONDS),
        "BeforeTool": Hook("before_tool", _MILLISECONDS, also=delegating_tools),
        "AfterTool": Hook("after_tool", _MILLISECONDS),
        "AfterAgent": Hook("end", _MILLISECONDS),
        "SessionEnd": Hook("end", _MILLISECONDS),
    }
    # It would join the text to the first prompt, and a resume then drops that prompt.
    takes_context_at_start = False
    takes_context_before_command = False  # so the agent could not be told of a correction either
    compaction_mark = b'"text":"<state_snapshot>'

    def home(self) -> Path:
        return folder_from("GEMINI_CLI_HOME", "") / ".gemini"

    def hooks_file(self, root: Path | None) -> Path:
        return (root / ".gemini" if root else self.home()) / "settings.json"

    def servers(self, root: Path | None) -> SettingsTable:
        return SettingsTable(self.hooks_file(root), ("mcpServers",))

    def tool_result(self, payload: Payload) -> ToolResult | None:
        content = text(payload, "tool_response", "llmContent")
        content = content.removeprefix("<untrusted_context>").removesuffix("</untrusted_context>")
        lines, failed = content.strip().split("\n"), False
        while lines and lines[-1].startswith(_TRAILER):
            failed |= bool(re.fullmatch(r"(?:Exit Code|Signal): -?[1-9A-Z]\w*", lines.pop()))
        output = "\n".join(lines).removeprefix("Output: ")
        return ToolResult(text(payload, "tool_input", "command"), output, failed)

    def stop(self, event: str, reason: str, notice: str) -> dict[str, object]:
        return {"systemMessage": notice, "decision": "deny", "reason": reason}

    def transcripts(self, payload: Payload) -> list[Path]:
        """Include the subagents' transcripts, since they fire no event of their own."""
        own = super().transcripts(payload)
        folders = (path.parent / Path(text(payload, "session_id") or "-").name for path in own)
        present = filter(os.path.isdir, folders)  # Path's raises for a name that is too long
        return [*own, *(path for folder in present for path in sorted(folder.glob("*.jsonl")))]

    def delegation(self, payload: Payload, prompt: str, notice: str) -> dict[str, object]:
        given = {**payload["tool_input"], "prompt": prompt}
        own = {"hookEventName": payload["hook_event_name"], "tool_input": given}
        return self.answer("", "", notice) | {"hookSpecificOutput": own}

    def hook_entry(self, launch: HookCommand) -> dict[str, object]:
        return {**super().hook_entry(launch), "env": _PASSED_ON}

    def server_entry(self, command: list[str]) -> dict[str, object]:
        return {**super().server_entry(command), "env": _PASSED_ON}

    def own_files(self, root: Path | None, hook: list[str]) -> dict[Path, str]:
        """The policy that allows opening hints. Gemini CLI takes no policy from a project."""
        return {} if root else {self.home() / "policies" / "wellworn.toml": _POLICY}

    def faults(self, root: Path, hooks_file: Path, read: SettingsReader) -> list[Fault]:
        faults = []
        for path in dict.fromkeys([self.hooks_file(root), self.hooks_file(None)]):
            settings = read(path)
            if nested(settings, "hooksConfig", "enabled") is False:
                remedy = f"Remove hooksConfig.enabled from {path}."
                faults.append(Fault("all hooks are switched off", remedy))
            if "wellworn" in str(nested(settings, "hooksConfig", "disabled")):
                remedy = f"Remove wellworn from hooksConfig.disabled in {path}."
                faults.append(Fault("wellworn's hooks are switched off", remedy))
            if nested(settings, "tools", "sandbox") not in (None, False, {"enabled": False}):
                faults.append(Fault(_SANDBOXED, f"Remove tools.sandbox from {path}."))
        if os.environ.get("GEMINI_SANDBOX", "").lower() not in ("", "0", "false"):
            faults.append(Fault(_SANDBOXED, "Unset GEMINI_SANDBOX."))
        if self._distrusts(root, read):
            remedy = "Start `gemini` here, and trust the folder under /permissions."
            faults.append(Fault("Gemini CLI runs no hook in a folder that is not trusted", remedy))
        return faults

    def _distrusts(self, root: Path, read: SettingsReader) -> bool:
        """Whether the folder is untrusted, by the longest rule. Without one, Gemini CLI asks."""
        if (forced := os.environ.get("GEMINI_CLI_TRUST_WORKSPACE")) in ("true", "false"):
            return forced == "false"
        if nested(read(self.hooks_file(None)), "security", "folderTrust", "enabled") is False:
            return False
        named = os.environ.get("GEMINI_CLI_TRUSTED_FOLDERS_PATH")
        rules = read(Path(named or self.home() / "trustedFolders.json"))
        for path in sorted(rules, key=len, reverse=True):
            folder = Path(path).parent if rules[path] == "TRUST_PARENT" else Path(path)
            if root.is_relative_to(folder.resolve()):
                return bool(rules[path] == "DO_NOT_TRUST")
        return False


CLIENT = GeminiCli()
