"""One request's searches of the index. Loaded only when there is something to search for."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, partial
from uuid import UUID

from wellworn.curation import staleness
from wellworn.errors import EmbeddingError
from wellworn.learn.speech import asked_in
from wellworn.lessons.routines import TURNS, Turns
from wellworn.model.episode import Episode
from wellworn.model.procedure import Procedure
from wellworn.model.search import EPISODES, ItemKind, Searched, Use
from wellworn.model.standing import IN_USE
from wellworn.recall import choice, experience, precedent, track_record
from wellworn.recall.catalog import Catalog
from wellworn.recall.gate import judge, with_task_leaders, without_one_word_matches
from wellworn.recall.options import Options
from wellworn.recall.request import tasks_in
from wellworn.recall.signals import CANDIDATES, Match, Query, search
from wellworn.recall.spelling import corrected
from wellworn.session import Session
from wellworn.session.index import Index
from wellworn.store import episodes, procedures
from wellworn.store.dialect import Transaction
from wellworn.store.search import uses
from wellworn.store.sightings import StoredEvidence
from wellworn.text.embedding.vectors import Vectors

_NO_SPELLERS = ("prompt", *EPISODES)
"""Prompts are remembered as they were typed, and episodes are read as one catalog."""
_OWN_RUNS = 3
_WIDE_SEARCH = 64
"""When every candidate fits, a caution or a better rated method may be among the next."""


@dataclass(frozen=True, slots=True)
class Search:
    """One request, with the catalogs and the transaction that it is searched in."""

    tx: Transaction
    session: Session
    catalogs: Mapping[Searched, Catalog]
    query: Query
    tasks: list[Query]
    """Its parts, if it asks for several things in turn."""
    meaning_of: Callable[[str], Vectors | None]

    def procedures(self, options: Options, misfits: int) -> list[choice.Choice]:
        """The candidates that fit, and the best `misfits` whether they fit or not; best first."""
        if "procedure" not in self.catalogs:
            return []
        catalog = self.catalogs["procedure"]
        prompts, past = self._like_prompts()
        if self.session.scope.person:
            runs, taught = self._own_runs()
            prompts, past = [*prompts, *runs], [*past, *taught]
        used = {use.procedure_id for use in past}
        every = bool(misfits or used or "any episode" in self.catalogs)
        for limit in (options.limit, _WIDE_SEARCH):
            matches = search(catalog, self.query, limit, used)
            verdicts = judge(matches, self.query, every=every)
            fitting = sum(each.fit != "none" or each.fits_but_trails for each in verdicts)
            if fitting < CANDIDATES or limit >= min(_WIDE_SEARCH, catalog.size):
                break
        verdicts = [
            without_one_word_matches(each, self.query, self.meaning_of) for each in verdicts
        ]
        verdicts = with_task_leaders(
            verdicts, [judge(search(catalog, task), task) for task in self.tasks]
        )
        known = experience.gather(matches, prompts, past, self.query)
        served = {id for id, each in known.items() if misfits or each.speaks_for_it}
        wanted = [
            verdict.match.id
            for place, verdict in enumerate(verdicts)
            if verdict.fit != "none"
            or verdict.fits_but_trails
            or place < misfits
            or (served and verdict.match.id in served)  # an id is made only when it is asked for
        ]
        found = self._loaded(wanted)
        if not any(map(precedent.is_open_to_vote, found.values())):
            return self._tried(choice.ranked(verdicts, found, known, options))
        found |= self._loaded(each.match.id for each in verdicts if each.match.id not in found)
        ranked = self._tried(choice.ranked(verdicts, found, known, options))
        return precedent.by_precedent(ranked, self._nearest_runs())

    def _tried(self, choices: list[choice.Choice]) -> list[choice.Choice]:
        """The choices, with each routine judged by whether it was run after such requests."""
        if any(each.fit != "none" and track_record.is_routine(each.procedure) for each in choices):
            evidence = StoredEvidence(self.tx, self.session.project)
            history = [
                run.detail for run in evidence.sightings(TURNS, Turns, track_record.EPISODES)
            ]
            asked = asked_in(self.query.text)
            track_record.try_routines(choices, asked, self.query.length, history)
        return choices

    def _loaded(self, ids: Iterable[UUID]) -> dict[UUID, Procedure]:
        found = procedures.get_visible(self.tx, self.session.scope, ids).values()
        live = (each for each in found if each.status in IN_USE)  # the index may lag behind
        return {each.id: staleness.with_staleness(self.session, self.tx, each) for each in live}

    def _nearest_runs(self) -> list[tuple[float, Episode]]:
        if "any episode" not in self.catalogs:
            return []
        matches = search(self.catalogs["any episode"], Query(self.query.text), precedent.SEARCHED)
        found = episodes.get_many(self.tx, self.session.scope, (match.id for match in matches))
        return [(match.words, found[match.id]) for match in matches if match.id in found]

    def _own_runs(self) -> tuple[list[Match], list[Use]]:
        """A person's nearest episodes, and what each taught: no lesson has their words as a cue."""
        if "any episode" not in self.catalogs:
            return [], []
        nearest = search(self.catalogs["any episode"], self.query)[:_OWN_RUNS]
        return nearest, uses.of_episodes(self.tx, self.session.scope, [run.id for run in nearest])

    def _like_prompts(self) -> tuple[list[Match], list[Use]]:
        """The nearest of the remembered prompts, and what came of the offers for them."""
        if "prompt" not in self.catalogs:
            return [], []
        prompts = search(self.catalogs["prompt"], self.query)[: experience.NEAREST_PROMPTS]
        ids = [prompt.id for prompt in prompts]
        return prompts, uses.of_prompts(self.tx, self.session.project, ids) if ids else []


class _Meaning:
    """The vector of a text, waited for when it is first needed. None if the model fails."""

    def __init__(self, index: Index, embed: Callable[[], Vectors]) -> None:
        self._index = index
        self._embed: Callable[[], Vectors] | None = embed
        self._vector: Vectors | None = None

    def __call__(self) -> Vectors | None:
        if embed := self._embed:
            self._embed = None
            try:
                self._vector = embed()[0]
            except EmbeddingError as error:
                self._index.fall_back(str(error))
        return self._vector


@contextmanager
def searching(session: Session, text: str, kinds: Collection[ItemKind]) -> Iterator[Search]:
    """Open the index for one request, whose spelling is corrected."""
    index = session.index
    begun = index.begin(text)  # before its spelling is checked, since that seldom changes it
    with index.opened(session.scope, kinds, text) as (tx, catalogs, embedder):
        spellers = [catalog for kind, catalog in catalogs.items() if kind not in _NO_SPELLERS]
        mended = corrected(text, spellers, embedder.knows if embedder else lambda _: False)

        def query(part: str) -> Query:
            if embedder is None:
                return Query(part)
            embed = begun if begun and part == text else partial(embedder.embed, [part])
            return Query(part, _Meaning(index, embed), embedder.chance, embedder.is_common)

        tasks = [*map(query, tasks_in(mended))]
        yield Search(tx, session, catalogs, query(mended), tasks, cache(lambda t: query(t).vector))
