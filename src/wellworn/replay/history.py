"""Past conversations in time order, sifted and redacted as for learning, and kept in no store."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple
from uuid import UUID

from wellworn.ingest.intake import Intake
from wellworn.learn.excerpts import trimmed
from wellworn.lessons.fixes.failure import Failure
from wellworn.maintenance import retention
from wellworn.model.episode import Episode, Step
from wellworn.model.report import LearnReport
from wellworn.project import Project
from wellworn.session import Session
from wellworn.steps.errors import signature
from wellworn.steps.errors.lines import MAX_LINE, SHELL_PREFIX
from wellworn.steps.exclusions import without_excluded
from wellworn.steps.files import is_shell
from wellworn.steps.tools import kind_of
from wellworn.steps.verdict import reports_an_error

_SHELL_COMPLAINS = re.compile(rf"(?m)^{SHELL_PREFIX}(?!warning).+")


class PastTask(NamedTuple):
    episode: Episode
    """As it would be stored."""
    steps: tuple[Step, ...]
    """As a hook would see them: commands in full, and the whole output of a failure."""
    project: str


@dataclass(frozen=True, slots=True)
class PastConversation:
    project: str
    tasks: list[PastTask]
    start: datetime | None
    end: datetime | None

    @property
    def folder(self) -> str:
        return self.tasks[0].episode.folder

    def ended_before(self, other: "PastConversation") -> bool:
        """Without times, conversations follow each other in the order of reading."""
        return self.end is None or other.start is None or self.end <= other.start


class HistoryReader(Intake):
    """Gathers in `tasks` what learning would take in."""

    def __init__(self, session: Session, tasks: list[PastTask]) -> None:
        super().__init__(session.checkout, session.project)
        self._session, self._tasks = session, tasks
        self._oldest_kept = retention.oldest_kept(session)

    def _cursor(self, path: Path) -> None:
        return None

    def _for(self, checkout: Project, project: str) -> Intake:
        return HistoryReader(self._session.working_in(checkout, project), self._tasks)

    def _add(self, episode: Episode) -> None:
        if self._oldest_kept and episode.at and episode.at < self._oldest_kept:
            return
        whole = without_excluded(self._session.clean_value(episode), self._session.settings)
        kept = trimmed(whole)
        steps = tuple(map(_as_seen, whole.steps, kept.steps))
        self._tasks.append(PastTask(kept, steps, self._session.project))

    def _finish(self) -> LearnReport:
        return self._report


def failure_of(step: Step) -> Failure | None:
    """The step's failure; None for a step that passed or never ran."""
    if step.declined:
        return None
    if is_shell(step):
        found = Failure.of(step.observation, step.command or "", failed=step.ok is False)
        # Wider than a hook, so that a failure which it overlooks counts against it.
        if not found.errors and (said := _SHELL_COMPLAINS.search(found.output)):
            return found._replace(errors=(signature(said[0][:MAX_LINE]),))
        return found if found.errors or found.failed else None
    if kind_of(step.action) in ("lookup", "act") and reports_an_error(step):
        return Failure.of(step.observation, tool=step.action, input=step.input)
    return None


def conversations(tasks: Iterable[PastTask]) -> list[PastConversation]:
    """Oldest first. A task that a resumed conversation copied counts once, where it was longest."""
    owners: dict[tuple[str, UUID], PastTask] = {}
    for conversation in sorted(_grouped(tasks), key=lambda each: _order(each.end)):
        for task in conversation.tasks:
            key = task.project, task.episode.uuid
            if key not in owners or len(task.steps) > len(owners[key].steps):
                owners[key] = task
    return sorted(_grouped(owners.values()), key=lambda each: _order(each.start))


def _grouped(tasks: Iterable[PastTask]) -> Iterator[PastConversation]:
    groups: dict[tuple[str, object], list[PastTask]] = {}
    for task in tasks:
        name = task.episode.conversation or task.episode.uuid
        groups.setdefault((task.project, name), []).append(task)
    for (project, _), group in groups.items():
        group.sort(key=lambda task: _order(task.episode.at))
        ends = [end for task in group if (end := _end_of(task.episode))]
        yield PastConversation(project, group, group[0].episode.at, max(ends, default=None))


def _order(moment: datetime | None) -> float:
    return moment.timestamp() if moment else float("inf")


def _end_of(episode: Episode) -> datetime | None:
    seconds = max((step.time or 0 for step in episode.steps), default=0)
    try:
        return episode.at and episode.at + timedelta(seconds=seconds)
    except (OverflowError, ValueError):  # a file may give any number
        return episode.at


def _as_seen(whole: Step, kept: Step) -> Step:
    """The step as a hook would see it. Only failures keep their output, to save memory."""
    failure = failure_of(whole)
    return replace(
        kept,
        input=whole.input if failure or is_shell(whole) else kept.input,
        observation=failure.output if failure else kept.observation,
    )
