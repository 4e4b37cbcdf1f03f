"""The search index. Writers call `put` and `remove` inside their own transaction."""

from wellworn.store.search.documents import put, remove

__all__ = ["put", "remove"]
