"""Keeping vectors up to date, and opening the index for a search."""

from __future__ import annotations

import math
import threading
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, nullcontext
from functools import cached_property
from typing import TYPE_CHECKING

from wellworn.errors import EmbeddingError, InputError, StoreError
from wellworn.model.scope import Scope
from wellworn.model.search import EPISODES, ItemKind, Searched
from wellworn.store.database import Store
from wellworn.store.dialect import Transaction
from wellworn.store.search import documents, partitions, text_vectors
from wellworn.store.search.partitions import Partition
from wellworn.text.embedding import Encode

if TYPE_CHECKING:
    from wellworn.store.search.catalog import PartitionCatalog
    from wellworn.store.search.engine import Engine
    from wellworn.text.embedding.embedder import Embedder
    from wellworn.text.embedding.vectors import Vectors

WORDS_ALONE = "none"
# How long a recall embeds what others have left, before it answers on words alone.
PATIENCE_SECONDS, HURRIED_SECONDS = 5.0, 0.2
RETRY_SECONDS = 300.0
"""A server that started offline tries for its model again after this long."""
_BATCH, _HURRIED_BATCH = 64, 4  # documents to a commit
_MAX_UNSEEN = 200  # documents; with more to embed, a search that cannot wait goes by words
_RECENT_VECTORS = 10_000  # 15 MB with the default model
_WORTH_MENTIONING = 500  # documents: about ten seconds of work


class Index:
    """The search index of one open store; safe to share between threads.

    With `download=False`, for a caller that must not keep anyone waiting, the model is never
    fetched and a recall spends only a moment on vectors that are missing.
    """

    def __init__(
        self,
        store: Store,
        embedder: str | Encode,
        notify: Callable[[str], None],
        *,
        download: bool = True,
    ) -> None:
        if not (callable(embedder) or (isinstance(embedder, str) and embedder)):
            raise InputError('embedder must be a name, a folder, a function, "default" or "none"')
        self._store, self._choice, self._notify, self._download = store, embedder, notify, download
        self._embedder: Embedder | None = None
        self._next_try = math.inf if embedder == WORDS_ALONE else -math.inf
        self._said: set[str] = set()
        self._loading, self._embedding = threading.Lock(), threading.Lock()
        self.is_serving = False
        """Set before any search: partitions then stay in memory, and no search awaits a writer."""
        self.problem = ""
        """Why the model could not be used, the last time that it could not."""

    def embedder(self) -> Embedder | None:
        """The model, loaded on first use; None when search goes by words alone."""
        with self._loading:
            if self._embedder is None and time.monotonic() >= self._next_try:
                from wellworn.text.embedding.embedder import load

                try:
                    self._embedder = load(
                        self._choice, download=self._download, notify=self._notify
                    )
                except EmbeddingError as error:
                    self._next_try = time.monotonic() + RETRY_SECONDS
                    self.fall_back(str(error))
                else:
                    self._embedder.recent.most = _RECENT_VECTORS if self.is_serving else 0
            return self._embedder

    def begin(self, text: str) -> Callable[[], Vectors] | None:
        """Start embedding a request, if the model is loaded and reads it."""
        embedder = self._embedder
        return embedder.begin(text) if embedder and embedder.reads(text) else None

    def fall_back(self, problem: str) -> None:
        """Say, once, that search goes by words alone."""
        self.problem = problem
        self._say_once("words", f"Searching by words alone: {problem}.")

    def catch_up(self, project: str) -> None:
        """Embed what has no vector yet. Never fails: the write before it has been kept."""
        if self._choice == WORDS_ALONE or self._store.writing:
            return
        if self._embedder is None:
            with self._store.read() as tx:
                if not partitions.behind(tx, project, ""):
                    return
        if embedder := self.embedder():
            behind = self._store.read_once(
                lambda tx: partitions.behind(tx, project, embedder.space)
            )
            self._fill(embedder, behind, math.inf)

    def rebuild(self, project: str) -> Embedder | None:
        """Catch up, raising what is in the way, and drop the vectors of other models."""
        if self._choice != WORDS_ALONE:
            self._next_try = -math.inf
        if (embedder := self.embedder()) is None:
            if self._choice != WORDS_ALONE:
                raise EmbeddingError(self.problem)
            return None
        with self._store.read() as tx:
            behind = partitions.behind(tx, project, embedder.space)
        if not self._fill(embedder, behind, math.inf):
            raise EmbeddingError(self.problem)
        with self._store.write(project) as tx:
            documents.drop_other_spaces(tx, project, embedder.space)
        return embedder

    @contextmanager
    def opened(
        self, scope: Scope, kinds: Collection[ItemKind], text: str
    ) -> Iterator[tuple[Transaction, dict[Searched, PartitionCatalog], Embedder | None]]:
        """A read of what the scope can search, by kind, and the model if it can serve `text`."""
        embedder, prepared = self._embedder, self._choice == WORDS_ALONE
        while True:
            if embedder and not embedder.reads(text):
                embedder, prepared = None, True
            with self._store.read() as tx:
                visible = partitions.visible(tx, scope, embedder.space if embedder else "")
                wanted = {kind: visible[kind] for kind in kinds if kind in visible}
                behind = [s for own in wanted.values() for s in own if s.embedded < s.clock]
                if prepared or not behind or (embedder and self._is_left_to_own_writers(behind)):
                    yield tx, self._catalogs(tx, wanted, embedder), embedder if wanted else None
                    return
            # Outside the read, since both take long and one of them writes.
            if embedder is None:
                embedder = self.embedder()
                prepared = embedder is None
            elif self._is_left_to_writers(behind):
                embedder, prepared = embedder if _waiting(behind) <= _MAX_UNSEEN else None, True
            else:
                patience = PATIENCE_SECONDS if self._download else HURRIED_SECONDS
                filled = self._fill(embedder, behind, time.monotonic() + patience)
                embedder, prepared = embedder if filled else None, True

    def _is_left_to_own_writers(self, behind: list[Partition]) -> bool:
        """The common case of `_is_left_to_writers`, in which the database need not be asked."""
        is_little = self.is_serving and _waiting(behind) <= _MAX_UNSEEN
        return is_little and any(self._store.is_written_here(each.project) for each in behind)

    def _is_left_to_writers(self, behind: list[Partition]) -> bool:
        """Whether a writer is embedding them now. It has not answered yet, so none is overdue."""
        return self.is_serving and any(
            self._store.is_being_written(project, _turn_of(project))
            for project in {partition.project for partition in behind}
        )

    def _catalogs(
        self, tx: Transaction, wanted: dict[ItemKind, list[Partition]], embedder: Embedder | None
    ) -> dict[Searched, PartitionCatalog]:
        if not wanted:
            return {}
        from wellworn.store.search.catalog import PartitionCatalog

        # What an open write has added may yet be rolled back, so nothing may be kept of it.
        engine = self._new_engine() if self._store.writing else self._engine
        space, dimensions = (embedder.space, embedder.dimensions) if embedder else ("", 0)
        grouped: dict[Searched, dict[Partition, ItemKind]] = {}
        for kind, own in wanted.items():
            grouped[kind] = dict.fromkeys(own, kind)
            if kind in EPISODES:
                grouped["any episode"] = grouped.get("any episode", {}) | grouped[kind]
        return {
            name: PartitionCatalog(engine, tx, own, space, dimensions)
            for name, own in grouped.items()
        }

    @cached_property
    def _engine(self) -> Engine:
        return self._new_engine(lasting=self.is_serving)

    def _new_engine(self, *, lasting: bool = False) -> Engine:
        from wellworn.store.search.catalog import engine_for

        return engine_for(self._store.dialect.engine, lasting=lasting)

    def _fill(self, embedder: Embedder, behind: list[Partition], deadline: float) -> bool:
        """Whether every partition was embedded to its end in time."""
        waiting = _waiting(behind)
        if waiting >= _WORTH_MENTIONING and deadline == math.inf:
            self._notify(f"Embedding {waiting:,} items with {embedder.name}.")
        try:
            if all(self._fill_partition(embedder, partition, deadline) for partition in behind):
                return True
            self._say_once(
                "behind",
                "Searching by words alone until every item is embedded; "
                "`wellworn reindex` does that now.",
            )
        except (EmbeddingError, StoreError) as error:
            self.fall_back(str(error))
        return False

    def _fill_partition(self, embedder: Embedder, partition: Partition, deadline: float) -> bool:
        reached, size = partition.embedded, _BATCH if deadline == math.inf else _HURRIED_BATCH
        while reached < partition.clock:
            left = deadline - time.monotonic()
            # One thread at a time, or every waiting recall would embed the same backlog.
            if left < 0 or not self._embedding.acquire(timeout=-1 if left == math.inf else left):
                return False
            try:
                # And one server at a time, for the same reason.
                takes_turns = self.is_serving and left == math.inf
                with (
                    self._store.dialect.turn(_turn_of(partition.project))
                    if takes_turns
                    else nullcontext()
                ):
                    reached = self._fill_batch(embedder, partition, size)
            finally:
                self._embedding.release()
        return True

    def _fill_batch(self, embedder: Embedder, partition: Partition, size: int) -> int:
        """Embed the next documents that nobody has, and return the number of the last."""
        from wellworn.session.vectors import missing_vectors, packed

        with self._store.read() as tx:
            reached = partitions.embedded(tx, partition, embedder.space)
            if reached >= partition.clock:
                return reached
            batch = documents.unembedded(tx, partition, reached, size)
            wanted = (text for each in batch.values() if each.learned for text in each.distinct())
            known = text_vectors.find(tx, partition.project, embedder.space, wanted)
        known |= missing_vectors(embedder, batch.values(), known)
        vectors = {number: packed(each, known) for number, each in batch.items()}
        reached = max(batch) if len(batch) == size else max([partition.clock, *batch])
        with self._store.write(partition.project) as tx:
            documents.save_vectors(tx, partition, embedder.space, vectors, reached)
            for number, each in batch.items():
                if each.learned:
                    own = {text: known[text] for text in each.distinct()}
                    text_vectors.save(tx, partition, embedder.space, number, own)
            views = {number: data for number, (data, _) in vectors.items()}
            self._engine.add_vectors(tx, partition, embedder.space, embedder.dimensions, views)
        return reached

    def _say_once(self, topic: str, message: str) -> None:
        if topic not in self._said:
            self._said.add(topic)
            self._notify(message)


def _waiting(behind: list[Partition]) -> int:
    return sum(min(partition.size, partition.clock - partition.embedded) for partition in behind)


def _turn_of(project: str) -> str:
    """The lock for embedding. No project's name has a line break."""
    return f"{project}\nvectors"
