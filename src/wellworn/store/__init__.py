"""SQL, written once for every engine.

`database` opens a store through a `dialect` (`sqlite` or `postgres`), and `migrate` updates its
schema. Most other modules hold the queries of one table, as functions of a transaction. Of the
rest, `privacy` says which rows a scope may see, `versions` changes a lesson, `sections` exports and
imports, and `search` is the index. `briefs` and `sign_cache` keep answers ready for hooks.
"""
