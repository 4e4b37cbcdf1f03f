"""Episodes from files and folders, in any format that wellworn knows."""

import os
from collections.abc import Iterable
from pathlib import Path

from wellworn.errors import FormatError
from wellworn.formats.clients import opencode_store
from wellworn.formats.files import PathLike
from wellworn.formats.folders import OnSkip, files_under
from wellworn.formats.messages import from_messages
from wellworn.formats.reading import EventFilter, Reading
from wellworn.model.arguments import checked_list, checked_path
from wellworn.model.episode import Episode
from wellworn.model.report import Skipped

__all__ = ["find_files", "from_messages", "read_episodes", "read_file"]


def read_episodes(paths: PathLike | Iterable[PathLike]) -> list[Episode]:
    """The episodes in a file or folder, or in several. The format is told from the content.

    Raises FormatError at the first damaged line, and for a named file in no known format. Other
    kinds of file inside a folder are passed over. Secrets are not removed: learning does that.
    """
    given = _as_paths(paths)

    def refuse(skipped: Skipped) -> None:
        if skipped.damaged or (Path(skipped.path) in given and not skipped.line):
            raise FormatError(str(skipped))

    readings = (Reading(f, refuse, is_demonstration=f in given) for f in find_files(given, refuse))
    return [episode for reading in readings for episode in reading]


def read_file(
    path: PathLike,
    report: OnSkip,
    *,
    resume: str | None = None,
    event_filter: EventFilter | None = None,
) -> Reading:
    """Stream a file's episodes. With an earlier reading's `cursor`, start at its last task."""
    return Reading(Path(path), report, resume, event_filter)


def find_files(paths: PathLike | Iterable[PathLike], report: OnSkip) -> list[Path]:
    """The files that are named, and those under the folders that are, each once."""
    files: dict[str, Path] = {}
    for path in _as_paths(paths):
        if not (os.path.lexists(path) or opencode_store.is_session(path)):
            report(Skipped(str(path), None, "no such file or folder", damaged=True))
            continue
        is_folder = os.path.isdir(path)  # noqa: PTH112 (Path's raises for some bad paths)
        for file in files_under(path, report) if is_folder else [path]:
            for each in _parts(file, report):
                files.setdefault(os.path.realpath(each), each)
    return list(files.values())


def _parts(file: Path, report: OnSkip) -> list[Path]:
    """The sessions in it, if it is OpenCode's database; else the file itself."""
    try:
        return list(opencode_store.sessions(file)) or [file]
    except FormatError as error:
        report(Skipped(str(file), None, str(error), damaged=True))
        return []


def _as_paths(paths: PathLike | Iterable[PathLike]) -> list[Path]:
    listed = [paths] if isinstance(paths, str | os.PathLike) else checked_list(paths, "paths")
    return [checked_path(path, "path") for path in listed]
