"""`memory.episodes`"""

from __future__ import annotations

import builtins
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, get_args
from uuid import UUID, uuid4

from wellworn.api.recalling import similar
from wellworn.curation import task_outcomes
from wellworn.errors import InputError, NotFoundError
from wellworn.ingest import updating
from wellworn.ingest.admission import redact_and_trim
from wellworn.maintenance.erasing import erase_episodes, run_erasure
from wellworn.model.arguments import checked_flag, checked_limit, checked_list, checked_names
from wellworn.model.codec import from_data, to_builtins
from wellworn.model.episode import Episode, Outcome, Step, checked_outcome, with_stated_outcome
from wellworn.model.instant import When, now, parse_time
from wellworn.model.selection import Erased
from wellworn.session import Session
from wellworn.store import episodes
from wellworn.store.dialect import Transaction
from wellworn.store.episodes import Filter
from wellworn.text.plain import head_and_tail

_RESULT_CHARACTERS = 2_000


class Episodes:
    """What happened, whether recorded here, learned from a file, or left by a closed task.

    An `id` is an episode's `uuid`, the start of one, or the `id` that its source gave it.
    """

    def __init__(self, session: Session) -> None:
        self._session = session

    def record(
        self,
        situation: str,
        outcome: str = "",
        *,
        succeeded: bool | None = None,
        steps: Sequence[str | Step | Mapping[str, Any]] = (),
        at: When | None = None,
        id: str = "",
    ) -> Episode:
        """Keep what happened. `outcome` is in words, and becomes the episode's `result`.

        `succeeded` sets the verdict, as does an `outcome` that is just "success" or "failure".
        `id` is your own name for it, such as a ticket's number.
        """
        session, uuid = self._session, uuid4()
        if not session.clean(situation, "the situation").strip():
            raise InputError("an episode needs a situation")
        verdict = _verdict(session.clean(outcome, "the outcome"), succeeded)
        given = Episode(
            situation,
            _steps(steps),
            id=session.clean(id, "the id") or str(uuid),
            at=now() if at is None else parse_time(at, "at"),
            result=outcome,
            source="recorded",
            uuid=uuid,
        )
        episode = replace(redact_and_trim(session, with_stated_outcome(given, verdict)), uuid=uuid)
        with session.write(embed=True) as tx:
            updating.learn_from(session, tx, [episodes.put(tx, session.scope, episode)])
        return episode

    def get(self, id: UUID | str) -> Episode:
        with self._session.read() as tx:
            return self._find(tx, id)

    def list(
        self,
        *,
        outcome: Outcome | None = None,
        since: When | None = None,
        until: When | None = None,
        limit: int | None = None,
    ) -> builtins.list[Episode]:
        """Newest first. `since` is inclusive and `until` is not."""
        wanted, limit = _filter(outcome, since, until), checked_limit(limit)
        with self._session.read() as tx:
            return self._loaded(tx, episodes.ids_matching(tx, self._session.scope, wanted, limit))

    def find(
        self,
        text: str,
        *,
        outcome: Outcome | None = None,
        since: When | None = None,
        until: When | None = None,
        limit: int = 5,
    ) -> builtins.list[Episode]:
        """Has something like this happened before? The most alike, and newest, first."""
        among = None
        if (wanted := _filter(outcome, since, until)) != Filter():
            with self._session.read() as tx:
                among = set(episodes.ids_matching(tx, self._session.scope, wanted))
        ids = similar(self._session, "episode", text, limit=limit, among=among)
        with self._session.read() as tx:
            return self._loaded(tx, ids)

    def set_outcome(
        self, id: UUID | str, outcome: Outcome, *, result: str | None = None
    ) -> Episode:
        """Say how it really ended, however much later. What was learned from it follows."""
        session, outcome = self._session, checked_outcome(outcome)
        with session.write(embed=True) as tx:
            episode = self._find(tx, id)
            if result is not None:
                told = head_and_tail(session.clean(result, "the result"), _RESULT_CHARACTERS)
                episode = replace(episode, result=told, explained=True)
            elif (episode.outcome, episode.basis) != (outcome, "stated"):
                told = outcome if episode.result == episode.outcome else episode.result
                episode = replace(episode, result=told, explained=False)
            episode = replace(episode, outcome=outcome, basis="stated")
            episode = episodes.put(tx, session.scope, episode, outcome_set_later=True)
            updating.learn_from(session, tx, [episode])
            task_outcomes.follow_outcome(session, tx, episode.uuid, outcome)
        return episode

    def forget(self, id: UUID | str) -> None:
        """Erase it for good, with its offers and what was learned from it alone.

        Edited lessons lose its words. It will not be learned again.
        """
        with self._session.write(embed=True, erase=True, own=True) as tx:
            erase_episodes(self._session, tx, [self._find(tx, id).uuid])

    def would_forget(self, id: UUID | str) -> builtins.list[Erased]:
        """What `forget` would erase: the episode, and then all that goes with it."""

        def rehearse(tx: Transaction) -> Iterator[Erased]:
            episode = self._find(tx, id)
            erase_episodes(self._session, tx, [episode.uuid])
            yield Erased("episode", episode.uuid, episode.goal)

        return run_erasure(self._session, rehearse, dry_run=True)

    def _find(self, tx: Transaction, id: UUID | str) -> Episode:
        scope, name = self._session.scope, str(id)
        with suppress(ValueError, NotFoundError):
            return episodes.get(tx, scope, UUID(name))
        named = episodes.named(tx, scope, name) if name and name.isprintable() else []
        if len(named) > 1:
            uuids = ", ".join(str(episode.uuid) for episode in named[:3])
            raise InputError(f"{len(named)} episodes have the id {name!r}; give a uuid: {uuids}")
        return named[0] if named else episodes.get(tx, scope, name)

    def _loaded(self, tx: Transaction, ids: Sequence[UUID]) -> builtins.list[Episode]:
        found = episodes.get_many(tx, self._session.scope, ids)
        return [found[each] for each in ids if each in found]


def _verdict(outcome: str, succeeded: bool | None) -> Outcome:
    if succeeded is None:
        word = outcome.strip().lower()
        return checked_outcome(word) if word in get_args(Outcome) else "unknown"
    return "success" if checked_flag(succeeded, "succeeded") else "failure"


def _steps(steps: Sequence[str | Step | Mapping[str, Any]]) -> tuple[Step, ...]:
    given = [
        {"action": step} if isinstance(step, str) else checked_names(step, "a step", Step)
        for step in checked_list(steps, "steps")
    ]
    return from_data(tuple[Step, ...], to_builtins(given), "the episode's steps")


def _filter(outcome: Outcome | None, since: When | None, until: When | None) -> Filter:
    verdict = None if outcome is None else checked_outcome(outcome)
    start = None if since is None else parse_time(since, "since")
    return Filter(verdict, start, None if until is None else parse_time(until, "until"))
