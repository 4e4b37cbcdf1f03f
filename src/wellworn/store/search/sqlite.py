"""Finding candidates on SQLite: each process mirrors a partition, and reads only changes."""

import threading
from collections import OrderedDict
from collections.abc import Collection, Mapping

from wellworn.model.search import Entry
from wellworn.store.dialect import Transaction
from wellworn.store.search import entries
from wellworn.store.search.mirror import Mirror
from wellworn.store.search.partitions import Partition

MAX_MIRRORS = 512
"""A server meets subjects without end; the partitions searched longest ago are read again."""


class SqliteSearch:
    def __init__(self) -> None:
        self._mirrors: OrderedDict[tuple[str, ...], Mirror] = OrderedDict()
        self._lock = threading.Lock()

    def open(
        self, tx: Transaction, partition: Partition, space: str, dimensions: int
    ) -> "_PartitionSearch":
        key = (*partition.key, space)
        with self._lock:
            mirror = self._mirrors.pop(key, None)
            if mirror is None or mirror.is_worn:
                mirror = Mirror(space, dimensions)
            # Put back only once it is whole, so that an interrupted read leaves nothing half done.
            mirror.follow(tx, partition)
            self._mirrors[key] = mirror
            if len(self._mirrors) > MAX_MIRRORS:
                self._mirrors.popitem(last=False)
        return _PartitionSearch(mirror, tx, partition, space)

    def add_vectors(
        self,
        tx: Transaction,
        partition: Partition,
        space: str,
        dimensions: int,
        vectors: Mapping[int, bytes],
    ) -> None:
        """Nothing to do: a mirror reads them when it is next opened."""


class _PartitionSearch:
    def __init__(self, mirror: Mirror, tx: Transaction, partition: Partition, space: str) -> None:
        self._mirror, self._tx, self._partition, self._space = mirror, tx, partition, space
        self.frequencies, self.spelled = mirror.frequencies, mirror.spelled
        self.by_words, self.by_vector = mirror.by_words, mirror.by_vector

    def entries(self, numbers: Collection[int]) -> dict[int, Entry]:
        found = self._mirror.held(numbers)
        if len(found) < len(numbers):
            found |= entries.read(
                self._tx, self._partition, self._space, set(numbers) - found.keys()
            )
        return found
