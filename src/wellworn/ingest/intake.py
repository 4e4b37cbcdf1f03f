"""The way in for episodes, whether they go on to a store or to a server."""

from __future__ import annotations

import os
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from pathlib import Path

from wellworn import unwatched
from wellworn.errors import AccessError, InputError
from wellworn.formats import gc_pause
from wellworn.formats.discovery import project_transcripts
from wellworn.formats.episodes import find_files, read_file
from wellworn.ingest.transcript_filter import TranscriptFilter
from wellworn.model.arguments import checked_path
from wellworn.model.episode import Episode
from wellworn.model.report import LearnReport, Skipped
from wellworn.project import Project
from wellworn.steps.locations import Locator

Source = str | os.PathLike[str] | Episode
Progress = Callable[[int, int], None]
"""Is told how many files are done, and how many there are."""

COUNTS = ("episodes", "steps", "already_known", "procedures", "cautions", "fixes")
_MAX_SKIPPED_LISTED = 1_000


class Intake(ABC):
    """Keeps episodes a batch at a time, each with the cursors of the files that it completes.

    The steps of a transcript that ran in another project are taken in under that one's settings,
    and kept there unless the caller named the `project`. `by_folder` is that of `Locator`.
    """

    def __init__(self, checkout: Project, project: str, *, by_folder: bool = False) -> None:
        self._checkout, self._report = checkout, LearnReport()
        self._named, self._by_folder = "" if checkout.is_called(project) else project, by_folder
        self._elsewhere: dict[Project, list[Path]] = {}
        self._uses_cursors = True
        self._episodes: list[Episode] = []
        self._cursors: dict[Path, str] = {}
        self._skips = Counter[bool]()  # by whether what was skipped is damaged

    @gc_pause.paused()
    def take(
        self, sources: Source | Iterable[Source] | None, on_progress: Progress | None = None
    ) -> LearnReport:
        """Read the sources, or with None the project's own transcripts, and report what was
        learned.
        """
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
        # These first: once this project's cursors have moved, nothing leads to them again.
        others = [self._take_elsewhere(*each) for each in self._elsewhere.items()]
        report = self._finish()
        for count in COUNTS:
            setattr(report, count, sum(getattr(each, count) for each in (report, *others)))
        if on_progress:
            on_progress(len(files), len(files))
        return report

    @abstractmethod
    def _cursor(self, path: Path) -> str | None: ...

    @abstractmethod
    def _add(self, episode: Episode) -> None: ...

    @abstractmethod
    def _finish(self) -> LearnReport: ...

    @abstractmethod
    def _for(self, checkout: Project, project: str) -> Intake:
        """One like this, under the settings of another checkout."""

    def _take_elsewhere(self, checkout: Project, paths: list[Path]) -> LearnReport:
        try:
            other = self._for(checkout, self._named or checkout.name)
            other._named, other._locator = self._named, self._locator.seen_from(checkout)
            other._uses_cursors = not self._named  # a project has one cursor for a file
            for path in paths:
                other._read(path)
            return other._finish()
        except AccessError as error:
            self._skip(Skipped(f"the work in {checkout.name}", None, str(error), False))
            return LearnReport()

    @cached_property
    def _locator(self) -> Locator:
        return Locator(self._checkout, by_folder=self._by_folder and not self._named)

    @cached_property
    def _unwatched(self) -> list[unwatched.Pause]:
        """The pauses. That of a project which the caller named holds wherever its work ran."""
        spans = unwatched.every()
        return [s._replace(project="") if s.project == self._named else s for s in spans]

    def _skip(self, skipped: Skipped) -> None:
        # Counted apart, so that a folder full of other files cannot crowd out a damaged one.
        self._skips[skipped.damaged] += 1
        if self._skips[skipped.damaged] <= _MAX_SKIPPED_LISTED:
            self._report.skipped.append(skipped)

    def _read(self, path: Path) -> None:
        resume = self._cursor(path) if self._uses_cursors else None
        damage, gave_any = self._skips[True], False
        keep = TranscriptFilter(path, self._locator, self._unwatched)
        reading = read_file(path, self._skip, resume=resume, event_filter=keep)
        for episode in reading:
            self._add(episode)
            gave_any = True
        if reading.format and (gave_any or self._skips[True] == damage):
            self._report.files[reading.format] = self._report.files.get(reading.format, 0) + 1
        if reading.cursor and reading.cursor != resume and self._uses_cursors:
            self._cursors[path] = reading.cursor
        for checkout in keep.elsewhere:
            self._elsewhere.setdefault(checkout, []).append(path)


def _each(sources: object) -> Iterable[object]:
    if sources is None:
        return []
    if isinstance(sources, Iterable) and not isinstance(sources, str | bytes | Mapping):
        return sources
    return [sources]


def _own_transcripts(checkout: Project) -> list[Path]:
    return project_transcripts(checkout)
