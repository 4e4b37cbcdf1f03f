"""Searching facts, episodes and open tasks. Loaded only where the scope has some."""

from collections.abc import Collection, Mapping
from functools import cache, partial
from typing import Literal
from uuid import UUID

from wellworn.model.advice import Advice, Handoff
from wellworn.model.fact import Fact
from wellworn.model.search import EPISODES, ItemKind
from wellworn.recall import explanation, gate, records, relevance, signals, wording
from wellworn.recall.options import Options
from wellworn.recall.records import Record
from wellworn.recall.relevance import Hit
from wellworn.recall.searching import Search, searching
from wellworn.session import Session
from wellworn.store import episodes, facts, lessons

Kind = Literal["fact", "episode", "any episode", "task"]

_EXPLAINED = 8  # candidates of each kind that did not fit
_WIDE_SEARCH = 1_000


def ranked(
    search: Search,
    kind: Kind,
    limit: int,
    among: Collection[UUID] | None = None,
    *,
    gated: bool = False,
) -> list[tuple[Hit, str]]:
    """The best `limit`, each with why it would not be given unasked, or "".

    `gated` says that the caller wants only those that fit.
    """
    if (catalog := search.catalogs.get(kind)) is None:
        return []
    query, is_dated = search.query, kind in ("episode", "any episode")
    hits = relevance.ranked(catalog, query, limit, among)
    if is_dated and among is None and relevance.is_crowded(hits, query):
        hits = relevance.ranked(catalog, query, max(limit, _WIDE_SEARCH))
    why = relevance.rejections(hits, query, catalog.size)
    if kind == "task":
        why |= {hit.match.id: "" for hit in hits if relevance.is_named(hit, query)}
    if gated:
        hits = [hit for hit in hits if not why[hit.match.id]]
    if is_dated and len(hits) > 1:
        times = cache(partial(episodes.start_times, search.tx, search.session.project, why))
        hits = relevance.newest_first(hits, times, query, limit)
    return [(hit, why[hit.match.id]) for hit in hits[:limit]]


def fitting_ids(session: Session, text: str, kind: ItemKind) -> list[UUID]:
    """The items of a kind that fit a text, or may, best first."""
    with searching(session, text, EPISODES if kind == "episode" else [kind]) as search:
        if kind in ("fact", "episode"):
            hits = ranked(search, "fact" if kind == "fact" else "any episode", relevance.CANDIDATES)
            return [hit.match.id for hit, why in hits if not why]
        matches = signals.search(search.catalogs[kind], search.query) if search.catalogs else []
        return [each.match.id for each in gate.judge(matches, search.query) if each.fit != "none"]


def add_to(advice: Advice, search: Search, options: Options) -> None:
    """Add the records that fit or, if the caller does not abstain, the best."""
    kinds: tuple[Kind, ...] = ("fact", "episode" if options.abstain else "any episode", "task")
    gated = options.abstain and not options.explain
    for kind in kinds:
        found = ranked(search, kind, relevance.CANDIDATES // 2, gated=gated)
        hits = [
            (hit, why if options.abstain else "")
            for place, (hit, why) in enumerate(found)
            if not (why and options.abstain) or (options.explain and place < _EXPLAINED)
        ]
        if hits:
            _add(advice, search, options, kind, hits)


def _add(
    advice: Advice, search: Search, options: Options, kind: Kind, hits: list[tuple[Hit, str]]
) -> None:
    query = search.query
    items = _read(search, kind, [hit.match.id for hit, _ in hits], options.budget)
    offered = [each.procedure for each in (*advice.procedures, *advice.cautions)]
    sources = {source for lesson in offered for source in lesson.source_episodes}
    withheld = cache(partial(_sources_of_held, search))
    given: list[Record] = []
    for hit, why in hits:
        if (item := items.get(hit.match.id)) is None:  # added since this read began
            continue
        certain = relevance.is_certain(hit, query) or (
            kind == "task" and relevance.is_named(hit, query)
        )
        why = why or records.why_not_given(item, given, sources, options, certain=certain)
        if not (why := why or records.harm_in(item, withheld)):
            given.append(item)
            _give(advice, search, item, hit)
        if options.explain:
            title = item.text if isinstance(item, Fact) else item.goal
            named = kind.removeprefix("any ")
            advice.candidates.append(
                explanation.of_record(named, title, hit.match, hit.score, query, why)
            )


def _sources_of_held(search: Search) -> set[UUID]:
    held = lessons.held(search.tx, search.session.project)
    return {source for lesson in held for source in lesson.source_episodes}


def _give(advice: Advice, search: Search, item: Record, hit: Hit) -> None:
    if isinstance(item, Handoff):
        advice.tasks.append(item)
        return
    if isinstance(item, Fact):
        advice.facts.append(item)
        text = item.text
    else:
        advice.episodes.append(item)
        text = "" if item.steps else f"{item.goal}\n{item.result}"  # a run's may not be safe
    if text and wording.is_long(item):
        advice.passages[hit.match.id] = relevance.passage_of(text, hit, search.query)


def _read(search: Search, kind: Kind, ids: list[UUID], budget: int) -> Mapping[UUID, Record]:
    tx, scope = search.tx, search.session.scope
    if kind == "task":
        from wellworn.recall.handoffs import handoffs

        return handoffs(tx, scope, ids, budget // 2)
    if kind == "fact":
        return facts.visible_by_id(tx, scope, ids)
    return episodes.get_many(tx, scope, ids)
