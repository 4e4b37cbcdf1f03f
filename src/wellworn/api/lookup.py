"""What an id stands for, when whoever typed it need not know its kind."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import NoReturn, TypeVar
from uuid import UUID

from wellworn.api.fixes import Fixes
from wellworn.api.memory import Memory, session_of
from wellworn.api.procedures import Procedures
from wellworn.errors import InputError, NotFoundError
from wellworn.maintenance.erasing import erasing
from wellworn.model.fix import Fix
from wellworn.model.procedure import Procedure
from wellworn.model.selection import Erased
from wellworn.store import offers

T = TypeVar("T")


def lesson(memory: Memory, id: str, *, opening: bool = False) -> Procedure | Fix:
    """By its id or name, or by the id of an offer of it, which is all that advice shows.

    `opening` is for a reader: recall then learns that a hint was worth opening.
    """
    lookups: list[Callable[[str], Procedure | Fix]] = [memory.procedures.get, memory.fixes.get]
    if type(memory) is Memory:
        lookups.append(partial(_offered, memory, opening))
    elif opening:  # a server tells of an offer in no other way
        lookups.append(memory.open_hint)
    lookups.append(partial(_refuse_a_rule, memory))
    return _first(id, "procedure, fix or offer", lookups)


def _refuse_a_rule(memory: Memory, id: str) -> NoReturn:
    memory.rules.get(id)
    raise InputError(f"{id} is a rule; `wellworn rule` shows, edits and retires those")


def group_of(memory: Memory, lesson: Procedure | Fix) -> Procedures | Fixes:
    """The one of `memory.procedures` and `memory.fixes` that the lesson is in."""
    return memory.fixes if isinstance(lesson, Fix) else memory.procedures


def procedure(memory: Memory, id: str) -> Procedure:
    if isinstance(found := lesson(memory, id), Fix):
        raise InputError(f"{id} is a fix, and this takes a procedure")
    return found


def rate(memory: Memory, id: str, helped: bool, reason: str, reward: float) -> None:
    """An offer, or a procedure or a fix that was used without one."""
    raters = (memory.rate, memory.procedures.rate, memory.fixes.rate)
    calls = [partial(rater, helped=helped, reason=reason, reward=reward) for rater in raters]
    _first(id, "offer, procedure or fix", calls)


def forget(memory: Memory, id: str, *, dry_run: bool) -> list[Erased]:
    """The one item with this id and, if it is an episode or a task, all that goes with it."""
    if type(memory) is not Memory:
        return memory.forget(id=id, dry_run=dry_run)  # type: ignore[call-arg]
    item, erase = _erasable(memory, id)
    if item.kind in ("episode", "task"):

        def erased(_: object) -> list[Erased]:
            erase()
            return [item]

        return erasing(session_of(memory), erased, dry_run=dry_run)
    if not dry_run:
        erase()
    return [item]


def _erasable(memory: Memory, id: str) -> tuple[Erased, Callable[[], object]]:
    procedures, fixes = memory.procedures, memory.fixes
    episodes, tasks = memory.episodes, memory.tasks
    kinds: list[tuple[Callable[[], Erased], Callable[[UUID], None]]] = [
        (lambda: Erased("procedure", (p := procedures.get(id)).id, p.goal), procedures.forget),
        (lambda: Erased("fix", (f := fixes.get(id)).id, f.error), fixes.forget),
        (lambda: Erased("rule", (r := memory.rules.get(id)).id, r.text), memory.rules.forget),
        (lambda: Erased("episode", (e := episodes.get(id)).uuid, e.goal), episodes.forget),
        (lambda: Erased("task", (t := tasks.get(id)).id, t.goal), tasks.forget),
    ]
    found = {}  # a closed task and its episode share their id, and go together
    for find, erase in kinds:
        with suppress(NotFoundError):
            item = find()
            found[item.id] = item, partial(erase, item.id)
    if not found:
        raise _not_found(id, "procedure, fix, rule, episode or task")
    if len(found) > 1:
        named = " and ".join(f"the {item.kind} {item.id}" for item, _ in found.values())
        raise InputError(f"{id} fits {named}; give the whole id")
    return found.popitem()[1]


def _offered(memory: Memory, opening: bool, id: str) -> Procedure | Fix:
    session = session_of(memory)
    with session.read() as tx:
        offer = offers.get(tx, session.scope, id)
    if offer.kind == "fix":
        return memory.fixes.get(offer.item_id)
    offered = memory.procedures.get(offer.item_id)
    return memory.open_hint(offer.id) if opening and offered.status != "held" else offered


def _first(id: str, kinds: str, lookups: Sequence[Callable[[str], T]]) -> T:
    for lookup in lookups:
        with suppress(NotFoundError):
            return lookup(id)
    raise _not_found(id, kinds)


def _not_found(id: str, kinds: str) -> NotFoundError:
    return NotFoundError(f"no {kinds} has the id {id[:80]!r}")
