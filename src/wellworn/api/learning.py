"""From files and messages to stored episodes, and on to lessons."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

from wellworn.api import lessons, retention
from wellworn.api.exclusions import without_excluded
from wellworn.api.session import Session
from wellworn.errors import InputError
from wellworn.formats.episodes import Problem, find_files, from_messages, read_file
from wellworn.learn.excerpts import trimmed
from wellworn.model.episode import Basis, Episode, Outcome
from wellworn.model.ids import derived_id
from wellworn.model.report import Learned, LearnReport, Skipped
from wellworn.store import cursors, episodes

Source = str | os.PathLike[str] | Episode
Progress = Callable[[int, int], None]
"""Is told how many files are done, and how many there are."""

# One transaction's worth: enough to share the cost of concluding, short enough for other writers.
_BATCH_STEPS = 5_000
_MOST_SKIPPED_LISTED = 1_000


def learn(
    session: Session, sources: Source | Iterable[Source] | None, on_progress: Progress | None = None
) -> LearnReport:
    intake = _Intake(session)
    paths = _own_transcripts(session) if sources is None else []
    for source in _each(sources):
        if isinstance(source, Episode):
            intake.add(source)
        elif isinstance(source, str | os.PathLike):
            paths.append(Path(source))
        else:
            raise InputError(
                f"learn takes paths and episodes, not {type(source).__name__}; "
                "for a list of messages, use learn_messages"
            )
    files = find_files(paths, intake.skip)
    for done, path in enumerate(files):
        if on_progress:
            on_progress(done, len(files))
        intake.read(path)
    report = intake.finish()
    if on_progress:
        on_progress(len(files), len(files))
    return report


def learn_messages(
    session: Session, messages: Sequence[Any], outcome: Outcome | None
) -> LearnReport:
    if outcome not in (None, *get_args(Outcome)):
        raise InputError(f"outcome must be success, failure or unknown, not {outcome!r}")
    found = from_messages(messages)
    if found and outcome:
        basis: Basis | None = None if outcome == "unknown" else "stated"
        found[-1] = replace(found[-1], outcome=outcome, basis=basis)
    return learn(session, found)


def admitted(session: Session, episode: Episode) -> Episode:
    """What may be stored of an episode: redacted first, and only then cut down."""
    kept = trimmed(without_excluded(session.clean_value(episode), session.settings))
    subject = session.scope.subject
    # Two end users can have the very same conversation.
    return replace(kept, uuid=derived_id(subject, episode.uuid) if subject else episode.uuid)


def _each(sources: object) -> Iterable[object]:
    if sources is None:
        return []
    return sources if isinstance(sources, Iterable) and not isinstance(sources, str) else [sources]


def _own_transcripts(session: Session) -> list[Path]:
    from wellworn.formats.discovery import project_transcripts

    return project_transcripts(session.checkout)


class _Intake:
    """Stores episodes a batch at a time, each with the cursors of the files that it completes."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._report, self._learned = LearnReport(), Learned()
        self._episodes: list[Episode] = []
        self._cursors: dict[Path, str] = {}
        self._steps = 0
        self._oldest_kept = retention.oldest_kept(session)

    def skip(self, problem: Problem) -> None:
        if len(self._report.skipped) < _MOST_SKIPPED_LISTED:
            self._report.skipped.append(
                Skipped(str(problem.path), problem.line, problem.message, problem.damaged)
            )

    def read(self, path: Path) -> None:
        with self._session.read() as tx:
            resume = cursors.get(tx, self._session.scope, path)
        reading = read_file(path, self.skip, resume=resume)
        for episode in reading:
            self.add(episode)
        if reading.format:
            self._report.files[reading.format] = self._report.files.get(reading.format, 0) + 1
        if reading.cursor and reading.cursor != resume:
            self._cursors[path] = reading.cursor

    def add(self, episode: Episode) -> None:
        if self._oldest_kept and episode.at and episode.at < self._oldest_kept:
            return
        self._episodes.append(admitted(self._session, episode))
        self._steps += len(episode.steps) + 1
        if self._steps >= _BATCH_STEPS:
            self._flush()

    def finish(self) -> LearnReport:
        self._flush()
        retention.expire(self._session)
        self._session.index.catch_up(self._session.project)
        learned = self._learned
        return replace(
            self._report,
            procedures=len(learned.procedures),
            cautions=len(learned.cautions),
            fixes=len(learned.fixes),
        )

    def _flush(self) -> None:
        if not self._episodes and not self._cursors:
            return
        scope = self._session.scope
        with self._session.write() as tx:
            readings = (episodes.take_in(tx, scope, episode) for episode in self._episodes)
            new = {episode.uuid: episode for episode in readings if episode is not None}
            self._learned.update(lessons.absorb(self._session, tx, new.values()))
            for path, position in self._cursors.items():
                cursors.put(tx, scope, path, position)
        self._report.episodes += len(new)
        self._report.steps += sum(len(episode.steps) for episode in new.values())
        self._report.already_known += len(self._episodes) - len(new)
        self._episodes, self._cursors, self._steps = [], {}, 0
