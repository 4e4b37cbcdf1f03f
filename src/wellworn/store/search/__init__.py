"""The search index. Writers call `put` and `remove` inside their own transaction.

`documents` lie in `partitions`, which a `catalog` searches as one. An `engine` finds candidates:
`postgres` in the database, and `sqlite` in a `mirror` of `postings` and `neighbours`, which a
server uses on PostgreSQL too.
`texts` says what is embedded of a document, and `text_vectors` keeps vectors for reuse.
"""

from wellworn.store.search.documents import put, remove

__all__ = ["put", "remove"]
