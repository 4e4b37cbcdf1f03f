"""Clients that take an MCP server and no hooks. Setup prints their entry, for the user to paste."""

import json
import shutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from wellworn.interfaces.clients.client import SERVER, folder_from


class McpOnlyClient(NamedTuple):
    title: str
    program: str
    file: Callable[[], Path]
    table: str
    entry: Callable[[list[str]], dict[str, object]]

    def is_installed(self) -> bool:
        return bool(shutil.which(self.program)) or self.file().parent.is_dir()

    def to_paste(self, command: list[str]) -> str:
        return json.dumps({self.table: {SERVER: self.entry(command)}}, indent=2, ensure_ascii=False)


def _split(command: list[str]) -> dict[str, object]:
    return {"command": command[0], "args": command[1:]}


def _applications() -> Path:
    if sys.platform == "win32":
        return folder_from("APPDATA", "AppData/Roaming")
    if sys.platform == "darwin":
        return Path.home() / "Library" / "Application Support"
    return folder_from("XDG_CONFIG_HOME", ".config")


MCP_ONLY = {
    "cursor": McpOnlyClient(
        "Cursor", "cursor", lambda: Path.home() / ".cursor" / "mcp.json", "mcpServers", _split
    ),
    "vscode": McpOnlyClient(
        "VS Code",
        "code",
        lambda: Path(".vscode", "mcp.json"),
        "servers",
        lambda command: {"type": "stdio", **_split(command)},
    ),
    "claude-desktop": McpOnlyClient(
        "Claude Desktop",
        "claude-desktop",
        lambda: _applications() / "Claude" / "claude_desktop_config.json",
        "mcpServers",
        _split,
    ),
}
