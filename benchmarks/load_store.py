"""A large PostgreSQL store for the load benchmark, loaded in bulk from a SQLite one.

One procedure at a time, with the graph of vectors growing as it goes, takes ten times as long.
"""

import sqlite3
from contextlib import closing

import psycopg
from recall_corpus import PROJECT

from wellworn import Memory
from wellworn.api.memory import session_of
from wellworn.store.search.catalog import engine_for
from wellworn.store.search.partitions import visible

TABLES = ("procedures", "procedure_versions", "shelves", "documents", "vectors", "embedded")
DIMENSIONS = 384
# What the trigger on `documents` does for each row, for all at once.
POST = """
INSERT INTO postings SELECT project, shelf, number,
    term_keys(project, shelf, terms), term_keys(project, shelf || ' spelled', spellings)
FROM documents;
INSERT INTO term_counts
SELECT project, key, count(*) FROM postings, unnest(terms || spellings) AS key GROUP BY 1, 2
"""


def load(file, database):
    """Fill the empty database from the file, which holds procedures and nothing else."""
    with (
        Memory(database, project=PROJECT, embedder="none") as memory,
        closing(sqlite3.connect(file)) as source,
        psycopg.connect(database, autocommit=True, options="-c search_path=wellworn,public") as to,
    ):
        indexes = ("points_384", "postings_by_term")
        definitions = [
            to.execute("SELECT pg_get_indexdef(%s::regclass)", [name]).fetchone()[0]
            for name in indexes
        ]
        to.execute(f"DROP INDEX {', '.join(indexes)}")
        to.execute("ALTER TABLE documents DISABLE TRIGGER posted")
        for table in TABLES:
            _copy(source, to, table)
            to.execute(f"ANALYZE {table}")
        to.execute(POST)
        to.execute("ALTER TABLE documents ENABLE TRIGGER posted")
        _add_points(source, session_of(memory))
        for definition in definitions:
            to.execute(definition)
        to.execute("VACUUM ANALYZE")


def _copy(source, to, table):
    rows = source.execute(f"SELECT * FROM {table}")
    columns = ", ".join(column[0] for column in rows.description)
    with to.cursor().copy(f"COPY {table} ({columns}) FROM STDIN") as copying:
        for row in rows:
            copying.write_row(row)


def _add_points(source, session):
    [(space,)] = source.execute("SELECT DISTINCT space FROM embedded")
    with session.write() as tx:
        [partition] = visible(tx, session.scope, space)["procedure"]
        rows = source.execute("SELECT number, data FROM vectors WHERE shelf = ?", [partition.name])
        while batch := dict(rows.fetchmany(5_000)):
            engine_for(tx.engine).add_vectors(tx, partition, space, DIMENSIONS, batch)
