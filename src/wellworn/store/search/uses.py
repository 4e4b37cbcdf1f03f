"""The prompts for which a procedure helped or did not. Each stays with its asker."""

from collections.abc import Sequence
from uuid import UUID

from wellworn.model.ids import derived_id
from wellworn.model.instant import Instant, sortable_time
from wellworn.model.offer import OfferRecord
from wellworn.model.scope import GLOBAL, Scope
from wellworn.model.search import Document, Use
from wellworn.store.dialect import Transaction, batches, placeholders
from wellworn.store.privacy import visible_rows
from wellworn.store.search import documents, partitions
from wellworn.text.plain import one_line

LATEST = 200
"""How many uses one recall reads: a prompt that comes daily has thousands."""


def note(tx: Transaction, scope: Scope, offer: OfferRecord) -> None:
    """Keep the index in step with an offer that has been opened or rated."""
    if offer.kind != "procedure" or offer.level == "caution" or not offer.query:
        return
    if (verdict := _verdict(offer)) is None:
        erase_of_offers(tx, scope.project, [offer.id])  # an inference may have been taken back
        return
    scope = scope.of_person(offer.person)
    prompt_id = derived_id("prompt", scope.owner, one_line(offer.query).casefold())
    documents.put(tx, scope, Document("prompt", prompt_id, offer.query))
    at = sortable_time(offer.rated_at or offer.at)
    tx.run(
        "INSERT INTO uses VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (project, offer_id) "
        "DO UPDATE SET verdict = excluded.verdict, at = excluded.at",
        [scope.project, str(offer.id), str(prompt_id), str(offer.item_id), verdict, at],
    )


def _verdict(offer: OfferRecord) -> str | None:
    if offer.helped is None:
        return "opened" if offer.opened else None
    if offer.helped:
        return "followed" if offer.inferred else "helped"
    return "failed" if offer.counts_for_trust else "missed"


def of_prompts(tx: Transaction, project: str, prompt_ids: Sequence[UUID]) -> list[Use]:
    """Newest first."""
    rows = tx.rows(
        "SELECT prompt_id, item_id, verdict, at FROM uses "
        f"WHERE project = ? AND prompt_id IN ({placeholders(prompt_ids)}) ORDER BY at DESC LIMIT ?",
        [project, *map(str, prompt_ids), LATEST],
    )
    return [Use(UUID(row[0]), UUID(row[1]), row[2], Instant.parse(row[3])) for row in rows]


def of_episodes(tx: Transaction, scope: Scope, episode_ids: Sequence[UUID]) -> list[Use]:
    """The procedures that these episodes taught, each as if offered for the episode's goal."""
    if not episode_ids:
        return []
    whose, values = visible_rows(scope, "episodes")
    rows = tx.rows(
        "SELECT DISTINCT e.id, item_id, outcome, e.at FROM (SELECT id, outcome, at FROM episodes "
        f"WHERE {whose} AND id IN ({placeholders(episode_ids)}) AND outcome <> 'failure') AS e "
        "CROSS JOIN sightings AS s CROSS JOIN lesson_keys AS k WHERE s.project = ? AND "
        "episode_id = e.id AND k.project = ? AND k.key = s.key AND kind = 'procedure' "
        "ORDER BY e.at DESC, e.id, item_id",
        [*values, *map(str, episode_ids), scope.project, scope.project],
    )
    return [
        Use(UUID(run), UUID(item), "helped" if end == "success" else "opened", Instant.parse(at))
        for run, item, end, at in rows
    ]


def erase_of_item(tx: Transaction, project: str, item_id: UUID) -> None:
    """A global procedure's are erased in every project."""
    _erase(tx, "item_id = ? AND ? IN (project, ?)", [str(item_id), project, GLOBAL])


def erase_of_subject(tx: Transaction, scope: Scope) -> None:
    prompts = "SELECT id FROM documents WHERE project = ? AND shelf = ?"
    where = f"project = ? AND prompt_id IN ({prompts})"
    _erase(tx, where, [scope.project, scope.project, partitions.name_of("prompt", scope.subject)])


def erase_of_offers(tx: Transaction, project: str, offer_ids: Sequence[UUID | str]) -> int:
    """Returns how many there were."""
    return sum(
        _erase(tx, f"project = ? AND offer_id IN ({placeholders(batch)})", [project, *batch])
        for batch in batches(map(str, offer_ids))
    )


def _erase(tx: Transaction, where: str, parameters: Sequence[object]) -> int:
    prompts = tx.rows(f"DELETE FROM uses WHERE {where} RETURNING project, prompt_id", parameters)
    for prompt in set(prompts):
        if not tx.row("SELECT 1 FROM uses WHERE project = ? AND prompt_id = ? LIMIT 1", prompt):
            documents.remove(tx, prompt[0], "prompt", UUID(prompt[1]))
    return len(prompts)
