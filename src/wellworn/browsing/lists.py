"""Lists for people, a page at a time. A page reads a bounded part of the store, even a search."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Generic, TypeVar
from uuid import UUID

from wellworn.curation import staleness
from wellworn.lessons.fixes.failure import Failure
from wellworn.lessons.fixes.matching import matches_error
from wellworn.lessons.fixes.triggers import keys_of_failure
from wellworn.lessons.fixes.wording import fix_text
from wellworn.model.episode import Episode
from wellworn.model.fact import Fact
from wellworn.model.fix import Fix
from wellworn.model.procedure import Procedure
from wellworn.model.scope import GLOBAL
from wellworn.model.search import ItemKind
from wellworn.model.task import TaskRecord
from wellworn.session import Session
from wellworn.store import episodes, facts, fixes, paging, procedures, tallies, tasks
from wellworn.store import projects as stored_projects
from wellworn.store.dialect import Transaction
from wellworn.store.paging import Listing

T = TypeVar("T")

PAGE = 25
SEARCHED = 1_000
"""One page of a search reads so many items, and offers to read on."""
MAX_COUNTED = 1_000
_MAX_WORDS, _MAX_CHARACTERS = 12, 300
_MAX_RELATED = 12
_BEST_FIXES = 100
_MAX_SUBJECTS = 20


@dataclass(frozen=True, slots=True)
class Page(Generic[T]):
    items: list[T]
    next: str = ""
    """Pass it as `after` for the next page; empty on the last."""
    related: list[T] = field(default_factory=list)
    """What the search index finds besides, from anywhere in the list."""


@dataclass(frozen=True, slots=True)
class ItemLoader(Generic[T]):
    """How one kind of item is loaded and searched."""

    load: Callable[[Session, Transaction, Sequence[UUID]], Mapping[UUID, T | None]]
    words: Callable[[T], str]
    indexed_as: ItemKind | None = None
    answering: Callable[[Session, Transaction, str], list[UUID]] | None = None
    """Finds the close matches of a search, for a kind that the index does not hold."""


def _procedures(session: Session, tx: Transaction, ids: Sequence[UUID]) -> dict[UUID, Procedure]:
    found = procedures.get_visible(tx, session.scope, ids)
    return {key: staleness.with_staleness(session, tx, each) for key, each in found.items()}


def _procedure_words(procedure: Procedure) -> str:
    texts = [procedure.goal, procedure.name, procedure.situation, procedure.instructions]
    return "\n".join([*texts, *procedure.warnings, *procedure.context.tags])


def _fixes_for(session: Session, tx: Transaction, text: str) -> list[UUID]:
    """Of the fixes whose error is in the text, whatever their status and command."""
    failure = Failure.of(text)
    found = fixes.by_keys(tx, session.project, keys_of_failure(failure))
    found += fixes.listed(tx, session.project, limit=_BEST_FIXES)
    # A fix that is keyed by its cause is here sought by the error that it shows.
    fitting = (
        f
        for f in found
        if matches_error(f, failure) or matches_error(replace(f, triggers=()), failure)
    )
    return list(dict.fromkeys(fix.id for fix in fitting))


PROCEDURES: ItemLoader[Procedure] = ItemLoader(_procedures, _procedure_words, "procedure")
FIXES: ItemLoader[Fix] = ItemLoader(
    lambda session, tx, ids: {each: fixes.get_visible(tx, session.scope, each) for each in ids},
    lambda fix: f"{fix.error} {fix.failed} {fix_text(fix)}",
    answering=_fixes_for,
)
FACTS: ItemLoader[Fact] = ItemLoader(
    lambda session, tx, ids: facts.visible_by_id(tx, session.scope, ids),
    lambda fact: fact.text,
    "fact",
)
EPISODES: ItemLoader[Episode] = ItemLoader(
    lambda session, tx, ids: episodes.get_many(tx, session.scope, ids),
    lambda episode: episode.goal,
    "episode",
)
TASKS: ItemLoader[TaskRecord] = ItemLoader(
    lambda session, tx, ids: {each: tasks.stored(tx, session.scope, each) for each in ids},
    lambda task: task.goal,
)


def page(
    session: Session,
    source: ItemLoader[T],
    listing: Listing,
    *,
    search: str = "",
    after: str = "",
    size: int = PAGE,
) -> Page[T]:
    """The next items of a list; in a search, those that hold every word, whole or in part."""
    words = search[:_MAX_CHARACTERS].lower().split()[:_MAX_WORDS]
    reach = SEARCHED if words else size
    found: dict[paging.PageRow, T] = {}
    with session.read() as tx:
        entries = paging.entries(tx, listing, after, reach + 1, words)
        waiting = [entry for entry in entries[:reach] if entry.may_match]
        while waiting and len(found) <= size:
            batch, waiting = waiting[: size + 1], waiting[size + 1 :]
            loaded = source.load(session, tx, [entry.id for entry in batch])
            for entry in batch:
                item = loaded.get(entry.id)
                if item is not None and all(word in source.words(item).lower() for word in words):
                    found[entry] = item
    if len(found) > size:
        return Page([*found.values()][:size], [*found][size - 1].bookmark)
    onwards = entries[reach - 1].bookmark if len(entries) > reach else ""
    listed = {entry.id for entry in found}
    related = _related(session, source, listing, search, listed) if words and not after else []
    return Page([*found.values()], onwards, related)


def _related(
    session: Session, source: ItemLoader[T], listing: Listing, text: str, listed: set[UUID]
) -> list[T]:
    if source.answering:
        with session.read() as tx:
            ids = [each for each in source.answering(session, tx, text) if each not in listed]
            return loaded(session, tx, source, paging.among(tx, listing, ids[:_MAX_RELATED]))
    if source.indexed_as is None:
        return []
    from wellworn.recall.record_search import fitting_ids

    fitting = fitting_ids(session, text[:_MAX_CHARACTERS], source.indexed_as)
    with session.read() as tx:
        others = [each for each in fitting if each not in listed][:_MAX_RELATED]
        return loaded(session, tx, source, paging.among(tx, listing, others))


def loaded(
    session: Session, tx: Transaction, source: ItemLoader[T], ids: Iterable[UUID]
) -> list[T]:
    """In the order given, less those that are gone or are not the caller's to see."""
    wanted = list(ids)
    found = source.load(session, tx, wanted)
    return [item for each in wanted if (item := found.get(each)) is not None]


def one(session: Session, source: ItemLoader[T], id: str) -> T | None:
    try:
        wanted = UUID(id)
    except ValueError:
        return None
    with session.read() as tx:
        return source.load(session, tx, [wanted]).get(wanted)


def counts(session: Session, listings: Mapping[str, Listing]) -> dict[str, int]:
    """Each list's length, up to `MAX_COUNTED`."""
    with session.read() as tx:
        return {name: paging.count(tx, each, MAX_COUNTED) for name, each in listings.items()}


def projects(session: Session) -> list[str]:
    """Those that the caller may see, and the present one even while it is empty."""
    names: Iterable[str] | None = session.access.projects
    if names is None:
        with session.read() as tx:
            names = stored_projects.names(tx)
    return sorted({*names, session.project} - {GLOBAL})


def some_subjects(session: Session) -> list[str]:
    with session.read() as tx:
        return tallies.subjects(tx, session.project, _MAX_SUBJECTS)
