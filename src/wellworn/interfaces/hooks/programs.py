"""How a client, which has its own PATH and its own shell, can start wellworn's programs."""

import shlex
import sys
from pathlib import Path

MODULES = {"wellworn": "wellworn", "wellworn-hook": "wellworn.interfaces.hooks"}


def program(name: str) -> list[str]:
    """Links are kept: a package manager's link outlives an upgrade, and its target may not."""
    file = f"{name}.exe" if sys.platform == "win32" else name
    for neighbour in (sys.argv[0], sys.executable):
        if (path := Path(neighbour).absolute().with_name(file)).is_file():
            return [path.as_posix()]
    # -P, or a folder called wellworn in the user's project would be run in its place.
    return [Path(sys.executable).as_posix(), "-P", "-m", MODULES[name]]


def command_line(words: list[str]) -> str:
    if sys.platform != "win32":
        return shlex.join(words)
    return " ".join(word if shlex.quote(word) == word else f'"{word}"' for word in words)
