"""Offers and their ratings, with the standings that follow from them.

The search index is imported late: a hook that only records the offer of a fix does not need it.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import fields, replace
from operator import attrgetter
from typing import Any
from uuid import UUID

from wellworn.errors import InputError, NotFoundError
from wellworn.lessons.trust import JUDGED_RATINGS, compute_trust
from wellworn.model.codec import from_data
from wellworn.model.instant import Instant, sortable_time
from wellworn.model.offer import OfferRecord
from wellworn.model.scope import GLOBAL, Scope
from wellworn.store import forgotten, injections, standings
from wellworn.store.dialect import Row, Transaction, batches, placeholders
from wellworn.store.lookup import find_row
from wellworn.store.privacy import visible_rows

_COLUMNS = [column.name for column in fields(OfferRecord)]
_FLAGS = ("opened", "stated", "inferred")
_SELECT = f"SELECT {', '.join(_COLUMNS)} FROM offers"
_INSERT = (
    f"INSERT INTO offers (project, subject, {', '.join(_COLUMNS)}) "
    f"VALUES (?, ?, {placeholders(_COLUMNS)}) ON CONFLICT DO NOTHING"
)
_COUNT = (
    "INSERT INTO standings (project, item_id, offered) VALUES (?, ?, 1) "
    "ON CONFLICT (project, item_id) DO UPDATE SET offered = standings.offered + 1"
)
_STORED: dict[type, Callable[[Any], object]] = {Instant: sortable_time, UUID: str, bool: int}
_read = attrgetter(*_COLUMNS)


def _values(offer: OfferRecord) -> list[object]:
    return [
        _STORED[type(value)](value) if type(value) in _STORED else value for value in _read(offer)
    ]


def _offer(row: Row) -> OfferRecord:
    values = dict(zip(_COLUMNS, row, strict=True))
    values |= {flag: bool(values[flag]) for flag in _FLAGS if values[flag] is not None}
    return from_data(OfferRecord, values, "a stored offer")


def _select(tx: Transaction, where: str, parameters: Sequence[object]) -> list[OfferRecord]:
    return [_offer(row) for row in tx.rows(f"{_SELECT} WHERE {where}", parameters)]


def restore(tx: Transaction, scope: Scope, offer: OfferRecord) -> bool:
    """Import an offer. Its vote is already in the standing that was exported with it."""
    from wellworn.store.search import uses

    offer = replace(offer, person=scope.of_person(offer.person or offer.rated_by).person)
    row = [scope.project, scope.subject, *_values(offer)]
    if forgotten.contains(tx, scope.project, offer.item_id) or not tx.run(_INSERT, row):
        return False
    rewritten = offer.version < standings.judged_from_version(tx, scope.project, offer.item_id)
    if not (rewritten and offer.helped is False):
        uses.note(tx, scope, offer)
    return True


def record(tx: Transaction, scope: Scope, offers: Iterable[OfferRecord]) -> None:
    """Note that these were offered. Their queries must be redacted already."""
    # In one order for everyone, so that two writers cannot wait for each other's rows.
    made = sorted(offers, key=lambda offer: offer.item_id.int)
    made = [replace(offer, person=scope.person) for offer in made] if scope.person else made
    tx.run_many(_INSERT, [[scope.project, scope.subject, *_values(offer)] for offer in made])
    tx.run_many(_COUNT, [[scope.project, str(o.item_id)] for o in made if o.level != "direct"])


def get(tx: Transaction, scope: Scope, wanted: UUID | str) -> OfferRecord:
    return _offer(find_row(tx, "offers", "offer", scope, wanted, private=True, columns=_COLUMNS))


def of_prefixes(tx: Transaction, scope: Scope, prefixes: Iterable[str]) -> list[OfferRecord]:
    """The offers with these id prefixes. Unknown or forgotten ones are skipped."""
    found = []
    for prefix in prefixes:
        with suppress(NotFoundError, InputError):
            found.append(get(tx, scope, prefix))
    return found


def of_item(tx: Transaction, scope: Scope, item_id: UUID, limit: int) -> list[OfferRecord]:
    """The latest, newest first."""
    whose, values = visible_rows(scope, "offers")
    where = f"{whose} AND item_id = ? ORDER BY at DESC LIMIT ?"
    return _select(tx, where, [*values, str(item_id), limit])


def of_conversation(tx: Transaction, scope: Scope, conversation: str) -> list[OfferRecord]:
    whose, values = visible_rows(scope, "offers")
    where = f"{whose} AND conversation = ? AND conversation <> '' ORDER BY at"
    return _select(tx, where, [*values, conversation])


def of_subject(tx: Transaction, scope: Scope) -> list[OfferRecord]:
    whose, values = visible_rows(scope, "offers")
    named = " AND subject <> ''" if scope.subject else ""  # names its index
    return _select(tx, f"{whose}{named} ORDER BY at, id", values)


def outcomes_by_version(tx: Transaction, project: str, item_id: UUID) -> Counter[tuple[int, bool]]:
    """How often each version helped, and how often it did not."""
    # As `OfferRecord.counts_for_trust`, but in SQL: a system prompt is rated with every run.
    rows = tx.rows(
        """SELECT version, COALESCE(stated, inferred), COUNT(*) FROM offers
        WHERE project = ? AND item_id = ? AND rated_at IS NOT NULL AND level <> 'caution'
            AND NOT (level = 'hint' AND opened = 0 AND COALESCE(stated, 1) = 0) GROUP BY 1, 2""",
        [project, str(item_id)],
    )
    return Counter({(row[0], bool(row[1])): row[2] for row in rows if row[1] is not None})


def revise(tx: Transaction, scope: Scope, old: OfferRecord, new: OfferRecord) -> None:
    """Replace an offer's record, and move its one vote accordingly."""
    from wellworn.store.search import uses

    tx.run(
        f"UPDATE offers SET {', '.join(f'{column} = ?' for column in _COLUMNS)} "
        "WHERE project = ? AND id = ?",
        [*_values(new), scope.project, str(old.id)],
    )
    uses.note(tx, scope, new)
    if new.level == "caution" or (old.helped is None and new.helped is None):
        return
    before, after = _votes(old), _votes(new)
    standings.increment(tx, scope.project, new.item_id, **{c: after[c] - before[c] for c in after})
    update_trust(tx, scope.project, new.item_id, last_used=new.rated_at)


def _votes(offer: OfferRecord) -> dict[str, float]:
    inferred = offer.inferred if offer.stated is None else None
    return {
        "helped": int(offer.stated is True),
        "failed": int(offer.stated is False),
        "followed_and_worked": int(inferred is True),
        "followed_and_failed": int(inferred is False),
        "reward": offer.reward,
    }


def update_trust(tx: Transaction, project: str, item_id: UUID, **also: object) -> None:
    """Recompute a lesson's trust from its latest ratings. `also` is assigned with it."""
    since, saved_again = standings.basis_of_trust(tx, project, item_id)
    rows = tx.rows(
        f"SELECT subject, {', '.join(_COLUMNS)} FROM offers "
        "WHERE project = ? AND item_id = ? AND rated_at IS NOT NULL AND version >= ? "
        "AND level <> 'caution' ORDER BY rated_at DESC LIMIT ?",
        [project, str(item_id), since, JUDGED_RATINGS],
    )
    rated = [(row[0], _offer(row[1:])) for row in rows]
    trust, failing = compute_trust([offer for _, offer in rated], saved_again)
    # The standing is shared, so it may not quote what a subject's or a person's rating said.
    public = (offer for subject, offer in rated if not (subject or offer.person))
    reasons = (offer.reason for offer in public if offer.helped is False and offer.reason)
    reason = next(reasons, "")
    standings.assign(tx, project, item_id, trust=trust, failing=failing, reason=reason, **also)


def reset_trust(tx: Transaction, project: str, item_id: UUID, version: int) -> None:
    """Ignore ratings before `version`, for a rewritten lesson. Its counters stay."""
    from wellworn.store.search import uses

    standings.assign(tx, project, item_id, judged_from_version=version)
    rated = _select(
        tx, "project = ? AND item_id = ? AND rated_at IS NOT NULL", [project, str(item_id)]
    )
    uses.erase_of_offers(tx, project, [offer.id for offer in rated if offer.helped is False])
    update_trust(tx, project, item_id)


def erase_of_item(tx: Transaction, project: str, item_id: UUID) -> None:
    """Erase a lesson's offers and standing; a global one's in every project."""
    from wellworn.store.search import uses

    uses.erase_of_item(tx, project, item_id)
    injections.erase_of_item(tx, project, item_id)
    for table in ("offers", "standings"):
        if project == GLOBAL:
            tx.run(f"DELETE FROM {table} WHERE item_id = ?", [str(item_id)])
        else:
            tx.run(
                f"DELETE FROM {table} WHERE project = ? AND item_id = ?", [project, str(item_id)]
            )


def erase(tx: Transaction, project: str, erased: Sequence[OfferRecord]) -> None:
    """Erase offers with their prompts and reasons. The counts, which quote nothing, stay."""
    from wellworn.store.search import uses

    uses.erase_of_offers(tx, project, [offer.id for offer in erased])
    for batch in batches(str(offer.id) for offer in erased):
        tx.run(
            f"DELETE FROM offers WHERE project = ? AND id IN ({placeholders(batch)})",
            [project, *batch],
        )
    for offer in erased:
        if offer.reason and standings.get(tx, project, offer.item_id).reason == offer.reason:
            standings.assign(tx, project, offer.item_id, reason="")
