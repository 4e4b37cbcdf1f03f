"""`Memory`: the way into the library. It only delegates, and loads each part on first use."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Self
from uuid import UUID

from wellworn.api.projects import in_current_project
from wellworn.errors import InputError
from wellworn.model.arguments import checked_flag, checked_function, checked_path, checked_seconds
from wellworn.model.scope import Scope
from wellworn.project import find_project
from wellworn.session import Resources, Session
from wellworn.settings import default_store, load_settings
from wellworn.store.database import LOCK_WAIT_SECONDS, Store

if TYPE_CHECKING:
    from wellworn.api.asynchronous import AsyncMemory
    from wellworn.api.episodes import Episodes
    from wellworn.api.facts import Facts
    from wellworn.api.fixes import Fixes
    from wellworn.api.graphs import Graphs
    from wellworn.api.procedures import Procedures
    from wellworn.api.rules import Rules
    from wellworn.api.skills import Skills
    from wellworn.api.subjects import Subjects
    from wellworn.api.tasks import Tasks
    from wellworn.ingest.intake import Progress, Source
    from wellworn.model.advice import Advice
    from wellworn.model.context import TaskContext
    from wellworn.model.episode import Episode, Outcome
    from wellworn.model.fact import Fact
    from wellworn.model.instant import When
    from wellworn.model.procedure import Procedure
    from wellworn.model.report import LearnReport, Tidied
    from wellworn.model.selection import Erased

_PATIENT_SECONDS = 10  # a caller who waits less for a lock, such as a hook, has no time for a move


class Memory:
    """One project's memory. Safe to share between threads.

    Args:
        store: A file's path or a `postgresql://` address. Default: the settings' store, else a
            file in the user's data folder.
        project: Its name. Default: the repository that `folder` is in.
        folder: Where the work is done, for the project and its settings. Default: here.
        embedder: A model's name or folder, "none" for words alone, or a function from texts to
            vectors. Default: the settings' embedder.
        download: Whether the embedding model may be fetched if it is not on this machine.
        lock_timeout: How many seconds to wait for another writer.
        on_notice: Is told, once each, of a download and of a fall back to words alone.
            Default: a warning on the `wellworn` logger.
    """

    def __init__(
        self,
        store: str | os.PathLike[str] | None = None,
        project: str | None = None,
        *,
        folder: str | os.PathLike[str] = ".",
        embedder: str | Callable[[list[str]], Any] | None = None,
        download: bool = True,
        lock_timeout: float = LOCK_WAIT_SECONDS,
        on_notice: Callable[[str], None] | None = None,
    ) -> None:
        here = find_project(checked_path(folder, "folder"))
        settings = load_settings(here.root)
        is_named = project is not None or bool(settings.project)
        if project is None:
            project = settings.project or here.name
        scope = Scope(project).checked()
        wait = checked_seconds(lock_timeout, "lock_timeout")
        notify = checked_function(on_notice, "on_notice") or _log
        if embedder is not None and not callable(embedder):
            checked_path(embedder, "embedder")  # a model's name has the form of one too
        address = _address((settings.store or default_store()) if store is None else store)

        def upgrade(older: Store, applied: Sequence[str]) -> None:
            from wellworn.maintenance.upgrades import steps

            steps.run(Resources(older, settings, "none", False, notify), here, applied)

        opened = Store(address, wait=wait, upgrade=upgrade)
        resources = Resources(
            opened, settings, embedder or settings.embedder, download, notify, _mine_rules
        )
        self._session = Session(resources, scope, here)
        self._owns_store = True
        if not is_named:
            try:
                self._session = in_current_project(self._session, may_move=wait >= _PATIENT_SECONDS)
            except BaseException:
                opened.close()
                raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        view = f".scope(subject={self.subject!r})" if self.subject else ""
        return f"Memory({self._session.store.dialect.label!r}, project={self.project!r}){view}"

    def close(self) -> None:
        """Release the store. Closing a view made by `scope` leaves the store open."""
        if self._owns_store:
            self._session.store.close()

    @property
    def project(self) -> str:
        return self._session.project

    @property
    def subject(self) -> str | None:
        return self._session.scope.subject or None

    def scope(self, *, subject: str | None = None, project: str | None = None) -> Memory:
        """A view for one end user, or of another project. Cheap enough for every request."""
        if subject == "":
            raise InputError("a subject needs a name; leave it out for the project's own memory")
        session = self._session if project is None else self._session.within(project)
        return view_of(session if subject is None else session.for_subject(subject))

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Keep all of this thread's changes in the block, or none. Other writers wait for it."""
        with self._session.write(embed=True):
            yield

    @property
    def procedures(self) -> Procedures:
        from wellworn.api.procedures import Procedures

        return Procedures(self._session)

    @property
    def fixes(self) -> Fixes:
        from wellworn.api.fixes import Fixes

        return Fixes(self._session)

    @property
    def rules(self) -> Rules:
        from wellworn.api.rules import Rules

        return Rules(self._session)

    @property
    def facts(self) -> Facts:
        from wellworn.api.facts import Facts

        return Facts(self._session)

    @property
    def episodes(self) -> Episodes:
        from wellworn.api.episodes import Episodes

        return Episodes(self._session)

    @property
    def tasks(self) -> Tasks:
        from wellworn.api.tasks import Tasks

        return Tasks(self._session)

    @property
    def graphs(self) -> Graphs:
        from wellworn.api.graphs import Graphs

        return Graphs(self._session)

    @property
    def skills(self) -> Skills:
        from wellworn.api.skills import Skills

        return Skills(self._session)

    @property
    def subjects(self) -> Subjects:
        from wellworn.api.subjects import Subjects

        return Subjects(self._session)

    def asynchronous(self, *, deadline: float | None = None) -> AsyncMemory:
        """A view for async code. `deadline` is the seconds that each call may take."""
        from wellworn.api.asynchronous import AsyncMemory

        return AsyncMemory(self, deadline)

    def learn(
        self,
        sources: Source | Iterable[Source] | None = None,
        *,
        on_progress: Progress | None = None,
    ) -> LearnReport:
        """Learn from files, folders or episodes; with none, from this project's transcripts.

        A bad file or line is named in the report, and the rest is kept.
        """
        from wellworn.api.learning import learn

        return learn(self._session, sources, checked_function(on_progress, "on_progress"))

    def learn_messages(
        self, messages: Sequence[Any], *, outcome: Outcome | None = None
    ) -> LearnReport:
        """Learn from a provider's or a framework's messages. `outcome` is that of its last task."""
        from wellworn.api.learning import learn_messages

        return learn_messages(self._session, messages, outcome)

    def recall(
        self,
        text: str,
        limit: int = 3,
        *,
        abstain: bool = True,
        budget: int | None = None,
        context: TaskContext | Mapping[str, Any] | None = None,
        earlier: str = "",
        conversation: str = "",
        leave_out: Iterable[UUID | str] = (),
        record: bool = True,
        explain: bool = False,
    ) -> Advice:
        """The advice for a task, in the user's words. Its `text` is empty when nothing fits.

        Args:
            limit: The most procedures to name.
            abstain: False for the ranking alone: no gate, and nothing recorded.
            budget: The most tokens that the text may take. Default: the settings' budget.
            context: The language, framework and tags of the work in hand.
            earlier: The request before this one, for a follow-up that means nothing alone.
            conversation: An id to record with the offers, to match them with its transcript.
            leave_out: The ids of items not to give.
            record: False to look without making offers, which then cannot be rated.
            explain: Fill `candidates` with each one's signals and what the gate decided.
        """
        from wellworn.api.recalling import recall

        return recall(
            self._session,
            text,
            limit=limit,
            abstain=abstain,
            budget=budget,
            context=context,
            earlier=earlier,
            conversation=conversation,
            leave_out=leave_out,
            record=record,
            explain=explain,
        )

    def brief(self, *, budget: int = 450, conversation: str = "") -> str:
        """The user's rules and the commonest mistakes and routines, to be read at the start."""
        from wellworn.recall.brief import brief

        return brief(self._session, budget=budget, conversation=conversation)

    def open_hint(self, offer_id: UUID | str) -> Procedure:
        """The whole procedure behind a hint. Recall learns that the hint was worth opening."""
        from wellworn.api.procedures import open_hint

        return open_hint(self._session, offer_id)

    def rate(
        self, offer_id: UUID | str, helped: bool, *, reason: str = "", reward: float = 0.0
    ) -> None:
        """Say whether an offer, of a procedure or a fix, helped. An offer has one vote."""
        from wellworn.curation.ratings import rate

        rate(self._session, offer_id, helped, reason, reward)

    def learn_fact(
        self,
        key: str,
        value: Any,
        *,
        source: str = "",
        pinned: bool | None = None,
        shared: bool | None = None,
    ) -> Fact:
        """State what is true. The value before it moves to the history."""
        return self.facts.set(key, value, source=source, pinned=pinned, shared=shared)

    def record_episode(self, situation: str, outcome: str = "", **options: Any) -> Episode:
        """Keep what happened, in words. The options are those of `episodes.record`."""
        return self.episodes.record(situation, outcome, **options)

    def refine_procedure(
        self,
        name: str,
        instructions: str | Sequence[str],
        *,
        goal: str | None = None,
        note: str = "",
        pinned: bool | None = None,
    ) -> Procedure:
        """Make `instructions` the next version of the named procedure, or its first."""
        from wellworn.api.refining import refine

        return refine(self._session, name, instructions, goal=goal, note=note, pinned=pinned)

    def instructions(self, name: str, *, default: str | None = None) -> str:
        """The named procedure's current text, for a system prompt."""
        from wellworn.api.refining import instructions

        return instructions(self._session, name, default=default)

    def tidy(self, *, dry_run: bool = False) -> list[Tidied]:
        """Merge duplicate lessons and retire dead ones."""
        from wellworn.maintenance.tidying import tidy

        return tidy(self._session, dry_run=dry_run)

    def undo_tidy(self) -> list[Tidied]:
        """Take back the latest tidying or merge; called again, the one before."""
        from wellworn.maintenance.tidying import undo_tidy

        return undo_tidy(self._session)

    def relearn(self) -> LearnReport:
        """Build the lessons again from the stored episodes, keeping ids, edits and ratings."""
        from wellworn.ingest.updating import relearn

        return relearn(self._session)

    def forget(
        self,
        *,
        id: UUID | str | None = None,
        text: str | None = None,
        conversation: str | None = None,
        since: When | None = None,
        until: When | None = None,
        everything: bool = False,
        dry_run: bool = False,
    ) -> list[Erased]:
        """Erase for good what meets every condition given, with all that was learned from it alone.

        `text` is matched anywhere in an item, whatever its case. `since` is inclusive and `until`
        is not. A subject's view erases that subject's items only; the project's, anyone's.
        Instead of conditions, `id` names one procedure, fix, rule, episode or task.
        """
        from wellworn.maintenance.forgetting import forget
        from wellworn.model.selection import Selection

        if id is not None:
            from wellworn.api.forgetting import forget_item

            if everything or (text, conversation, since, until) != (None,) * 4:
                raise InputError("give an id or conditions, not both")
            return forget_item(self._session, str(id), dry_run=checked_flag(dry_run, "dry_run"))
        wanted = Selection.of(text, conversation, since, until, everything=everything)
        return forget(self._session, wanted, dry_run=dry_run)

    def export(self, path: str | os.PathLike[str]) -> dict[str, int]:
        """Write the whole project to a file; a subject's view writes that subject's part alone.

        Returns how many records of each type it holds.
        """
        from wellworn.maintenance.transfer import export

        return export(self._session, checked_path(path, "path"))

    def load(self, path: str | os.PathLike[str]) -> dict[str, int]:
        """Add what an export holds, all or nothing. Returns how many records were new, by type."""
        from wellworn.maintenance.transfer import load

        return load(self._session, checked_path(path, "path"))


def session_of(memory: Memory) -> Session:
    """For wellworn's own interfaces, which use operations that are not public."""
    return memory._session


def view_of(session: Session) -> Memory:
    view = object.__new__(Memory)
    view._session, view._owns_store = session, False
    return view


def _address(store: object) -> str:
    if isinstance(store, str) and "://" in store:
        if not store.isprintable():  # not shown, since it may hold a password
            raise InputError("the store's address holds a line break or another hidden character")
        return store
    return str(checked_path(store, "store"))


def _mine_rules(session: Session) -> None:
    from wellworn.ingest import rule_mining

    rule_mining.catch_up(session)


def _log(notice: str) -> None:
    from wellworn.log import log

    log.warning("%s", notice)
