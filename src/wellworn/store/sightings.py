"""Sightings (what a learner saw in an episode, under a key), and the lessons of each key."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import timedelta
from functools import lru_cache
from typing import Any
from uuid import UUID

from wellworn.model.codec import to_json
from wellworn.model.episode import Episode
from wellworn.model.fix import Fix
from wellworn.model.instant import Instant, now, sortable_time
from wellworn.model.lesson import LessonKind
from wellworn.model.scope import Scope
from wellworn.model.sighting import Detail, Sighting
from wellworn.store import episodes, fixes, former_ids, procedures
from wellworn.store.bodies import read_body
from wellworn.store.dialect import Transaction, batches, placeholders, rows_in

Lesson = tuple[LessonKind, UUID]
"""An item's kind and id."""
_MAX_KEY_BYTES = 2_000  # PostgreSQL indexes little more, and one such key would stop all learning
# An episode is sighted under dozens of keys, and read again after each later one.
_id, _time = lru_cache(4_096)(UUID), lru_cache(4_096)(Instant.parse)


class StoredEvidence:
    """A project's sightings, as the learners read them."""

    def __init__(self, tx: Transaction, project: str) -> None:
        self._tx, self._project = tx, project
        self._tomorrow = sortable_time(Instant.of(now() + timedelta(days=1)))

    def sightings(self, key: str, kind: type[Detail], limit: int) -> list[Sighting[Detail]]:
        sql = """SELECT episode_id, at, detail FROM sightings WHERE project = ? AND key = ? {}
            ORDER BY at DESC, episode_id DESC LIMIT ?"""
        rows = self._tx.rows(sql.format(""), [self._project, key, limit])
        if rows and rows[0][1] > self._tomorrow:  # made under a wrong clock: these count as oldest
            asked = [self._project, key, self._tomorrow, limit]
            ahead = [row for row in rows if row[1] > self._tomorrow]
            rows = [*self._tx.rows(sql.format("AND at <= ?"), asked), *ahead][:limit]
        return [
            Sighting(_id(episode), _time(at), read_body(kind, detail, "a sighting"))
            for episode, at, detail in rows
        ]

    def counts(self, keys: Collection[str]) -> dict[str, int]:
        sql = "SELECT key, episodes FROM sighting_counts WHERE project = ? AND key IN ({})"
        return dict(rows_in(self._tx, sql, [self._project], keys))

    def summaries(self, keys: Collection[str], kind: type[Detail]) -> dict[str, Detail]:
        sql = """SELECT key, summary FROM sighting_counts
            WHERE project = ? AND key IN ({}) AND summary IS NOT NULL"""
        rows = rows_in(self._tx, sql, [self._project], keys)
        return {key: read_body(kind, summary, "a summary of sightings") for key, summary in rows}

    def commonest_summaries(
        self, prefix: str, kind: type[Detail], limit: int, but: Collection[str] = ()
    ) -> list[Detail]:
        rows = self._tx.rows(
            """SELECT key, summary FROM sighting_counts
            WHERE project = ? AND summary IS NOT NULL AND substr(key, 1, ?) = ?
            ORDER BY episodes DESC, key LIMIT ?""",
            [self._project, len(prefix), prefix, limit],
        )
        wanted = (summary for key, summary in rows if key not in but)
        return [read_body(kind, summary, "a summary of sightings") for summary in wanted]

    def episodes(self, ids: Sequence[UUID]) -> list[Episode]:
        found = episodes.get_many(self._tx, Scope(self._project), ids)
        return [found[each] for each in ids if each in found]

    def fixes(self, keys: Collection[str]) -> list[Fix]:
        return fixes.by_keys(self._tx, self._project, keys)

    def sources(self, ids: Collection[UUID]) -> dict[UUID, list[UUID]]:
        """The episodes behind those of these procedures that the project holds."""
        formers = former_ids.of(self._tx, self._project, ids)
        derived = {old: id for id in formers for old in formers[id]} | {id: id for id in ids}
        found = procedures.get_many(self._tx, self._project, derived)
        own = (found[id] for id in sorted(found) if not found[id].is_global)
        return {derived[each.id]: each.source_episodes for each in own}


def replace_of_episode(
    tx: Transaction, project: str, episode_id: UUID, at: Instant, seen: Mapping[str, dict[str, Any]]
) -> set[str]:
    """Replace the episode's sightings with `seen`, and return the keys that changed."""
    whose = [project, str(episode_id)]
    sql = "SELECT key, at, detail FROM sightings WHERE project = ? AND episode_id = ?"
    before = {key: (moment, detail) for key, moment, detail in tx.rows(sql, whose)}
    after = {
        key: (sortable_time(at), to_json(detail))
        for key, detail in seen.items()
        if len(key.encode()) <= _MAX_KEY_BYTES
    }
    changed = {key for key in before.keys() | after.keys() if before.get(key) != after.get(key)}
    tx.run_many(
        "DELETE FROM sightings WHERE project = ? AND episode_id = ? AND key = ?",
        [(*whose, key) for key in changed & before.keys()],
    )
    tx.run_many(
        "INSERT INTO sightings VALUES (?, ?, ?, ?, ?)",
        [(*whose, key, *after[key]) for key in changed & after.keys()],
    )
    tx.run_many(
        """INSERT INTO sighting_counts (project, key, episodes) VALUES (?, ?, ?)
        ON CONFLICT (project, key)
        DO UPDATE SET episodes = sighting_counts.episodes + excluded.episodes""",
        [(project, key, 1 if key in after else -1) for key in before.keys() ^ after.keys()],
    )
    tx.run_many(
        "DELETE FROM sighting_counts WHERE project = ? AND key = ? AND episodes = 0",
        [(project, key) for key in before.keys() - after.keys()],
    )
    return changed


def save_summaries(tx: Transaction, project: str, summaries: Mapping[str, object]) -> None:
    tx.run_many(
        "UPDATE sighting_counts SET summary = ? WHERE project = ? AND key = ?",
        [
            (None if each is None else to_json(each), project, key)
            for key, each in summaries.items()
        ],
    )


def summaries_from(tx: Transaction, project: str, prefix: str) -> dict[str, str]:
    """The JSON summaries of the keys with this prefix, which ends in a colon."""
    sql = """SELECT key, summary FROM sighting_counts
        WHERE project = ? AND key >= ? AND key < ? AND summary IS NOT NULL ORDER BY key"""
    return {row[0]: row[1] for row in tx.rows(sql, [project, prefix, f"{prefix[:-1]};"])}


def relink(tx: Transaction, project: str, supported: Mapping[str, Iterable[Lesson]]) -> set[Lesson]:
    """Record which lessons these keys support now, and return those that no key supports."""
    before: set[Lesson] = set()
    for batch in batches(supported):
        where = f"project = ? AND key IN ({placeholders(batch)})"
        sql = f"DELETE FROM lesson_keys WHERE {where} RETURNING kind, item_id"
        before.update((kind, UUID(item_id)) for kind, item_id in tx.rows(sql, [project, *batch]))
    link(tx, project, supported)
    linked = "SELECT 1 FROM lesson_keys WHERE project = ? AND item_id = ? LIMIT 1"
    return {lesson for lesson in before if tx.row(linked, [project, str(lesson[1])]) is None}


def link(tx: Transaction, project: str, supported: Mapping[str, Iterable[Lesson]]) -> None:
    """Record that these keys support these lessons too."""
    tx.run_many(
        "INSERT INTO lesson_keys VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING",
        [(project, key, kind, str(item)) for key in supported for kind, item in supported[key]],
    )


def keys_of(tx: Transaction, project: str, item_id: UUID) -> set[str]:
    """The keys that support a lesson."""
    sql = "SELECT key FROM lesson_keys WHERE project = ? AND item_id = ?"
    return {key for (key,) in tx.rows(sql, [project, str(item_id)])}


def keys_of_episode(tx: Transaction, project: str, episode_id: UUID) -> set[str]:
    sql = "SELECT key FROM sightings WHERE project = ? AND episode_id = ?"
    return {key for (key,) in tx.rows(sql, [project, str(episode_id)])}


def keys(tx: Transaction, project: str) -> set[str]:
    """Every key that has a sighting or a lesson."""
    sql = """SELECT key FROM sighting_counts WHERE project = ?
        UNION SELECT key FROM lesson_keys WHERE project = ?"""
    return {key for (key,) in tx.rows(sql, [project, project])}
