"""Forgetting one item by its id, whatever its kind."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from uuid import UUID

from wellworn.api.episodes import Episodes
from wellworn.api.fixes import Fixes
from wellworn.api.procedures import Procedures
from wellworn.api.rules import Rules
from wellworn.api.tasks import Tasks
from wellworn.errors import InputError, NotFoundError
from wellworn.maintenance.erasing import run_erasure
from wellworn.model.selection import Erased
from wellworn.session import Session


def forget_item(session: Session, id: str, *, dry_run: bool) -> list[Erased]:
    """The one item with this id and, if it is an episode or a task, all that goes with it."""
    item, erase = _erasable(session, id)
    if item.kind in ("episode", "task"):

        def erased(_: object) -> list[Erased]:
            erase()
            return [item]

        return run_erasure(session, erased, dry_run=dry_run)
    if not dry_run:
        erase()
    return [item]


def _erasable(session: Session, id: str) -> tuple[Erased, Callable[[], object]]:
    procedures, fixes, rules = Procedures(session), Fixes(session), Rules(session)
    episodes, tasks = Episodes(session), Tasks(session)
    kinds: list[tuple[Callable[[], Erased], Callable[[UUID], None]]] = [
        (lambda: Erased("procedure", (p := procedures.get(id)).id, p.goal), procedures.forget),
        (lambda: Erased("fix", (f := fixes.get(id)).id, f.error), fixes.forget),
        (lambda: Erased("rule", (r := rules.get(id)).id, r.text), rules.forget),
        (lambda: Erased("episode", (e := episodes.get(id)).uuid, e.goal), episodes.forget),
        (lambda: Erased("task", (t := tasks.get(id)).id, t.goal), tasks.forget),
    ]
    found = {}  # a closed task and its episode share their id, and go together
    for find, erase in kinds:
        with suppress(NotFoundError):
            item = find()
            found[item.id] = item, partial(erase, item.id)
    if not found:
        raise NotFoundError(f"no procedure, fix, rule, episode or task has the id {id[:80]!r}")
    if len(found) > 1:
        named = " and ".join(f"the {item.kind} {item.id}" for item, _ in found.values())
        raise InputError(f"{id} fits {named}; give the whole id")
    return found.popitem()[1]
