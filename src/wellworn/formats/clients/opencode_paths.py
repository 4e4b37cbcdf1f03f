"""Where OpenCode keeps its sessions. One is named as `opencode.db/SESSION_ID`."""

import os
from pathlib import Path


def databases() -> list[Path]:
    """The paths of OpenCode's databases: one for each release channel that has been used."""
    data = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share").expanduser()
    named = os.environ.get("OPENCODE_DB")
    return [data / "opencode" / named] if named else sorted(data.glob("opencode/opencode*.db"))


def is_file_or_session(path: Path) -> bool:
    return os.path.isfile(path) or os.path.isfile(path.parent)  # noqa: PTH113 (Path's can raise)
