"""Episodes from files and folders, in any format that wellworn knows."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from wellworn.errors import FormatError, InputError
from wellworn.formats.messages import from_messages
from wellworn.formats.reading import Problem, Reading, Report
from wellworn.model.episode import Episode

__all__ = ["Problem", "Reading", "find_files", "from_messages", "read_episodes", "read_file"]

PathLike = str | os.PathLike[str]

_NEVER_RUNS = frozenset({".git", ".hg", ".svn", ".venv", "node_modules", "__pycache__"})


def read_episodes(paths: PathLike | Iterable[PathLike]) -> list[Episode]:
    """The episodes in a file or folder, or in several. The format is told from the content.

    Raises FormatError at the first damaged line, and for a named file in no known format. Other
    kinds of file inside a folder are passed over. Secrets are not removed: learning does that.
    """
    given = _as_paths(paths)

    def refuse(problem: Problem) -> None:
        if problem.damaged or problem.path in given:
            raise FormatError(str(problem))

    return [episode for file in find_files(given, refuse) for episode in read_file(file, refuse)]


def read_file(path: PathLike, report: Report, *, resume: str | None = None) -> Reading:
    """Stream a file's episodes. With an earlier reading's `cursor`, start at its last task."""
    return Reading(Path(path), report, resume)


def find_files(paths: PathLike | Iterable[PathLike], report: Report) -> list[Path]:
    """The files that are named, and those under the folders that are, each once."""
    files: dict[str, Path] = {}
    for path in _as_paths(paths):
        if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises for some bad paths)
            report(Problem(path, None, "no such file or folder"))
            continue
        for file in _under(path, report) if path.is_dir() else [path]:
            files.setdefault(os.path.realpath(file), file)
    return list(files.values())


def _as_paths(paths: PathLike | Iterable[PathLike]) -> list[Path]:
    try:
        listed = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
        return [Path(path).expanduser() for path in listed]
    except (TypeError, RuntimeError) as error:
        raise InputError(f"expected a path or a list of paths: {error}") from error


def _under(folder: Path, report: Report) -> Iterator[Path]:
    def unreadable(error: OSError) -> None:
        report(Problem(Path(error.filename), None, f"cannot be read: {error.strerror}"))

    for root, folders, names in os.walk(folder, onerror=unreadable):
        folders[:] = sorted(set(folders) - _NEVER_RUNS)
        paths = (Path(root, name) for name in sorted(names))
        yield from filter(os.path.isfile, paths)
