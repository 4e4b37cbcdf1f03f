"""Lists the files under a folder, and reports whatever it cannot read."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from wellworn.formats.limits import MAX_FOLDER_DEPTH
from wellworn.model.report import Skipped

OnSkip = Callable[[Skipped], None]
_IGNORED = frozenset({".git", ".hg", ".svn", ".venv", "node_modules", "__pycache__"})


def files_under(folder: Path, report: OnSkip, depth: int = 0) -> Iterator[Path]:
    """The files in order of name, a folder's own first. Links to folders are not followed."""
    if depth > MAX_FOLDER_DEPTH:
        report(Skipped(str(folder), None, f"more than {MAX_FOLDER_DEPTH} folders deep", True))
        return
    try:
        entries = sorted(path for path in folder.iterdir() if path.name not in _IGNORED)
    except OSError as error:
        report(Skipped(str(folder), None, f"cannot be read: {error.strerror}", True))
        return
    folders = []
    for path in entries:
        # Unlike Path's, these never raise.
        if os.path.isfile(path):  # noqa: PTH113
            yield path
        elif not os.path.isdir(path):  # noqa: PTH112
            report(Skipped(str(path), None, "not a regular file, or a broken link", False))
        elif path.is_symlink():
            report(Skipped(str(path), None, "a link to a folder; name it to have it read", False))
        else:
            folders.append(path)
    for inner in folders:
        yield from files_under(inner, report, depth + 1)
