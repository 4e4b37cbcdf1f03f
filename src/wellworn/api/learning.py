"""From files and messages to stored episodes, and on to lessons."""

import gc
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any
from uuid import UUID

from wellworn.api.projects import in_current_project
from wellworn.errors import InputError
from wellworn.formats.episodes import from_messages
from wellworn.formats.registry import TRACE_SOURCES
from wellworn.formats.traces.episodes import merged
from wellworn.ingest import updating
from wellworn.ingest.admission import redact_and_trim
from wellworn.ingest.intake import Intake, Progress, Source
from wellworn.maintenance import retention
from wellworn.model.episode import Episode, Outcome, checked_outcome, with_stated_outcome
from wellworn.model.report import NO_CALLS, Learned, LearnReport, Skipped
from wellworn.project import Project
from wellworn.session import Session
from wellworn.store import cursors, episodes
from wellworn.store.dialect import Transaction
from wellworn.text import memo

# One transaction's worth: enough to share the cost of concluding, short enough for other writers.
_BATCH_STEPS = 5_000


def learn(
    session: Session, sources: Source | Iterable[Source] | None, on_progress: Progress | None = None
) -> LearnReport:
    return _Storing(session).take(sources, on_progress)


def learn_turn(session: Session, transcripts: Sequence[Path]) -> LearnReport:
    """Learn from a hook's transcripts. A folder outside any repository is a project too."""
    return _Storing(session, by_folder=True).take(transcripts)


def learn_messages(
    session: Session,
    messages: Sequence[Any],
    outcome: Outcome | None,
    take: Callable[[Session, list[Episode]], LearnReport] = learn,
) -> LearnReport:
    stated = None if outcome is None else checked_outcome(outcome)
    found = from_messages(messages)
    if found and stated:
        found[-1] = with_stated_outcome(found[-1], stated)
    report = take(session, found)
    if not found:
        report.skipped.append(Skipped("the messages", None, NO_CALLS, damaged=False))
    return report


def _take_in(tx: Transaction, session: Session, episode: Episode) -> Episode | None:
    if episode.source in TRACE_SOURCES:
        known = episodes.get_many(tx, session.scope, [episode.uuid]).get(episode.uuid)
        episode = merged(known, episode)
    return episodes.merge(tx, session.scope, replace(episode, end_user=""))


class _Storing(Intake):
    def __init__(self, session: Session, *, by_folder: bool = False) -> None:
        super().__init__(session.checkout, session.project, by_folder=by_folder)
        self._session, self._learned, self._steps = session, Learned(), 0
        self._oldest_kept = retention.oldest_kept(session)
        self._counted: dict[UUID, int] = {}  # the steps of each episode that was stored

    def _cursor(self, path: Path) -> str | None:
        with self._session.read() as tx:
            return cursors.get(tx, self._session.scope, path)

    def _for(self, checkout: Project, project: str) -> Intake:
        there = self._session.working_in(checkout, project)
        return _Storing(there if self._named else in_current_project(there, may_move=True))

    def _add(self, episode: Episode) -> None:
        if self._oldest_kept and episode.at and episode.at < self._oldest_kept:
            return
        try:
            self._view(episode.end_user)
        except InputError as error:
            self._skip(Skipped(f"the run {episode.id[:80]}", None, str(error), damaged=True))
            return
        self._episodes.append(redact_and_trim(self._session, episode))
        self._steps += len(episode.steps) + 1
        if self._steps >= _BATCH_STEPS:
            self._flush()
            gc.collect(0)  # it is paused, and there may be many more batches

    def _view(self, end_user: str) -> Session:
        return self._session.for_subject(self._session.scope.subject or end_user)

    def _finish(self) -> LearnReport:
        self._flush()
        retention.expire(self._session)
        self._session.catch_up()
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
        scope, new = self._session.scope, dict[UUID, Episode]()
        with self._session.write() as tx:
            keys: set[str] = set()
            for user, group in groupby(self._episodes, lambda episode: episode.end_user):
                view = self._view(user)
                readings = (_take_in(tx, view, episode) for episode in group)
                stored = {episode.uuid: episode for episode in readings if episode is not None}
                keys.update(
                    *(
                        updating.record_observations(view, tx, episode)
                        for episode in stored.values()
                    )
                )
                new |= stored
            self._learned.update(updating.conclude(self._session, tx, keys))
            for path, position in self._cursors.items():
                cursors.put(tx, scope, path, position)
        # A copy in a later batch may be longer, and is stored again.
        added = len(new.keys() - self._counted.keys())
        for uuid, episode in new.items():
            self._report.steps += len(episode.steps) - self._counted.get(uuid, 0)
            self._counted[uuid] = len(episode.steps)
        self._report.episodes += added
        self._report.already_known += len(self._episodes) - added
        self._episodes, self._cursors, self._steps = [], {}, 0
        memo.forget()
