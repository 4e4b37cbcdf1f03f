"""Which project a folder belongs to. Reads git's files itself: running git would slow a hook."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from wellworn.errors import InputError
from wellworn.utf8 import as_text

# Not compiled here: most hook events need none of them.
_REMOTE = r'(?im)^\s*\[remote\s+"([^"]+)"\][^\[]*?^\s*url\s*=\s*(.+?)\s*$'
_URL = r"(?i)[a-z+]+://(?:[^/]*@)?([^/:]+)(?::\d*)?/+([^?#]+).*"
_SCP = r"(?:[^/]*@)?([^/\\:]{2,}):(?!//)/*(.+)"


class Project(NamedTuple):  # importing dataclasses would slow a hook
    name: str
    root: Path
    """The top folder of this checkout."""
    also: tuple[str, ...] = ()
    """Other names that its memory may be stored under, once a store has been opened."""

    def is_called(self, name: str) -> bool:
        return bool(self.name) and (name == self.name or name in self.also)


def find_project(folder: Path | str = ".") -> Project:
    """Named by the repository's remote, else by its main checkout, else by the folder itself."""
    try:
        start = Path(os.path.realpath(Path(folder).expanduser()))  # `resolve` raises at a loop
    except (ValueError, RuntimeError, OSError) as error:
        raise InputError(f"{os.fspath(folder)!r:.200} is no folder's path: {error}") from error
    for root in (start, *start.parents):
        if (common := common_directory(root)) is not None:
            return Project(remote_name(usual_remote(remotes_of(common))) or home_of(common), root)
    return Project(start.as_posix(), start)


def has_file(root: Path, path: str, task: str = "") -> bool:
    """Whether the checkout has the file, and that defines the `task` if one is named."""
    try:
        if not task:
            return (root / path).exists()
        defined = rf"(?<![\w:-]){re.escape(task)}(?![\w-]|:\w)"
        return bool(re.search(defined, as_text((root / path).read_bytes(), "replace")))
    except OSError:
        return False


def remote_name(url: str) -> str | None:
    """`host/owner/repo`, the same for SSH and HTTPS and free of credentials; None for a path."""
    if not (match := re.fullmatch(_URL, url) or re.fullmatch(_SCP, url)):
        return None
    return f"{match[1]}/{match[2].rstrip('/').removesuffix('.git')}".lower()


def git_text(path: Path) -> str:
    try:
        return as_text(path.read_bytes(), "replace").strip()
    except (OSError, ValueError):
        return ""


def common_directory(root: Path) -> Path | None:
    git = root / ".git"
    if (pointer := git_text(git)).startswith("gitdir:"):  # a worktree or a submodule
        git = root / pointer.removeprefix("gitdir:").strip()
    return (
        Path(os.path.realpath(git / git_text(git / "commondir")))
        if git_text(git / "HEAD")
        else None
    )


def home_of(common: Path) -> str:
    """The path of the main checkout, or of a bare repository."""
    return (common.parent if common.name == ".git" else common).as_posix()


def remotes_of(common: Path) -> dict[str, str]:
    found = re.findall(_REMOTE, git_text(common / "config"))
    return {name: url.strip('"') for name, url in reversed(found)}


def usual_remote(remotes: dict[str, str]) -> str:
    """The address of `origin`, else of the first by name; empty if there is none."""
    return remotes.get("origin", remotes[min(remotes)]) if remotes else ""
