"""Episodes, each private to its subject or its person."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from uuid import UUID

from wellworn.model.codec import to_json
from wellworn.model.episode import Episode, Outcome
from wellworn.model.instant import now, sortable_time
from wellworn.model.scope import Scope
from wellworn.model.search import ItemKind, episode_document
from wellworn.store import forgotten, injections, search
from wellworn.store.bodies import read_body
from wellworn.store.dialect import NO_LIMIT, Transaction, batches, placeholders, rows_in
from wellworn.store.lookup import find_id
from wellworn.store.privacy import visible_rows

NAME_CHARACTERS = 200
"""How many characters of the source's id and the conversation's id are indexed."""


@dataclass(frozen=True, slots=True)
class Filter:
    outcome: Outcome | None = None
    since: datetime | None = None
    until: datetime | None = None


def select(
    tx: Transaction, scope: Scope, where: str, parameters: Sequence[object]
) -> list[Episode]:
    whose, values = visible_rows(scope, "episodes")
    rows = tx.rows(f"SELECT body FROM episodes WHERE {whose} AND {where}", [*values, *parameters])
    return [read_body(Episode, body, "a stored episode") for (body,) in rows]


def get_many(tx: Transaction, scope: Scope, ids: Iterable[UUID]) -> dict[UUID, Episode]:
    return {
        episode.uuid: episode
        for batch in batches(map(str, ids))
        for episode in select(tx, scope, f"id IN ({placeholders(batch)})", batch)
    }


def get_ignoring_privacy(tx: Transaction, project: str, ids: Iterable[UUID]) -> list[Episode]:
    """The episodes, whoever owns them: for comparing, never for showing."""
    sql = "SELECT body FROM episodes WHERE project = ? AND id IN ({})"
    return [
        read_body(Episode, body, "a stored episode") for (body,) in rows_in(tx, sql, [project], ids)
    ]


def get(tx: Transaction, scope: Scope, wanted: UUID | str) -> Episode:
    episode_id = find_id(tx, "episodes", "episode", scope, wanted, private=True)
    return get_many(tx, scope, [episode_id])[episode_id]


def latest_in_conversation(tx: Transaction, scope: Scope, conversation: str) -> Episode | None:
    where = "conversation = ? AND conversation <> '' ORDER BY at DESC LIMIT 1"
    found = select(tx, scope, where, [conversation[:NAME_CHARACTERS]])
    return next((each for each in found if each.conversation == conversation), None)


def ids(tx: Transaction, scope: Scope) -> list[UUID]:
    """Oldest first."""
    whose, values = visible_rows(scope, "episodes")
    sql = f"SELECT id FROM episodes WHERE {whose} ORDER BY at, id"
    return [UUID(found) for (found,) in tx.rows(sql, values)]


def every(tx: Transaction, scope: Scope) -> Iterator[Episode]:
    """Oldest first, a few at a time."""
    for batch in batches(ids(tx, scope)):
        found = get_many(tx, scope, batch)
        yield from (found[episode_id] for episode_id in batch)


def subjects(tx: Transaction, project: str) -> list[str]:
    sql = "SELECT DISTINCT subject FROM episodes WHERE project = ? ORDER BY subject"
    return [subject for (subject,) in tx.rows(sql, [project])]


def exists(tx: Transaction, project: str, episode_id: UUID) -> bool:
    """Whether the episode is stored, for any subject."""
    sql = "SELECT 1 FROM episodes WHERE project = ? AND id = ?"
    return tx.row(sql, [project, str(episode_id)]) is not None


def added_by(tx: Transaction, project: str, episode_id: UUID) -> str:
    row = tx.row(
        "SELECT added_by FROM episodes WHERE project = ? AND id = ?", [project, str(episode_id)]
    )
    return str(row[0]) if row else ""


def outcome_was_set_later(tx: Transaction, scope: Scope, episode_id: UUID) -> bool:
    sql = "SELECT 1 FROM episodes WHERE project = ? AND id = ? AND outcome_set_later = 1"
    return tx.row(sql, [scope.project, str(episode_id)]) is not None


def merge(tx: Transaction, scope: Scope, episode: Episode) -> Episode | None:
    """Store an episode or update the stored one. Returns it, or None if it adds nothing."""
    if former := episode.former_uuid:
        is_known = exists(tx, scope.project, former) or forgotten.contains(
            tx, scope.project, former
        )
        episode = replace(episode, uuid=former if is_known else episode.uuid, former_uuid=None)
    if forgotten.contains(tx, scope.project, episode.uuid):
        return None
    known = get_many(tx, scope, [episode.uuid]).get(episode.uuid)
    if known is None:
        if scope.person and exists(tx, scope.project, episode.uuid):  # it is somebody else's
            return None
        return put(tx, scope, episode)
    if _extent(episode) < _extent(known):  # an earlier copy of a transcript that grew
        return None
    merged = replace(episode, at=episode.at or known.at)
    if _extent(episode) == _extent(known) and known.reply and not episode.reply:
        return None
    if set_later := outcome_was_set_later(tx, scope, episode.uuid):
        merged = replace(merged, outcome=known.outcome, basis=known.basis, result=known.result)
        merged = replace(merged, explained=known.explained)
    if to_json(merged) == to_json(known):
        return None
    return put(tx, scope, merged, outcome_set_later=set_later)


def _extent(episode: Episode) -> tuple[int, int]:
    """How far its transcript had got: the steps, and how many were undone."""
    return len(episode.steps), sum(step.undone for step in episode.steps)


def put(
    tx: Transaction, scope: Scope, episode: Episode, *, outcome_set_later: bool = False
) -> Episode:
    """Insert or replace it. An outcome set later outlives any new reading of the source."""
    at = episode.at or now()
    episode = replace(episode, at=at)
    [(adder,)] = tx.rows(
        """INSERT INTO episodes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
        ON CONFLICT (project, id) DO UPDATE SET at = excluded.at, goal = excluded.goal,
            outcome = excluded.outcome, outcome_set_later = excluded.outcome_set_later,
            body = excluded.body RETURNING added_by""",
        [
            *(scope.project, str(episode.uuid), scope.subject, episode.id[:NAME_CHARACTERS]),
            *(episode.conversation[:NAME_CHARACTERS], sortable_time(at), episode.goal[:500]),
            *(episode.outcome, int(outcome_set_later), scope.actor, to_json(episode)),
        ],
    )
    document = episode_document(episode)
    # A later reading may name the folder that an earlier one lacked.
    other: ItemKind = "coding episode" if document.kind == "episode" else "episode"
    search.remove(tx, scope.project, other, episode.uuid)
    search.put(tx, scope.of_person(adder), document)
    return episode


def delete(tx: Transaction, project: str, episode_id: UUID) -> None:
    tx.run("DELETE FROM episodes WHERE project = ? AND id = ?", [project, str(episode_id)])
    search.remove(tx, project, "episode", episode_id)
    search.remove(tx, project, "coding episode", episode_id)
    injections.erase_of_item(tx, project, episode_id)


def ids_matching(
    tx: Transaction, scope: Scope, wanted: Filter, limit: int | None = None
) -> list[UUID]:
    """The ids of the episodes that pass the filter, newest first."""
    tests = {
        "outcome = ?": wanted.outcome,
        "at >= ?": wanted.since and sortable_time(wanted.since),
        "at < ?": wanted.until and sortable_time(wanted.until),
    }
    given = {test: value for test, value in tests.items() if value is not None}
    whose, values = visible_rows(scope, "episodes")
    where = " AND ".join([whose, *given])
    rows = tx.rows(
        f"SELECT id FROM episodes WHERE {where} ORDER BY at DESC, id LIMIT ?",
        [*values, *given.values(), NO_LIMIT if limit is None else limit],
    )
    return [UUID(found) for (found,) in rows]


def start_times(tx: Transaction, project: str, wanted: Iterable[UUID]) -> dict[UUID, str]:
    """Each episode's start, as text that sorts."""
    sql = "SELECT id, at FROM episodes WHERE project = ? AND id IN ({})"
    return {UUID(found): at for found, at in rows_in(tx, sql, [project], wanted)}


def named(tx: Transaction, scope: Scope, name: str) -> list[Episode]:
    """The episodes whose source gave them this `id`."""
    found = select(tx, scope, "name = ?", [name[:NAME_CHARACTERS]])
    return [episode for episode in found if episode.id == name]
