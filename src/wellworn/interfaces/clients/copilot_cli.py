"""GitHub Copilot CLI. Under these names its events have nearly Claude Code's form."""

import json
import os
import re
from pathlib import Path
from typing import ClassVar

from wellworn.formats.notices import copilot_exit
from wellworn.interfaces.clients.client import (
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
    text,
)

_POLLING = ("read_bash", "read_powershell")


class CopilotCli(Client):
    name, title, program = "copilot-cli", "Copilot CLI", "copilot"
    shell_tools = ("Bash",)  # its name for PowerShell too
    hooks: ClassVar = {
        "SessionStart": Hook("start"),
        "UserPromptSubmit": Hook("prompt"),
        "PreToolUse": Hook("before_tool"),
        "PostToolUse": Hook("after_tool", also=("bash", "powershell", *_POLLING)),
        "PostToolUseFailure": Hook("after_tool", every_tool=True),
        "Stop": Hook("end"),
        "SessionEnd": Hook("end"),
    }
    project_variable = "COPILOT_PROJECT_DIR"
    groups_hooks = False
    # Its transcript omits a note given before a command, so following it would count as evidence.
    takes_context_before_command = False
    compaction_mark = b'"type":"session.compaction_complete"'

    def home(self) -> Path:
        return folder_from("COPILOT_HOME", ".copilot")

    def hooks_file(self, root: Path | None) -> Path:
        # Not one of its folders of hooks, which VS Code and GitHub's cloud agent run too.
        if root:
            return root / ".github" / "copilot" / "settings.local.json"
        return self.home() / "settings.json"

    def servers(self, root: Path | None) -> SettingsTable:
        path = root / ".github" / "mcp.json" if root else self.home() / "mcp-config.json"
        return SettingsTable(path, ("mcpServers",))

    def normalised(self, payload: Payload) -> Payload:
        """Add the transcript, which few events name, and map a subagent to its parent."""
        session = text(payload, "parent_agent_id") or text(payload, "session_id")
        usual = self.home() / "session-state" / Path(session).name / "events.jsonl"
        transcript = text(payload, "transcript_path") or (str(usual) if session else "")
        event = {**payload, "session_id": session, "transcript_path": transcript}
        tool = text(payload, "tool_name")
        if tool in _POLLING:
            command = _command_in(transcript, text(payload, "tool_input", "shellId"))
            event |= {"tool_name": self.shell_tools[0], "tool_input": {"command": command}}
        elif server := re.match(r"MCP server '([^']+)': ", text(payload, "error")):
            event["tool_name"] = f"mcp__{server[1]}__{tool.removeprefix(f'{server[1]}-')}"
            event["error"] = text(payload, "error")[server.end() :]
        return event

    def tool_result(self, payload: Payload) -> ToolResult | None:
        """Parse the exit code from the output: a failed command counts as a successful call."""
        command = text(payload, "tool_input", "command")
        if payload["hook_event_name"] == "PostToolUseFailure":
            return ToolResult(command, text(payload, "error"), failed=True)
        output = text(payload, "tool_result", "text_result_for_llm")
        if (ended := copilot_exit(output)) and not output[ended.end() :].strip():
            return ToolResult(command, output[: ended.start()], failed=ended[1] != "0")
        return ToolResult(command, output, failed=False)

    def answer(self, event: str, context: str, notice: str) -> dict[str, object]:
        return super().answer(event, "", notice) | (
            {"additionalContext": context} if context else {}
        )

    def stop(self, event: str, reason: str, notice: str) -> dict[str, object]:
        decision = {"permissionDecision": "deny", "permissionDecisionReason": reason}
        return {"systemMessage": notice, **decision}

    def printed(self, answer: dict[str, object]) -> str:
        """Put the notice first as a progress line, which the client shows and then strips."""
        if not (answer.get("systemMessage") and os.environ.get("COPILOT_CLI")):
            return super().printed(answer)
        progress = json.dumps({"type": "progress", "message": answer["systemMessage"]})
        return f"{progress}\n{super().printed(answer)}"

    def hook_entry(self, launch: HookCommand) -> dict[str, object]:
        """Always exit 0: while a hook fails, as after uninstalling, every command is refused."""
        return {"command": f"{launch.line}; exit 0"}

    def server_entry(self, command: list[str]) -> dict[str, object]:
        return {"type": "local", **super().server_entry(command), "tools": ["*"]}

    def faults(self, root: Path, hooks_file: Path, read: SettingsReader) -> list[Fault]:
        local = self.hooks_file(root)
        files = [local, local.with_name("settings.json"), self.hooks_file(None)]
        faults = switched_off_in(files, read)
        lists = (read(p).get("trustedFolders") for p in (self.home() / "config.json", files[-1]))
        trusted = [str(folder) for each in lists if isinstance(each, list) for folder in each]
        trusts_all = os.environ.get("COPILOT_ALLOW_ALL") == "true"
        if hooks_file == local and not (trusts_all or any(map(root.is_relative_to, trusted))):
            remedy = "Start `copilot` here, and say that you trust this folder from now on."
            faults.append(
                Fault("Copilot CLI skips the hooks of a folder that is not trusted", remedy)
            )
        return faults


def _command_in(transcript: str, shell: str) -> str:
    """The command that was last left running in the shell of this name."""
    for result in records_with(transcript, f"shellId: {shell}"):
        said = text(result, "data", "result", "content")
        if re.search(rf"shellId: {re.escape(shell)}[\s>]", said):
            for call in records_with(transcript, text(result, "data", "toolCallId")):
                if command := nested(call, "data", "arguments", "command"):
                    return str(command)
    return ""


CLIENT = CopilotCli()
