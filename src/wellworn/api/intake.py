"""The way in for episodes, whether they go on to a store or to a server."""

import os
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path

from wellworn.errors import InputError
from wellworn.formats.episodes import find_files, read_file
from wellworn.model.arguments import checked_path
from wellworn.model.episode import Episode
from wellworn.model.report import LearnReport, Skipped
from wellworn.project import Project

Source = str | os.PathLike[str] | Episode
Progress = Callable[[int, int], None]
"""Is told how many files are done, and how many there are."""

_MOST_SKIPPED_LISTED = 1_000


class Intake(ABC):
    """Keeps episodes a batch at a time, each with the cursors of the files that it completes."""

    def __init__(self, checkout: Project) -> None:
        self._checkout, self._report = checkout, LearnReport()
        self._episodes: list[Episode] = []
        self._cursors: dict[Path, str] = {}
        self._skips = Counter[bool]()  # by whether what was skipped is damaged

    def take(
        self, sources: Source | Iterable[Source] | None, on_progress: Progress | None = None
    ) -> LearnReport:
        """With None, the project's own transcripts."""
        paths = _own_transcripts(self._checkout) if sources is None else []
        for source in _each(sources):
            if isinstance(source, Episode):
                self._add(source)
            elif isinstance(source, str | os.PathLike):
                paths.append(checked_path(source, "path"))
            else:
                raise InputError(
                    f"learn takes paths and episodes, not {type(source).__name__}; "
                    "for a list of messages, use learn_messages"
                )
        files = find_files(paths, self._skip)
        for done, path in enumerate(files):
            if on_progress:
                on_progress(done, len(files))
            self._read(path)
        report = self._finish()
        if on_progress:
            on_progress(len(files), len(files))
        return report

    @abstractmethod
    def _cursor(self, path: Path) -> str | None: ...

    @abstractmethod
    def _add(self, episode: Episode) -> None: ...

    @abstractmethod
    def _finish(self) -> LearnReport: ...

    def _skip(self, skipped: Skipped) -> None:
        # Counted apart, so that a folder full of other files cannot crowd out a damaged one.
        self._skips[skipped.damaged] += 1
        if self._skips[skipped.damaged] <= _MOST_SKIPPED_LISTED:
            self._report.skipped.append(skipped)

    def _read(self, path: Path) -> None:
        resume, damage, gave_any = self._cursor(path), self._skips[True], False
        reading = read_file(path, self._skip, resume=resume)
        for episode in reading:
            self._add(episode)
            gave_any = True
        if reading.format and (gave_any or self._skips[True] == damage):
            self._report.files[reading.format] = self._report.files.get(reading.format, 0) + 1
        if reading.cursor and reading.cursor != resume:
            self._cursors[path] = reading.cursor


def _each(sources: object) -> Iterable[object]:
    if sources is None:
        return []
    return sources if isinstance(sources, Iterable) and not isinstance(sources, str) else [sources]


def _own_transcripts(checkout: Project) -> list[Path]:
    from wellworn.formats.discovery import project_transcripts

    return project_transcripts(checkout)
