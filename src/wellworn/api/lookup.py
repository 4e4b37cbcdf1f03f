"""What an id stands for, when whoever typed it need not know its kind."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import NoReturn, TypeVar, overload

from wellworn.api.fixes import Fixes
from wellworn.api.memory import Memory, session_of
from wellworn.api.procedures import Procedures
from wellworn.api.protocols import AnyLessons, AnyMemory
from wellworn.errors import InputError, NotFoundError
from wellworn.model.fix import Fix
from wellworn.model.procedure import Procedure
from wellworn.store import offers

T = TypeVar("T")


def lesson(memory: AnyMemory, id: str, *, opening: bool = False) -> Procedure | Fix:
    """By its id or name, or by the id of an offer of it, which is all that advice shows.

    `opening` is for a reader: recall then learns that a hint was worth opening.
    """
    lookups: list[Callable[[str], Procedure | Fix]] = [memory.procedures.get, memory.fixes.get]
    if isinstance(memory, Memory):
        lookups.append(partial(_offered, memory, opening))
    elif opening:  # a server tells of an offer in no other way
        lookups.append(memory.open_hint)
    lookups.append(partial(_refuse_a_rule, memory))
    return _first(id, "procedure, fix or offer", lookups)


def _refuse_a_rule(memory: AnyMemory, id: str) -> NoReturn:
    memory.rules.get(id)
    raise InputError(f"{id} is a rule; `wellworn rule` shows, edits and retires those")


@overload
def group_of(memory: Memory, lesson: Procedure | Fix) -> Procedures | Fixes: ...
@overload
def group_of(memory: AnyMemory, lesson: Procedure | Fix) -> AnyLessons[Procedure | Fix]: ...
def group_of(memory: AnyMemory, lesson: Procedure | Fix) -> AnyLessons[Procedure | Fix]:
    """The one of `memory.procedures` and `memory.fixes` that the lesson is in."""
    return memory.fixes if isinstance(lesson, Fix) else memory.procedures


def procedure(memory: AnyMemory, id: str) -> Procedure:
    if isinstance(found := lesson(memory, id), Fix):
        raise InputError(f"{id} is a fix, and this takes a procedure")
    return found


def rate(memory: AnyMemory, id: str, helped: bool, reason: str, reward: float) -> None:
    """An offer, or a procedure or a fix that was used without one."""
    raters = (memory.rate, memory.procedures.rate, memory.fixes.rate)
    calls = [partial(rater, helped=helped, reason=reason, reward=reward) for rater in raters]
    _first(id, "offer, procedure or fix", calls)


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
