"""Codex."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import ClassVar

from wellworn.environment import VARIABLES
from wellworn.interfaces.clients.client import (
    Client,
    Fault,
    Hook,
    Payload,
    SettingsReader,
    SettingsTable,
    ToolResult,
    folder_from,
    nested,
    records_with,
    text,
)

_DEFAULT_TIMEOUT = 600
# Without a transcript there is no exit code, so failure is guessed from the output's end.
_TAIL = 1_000
_SOUNDS_FAILED = (
    r"(?i)\b(?:cannot|can't|not|unable|(?<!\b0 )failed|missing|invalid|refused|denied|unknown)\b"
)


class Codex(Client):
    name, title, program, shell_tools = "codex", "Codex", "codex", ("Bash",)
    hooks: ClassVar = {
        "SessionStart": Hook("start"),
        "SubagentStart": Hook("start"),
        "UserPromptSubmit": Hook("prompt"),
        "PreToolUse": Hook("before_tool"),  # it takes a new command only with "allow"
        "PostToolUse": Hook("after_tool"),
        "SubagentStop": Hook("end"),
        "Stop": Hook("end"),
        "SessionEnd": Hook("end", timeout=3),  # the most that it allows
    }
    shell_is_confined = True

    def home(self) -> Path:
        return folder_from("CODEX_HOME", ".codex")

    def hooks_file(self, root: Path | None) -> Path:
        return (root / ".codex" if root else self.home()) / "hooks.json"

    def servers(self, root: Path | None) -> SettingsTable:
        return SettingsTable(self.hooks_file(root).with_name("config.toml"), ("mcp_servers",))

    def server_entry(self, command: list[str]) -> dict[str, object]:
        """Pass our variables on, since Codex starts a server with a bare environment."""
        return {**super().server_entry(command), "env_vars": list(VARIABLES)}

    def tool_result(self, payload: Payload) -> ToolResult | None:
        """Read the transcript: the event lacks the exit code, and a polled command's start."""
        item = _recorded(text(payload, "transcript_path"), text(payload, "tool_use_id"))
        output = text(item, "aggregated_output") or text(payload, "tool_response")
        failed = item.get("exit_code") if item else re.search(_SOUNDS_FAILED, output[-_TAIL:])
        return ToolResult(text(payload, "tool_input", "command"), output, bool(failed))

    def faults(self, root: Path, hooks_file: Path, read: SettingsReader) -> list[Fault]:
        config_file = self.servers(None).path
        config, faults = read(config_file), []
        if nested(config, "features", "hooks") is False:
            faults.append(
                Fault("hooks are switched off", f"Remove features.hooks from {config_file}.")
            )
        trusted = text(config, "projects", str(root), "trust_level") == "trusted"
        if hooks_file != self.hooks_file(None) and not trusted:
            remedy = "Start `codex` here, and say that you trust this folder."
            faults.append(Fault("Codex skips the hooks of a project that is not trusted", remedy))
        if waiting := list(_untrusted(hooks_file, read(hooks_file), config)):
            problem = f"Codex skips hooks until you trust them: {', '.join(waiting)}"
            faults.append(
                Fault(problem, "Start `codex`, and trust the hooks when it asks, or under /hooks.")
            )
        return faults


def _recorded(transcript: str, call_id: str) -> Payload:
    """The transcript's record of a finished command, if it is there."""
    items = (nested(record, "payload", "item") for record in records_with(transcript, call_id))
    return next((item for item in items if nested(item, "id") == call_id), {})


def _untrusted(path: Path, document: Payload, config: Payload) -> Iterator[str]:
    """The events whose hooks are not trusted. Codex keeps a hash of each by its position."""
    from hashlib import sha256

    for event in Codex.hooks:
        label = re.sub(r"(?<=.)(?=[A-Z])", "_", event).lower()
        for i, group in enumerate(nested(document, "hooks", event) or ()):
            for j, handler in enumerate(nested(group, "hooks") or ()):
                if "wellworn" not in text(handler, "command"):
                    continue
                whole = {"async": False, "timeout": _DEFAULT_TIMEOUT, **handler}
                identity = {**group, "event_name": label, "hooks": [whole]}
                written = json.dumps(
                    identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False
                )
                state = nested(config, "hooks", "state", f"{path}:{label}:{i}:{j}")
                known = text(state, "trusted_hash").removeprefix("sha256:")
                if known != sha256(written.encode()).hexdigest() or state.get("enabled") is False:
                    yield event


CLIENT = Codex()
