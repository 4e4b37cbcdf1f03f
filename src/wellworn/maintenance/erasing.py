"""Erasing episodes and tasks, and reporting all that went with them."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from uuid import UUID

from wellworn.curation import task_outcomes
from wellworn.ingest import rule_mining, updating
from wellworn.maintenance import quotations
from wellworn.model.fix import Fix
from wellworn.model.selection import Erased
from wellworn.session import Session
from wellworn.store import (
    episodes,
    facts,
    forgotten,
    injections,
    lessons,
    offers,
    rules,
    tasks,
    versions,
)
from wellworn.store.dialect import Transaction

_Held = dict[tuple[object, ...], tuple[Erased, object]]


class DryRunError(Exception):
    """Rolls a dry run back. Doing the real work is the only way to know all that would go."""


def run_erasure(
    session: Session, erase: Callable[[Transaction], Iterable[Erased]], *, dry_run: bool
) -> list[Erased]:
    """Run `erase` in a transaction, and return what it erased and all that went with it."""
    erased: list[Erased] = []
    with suppress(DryRunError), session.write(embed=True, erase=True, own=True) as tx:
        before = _held(session, tx)
        erased += erase(tx)
        after, told = _held(session, tx), {(each.kind, each.id) for each in erased}
        left = {item.id for item, _ in after.values()}
        for key, (item, content) in before.items():
            if (item.kind, item.id) in told or (item.kind == "version" and item.id not in left):
                continue
            if key not in after:
                erased.append(item)
            elif after[key][1] != content:
                erased.append(Erased(item.kind, item.id, f"{item.title} (only its words)"))
        if dry_run:
            raise DryRunError
    return erased


def _held(session: Session, tx: Transaction) -> _Held:
    """Each item that an erasure can take, with its content if only an erasure changes that."""
    scope, held = session.scope, _Held()
    for lesson in lessons.own(tx, scope.project, and_global=True):
        title = lesson.error if isinstance(lesson, Fix) else lesson.goal
        held[lesson.id,] = Erased(lessons.kind_of(lesson), lesson.id, title), None
        for version in versions.stored(tx, scope.project, lesson):
            item = Erased("version", lesson.id, f"{version.number} of {title}")
            said = version.content if lesson.origin != "learned" else None
            held[lesson.id, version.number] = item, said
    for rule in rules.every(tx, scope.project):
        if rule.person == scope.person or not scope.actor:
            held[rule.id,] = Erased("rule", rule.id, rule.text), rule.text
    for fact in facts.current(tx, scope):
        held[fact.id,] = Erased("fact", fact.id, fact.key), None
    for offer in offers.of_subject(tx, scope):
        held[offer.id,] = Erased("offer", offer.id, offer.query), None
    return held


def erase_episodes(session: Session, tx: Transaction, ids: Collection[UUID]) -> None:
    """Erase episodes and tasks, and their words in offers and in edited lessons."""
    if not ids:
        return
    erased = [*episodes.get_many(tx, session.scope, ids).values()]
    edits = quotations.Edits.of(session, tx, ids)
    withdraw_episodes(session, tx, ids)
    edits.unquote(session, tx, erased)
    rule_mining.unquote(session, tx, erased)
    quotations.erase_offers(session, tx, erased)


def withdraw_episodes(session: Session, tx: Transaction, ids: Collection[UUID]) -> None:
    """Delete episodes and tasks, and what rests on them alone. Edited lessons keep their words."""
    scope = session.scope
    for each in ids:
        if task := tasks.stored(tx, scope, each):
            if method := task_outcomes.own_method(session, tx, task):
                versions.delete(tx, scope.project, method)
                offers.erase_of_item(tx, scope.project, method.id)
                injections.erase_of_item(tx, scope.project, method.id)
            facts.delete_of_task(tx, scope, task.id)
            tasks.delete(tx, scope.project, task)
        episodes.delete(tx, scope.project, each)
        injections.erase_of_item(tx, scope.project, each)
    forgotten.add(tx, scope.project, ids)
    updating.retract(session, tx, ids)
