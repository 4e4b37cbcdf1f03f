"""The vectors of single texts, so that a text that stays or recurs is embedded once.

A row belongs to an item, and goes with it. When a procedure loses a text the row becomes spare,
and goes as soon as any episode is erased, since the text may have been that episode's.
"""

import hashlib
from collections.abc import Iterable, Mapping, Sequence

from wellworn.store.dialect import Transaction, batches, placeholders
from wellworn.store.search.partitions import Partition

_CLAUSES = "project = ? AND kind = 'clause' AND id = ?"


def _digest(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=12).hexdigest()


def find(tx: Transaction, project: str, space: str, texts: Iterable[str]) -> dict[str, bytes]:
    """The packed vectors of those of the texts that the project has one for."""
    by_digest = {_digest(text): text for text in texts}
    return {
        by_digest[digest]: data
        for batch in batches(by_digest)
        for digest, data in tx.rows(
            "SELECT digest, data FROM text_vectors "
            f"WHERE project = ? AND space = ? AND digest IN ({placeholders(batch)})",
            [project, space, *batch],
        )
    }


def save(
    tx: Transaction, partition: Partition, space: str, number: int, vectors: Mapping[str, bytes]
) -> None:
    """Keep them for the document's item, if the document is still there."""
    tx.run_many(
        "INSERT INTO text_vectors SELECT project, kind, id, ?, ?, ?, 0 FROM documents "
        "WHERE project = ? AND shelf = ? AND number = ? "
        "ON CONFLICT (project, kind, id, space, digest) DO UPDATE SET spare = 0 "
        "WHERE text_vectors.spare = 1",
        ([space, _digest(text), data, *partition.key, number] for text, data in vectors.items()),
    )


def keep_only(tx: Transaction, project: str, kind: str, item_id: str, texts: Iterable[str]) -> None:
    """Give up the item's vectors of any other text."""
    kept = [*map(_digest, texts)]
    # A routine's cues and steps come and go with its latest runs, and often come back.
    may_return = kind == "procedure" and kept
    verb = "UPDATE text_vectors SET spare = 1" if may_return else "DELETE FROM text_vectors"
    others = f" AND digest NOT IN ({placeholders(kept)})" if kept else ""
    tx.run(
        f"{verb} WHERE project = ? AND kind = ? AND id = ?{others}", [project, kind, item_id, *kept]
    )


def erase_spare(tx: Transaction, project: str) -> None:
    """Erase the vectors of texts that their items no longer hold."""
    tx.run("DELETE FROM text_vectors WHERE project = ? AND spare = 1", [project])


def _clauses(tx: Transaction, project: str, key: str) -> dict[str, bytes]:
    rows = tx.rows(f"SELECT digest, data FROM text_vectors WHERE {_CLAUSES}", [project, key])
    return {row[0]: row[1] for row in rows}


def of_clauses(tx: Transaction, project: str, key: str, texts: Iterable[str]) -> dict[str, bytes]:
    """The vectors of those of a person's clauses that have one. `key` is that of the sightings."""
    stored = _clauses(tx, project, key)
    return {text: stored[digest] for text in texts if (digest := _digest(text)) in stored}


def keep_clauses(
    tx: Transaction, project: str, key: str, texts: Sequence[str], new: Mapping[str, bytes]
) -> dict[str, bytes]:
    """The same, after adding the `new` vectors and erasing those of any other text."""
    stored = _clauses(tx, project, key)
    wanted = {_digest(text): text for text in texts}
    added = {d: new[text] for d, text in wanted.items() if text in new and d not in stored}
    tx.run_many(
        "INSERT INTO text_vectors VALUES (?, 'clause', ?, '', ?, ?, 0)",
        [(project, key, *each) for each in added.items()],
    )
    tx.run_many(
        f"DELETE FROM text_vectors WHERE {_CLAUSES} AND space = '' AND digest = ?",
        [(project, key, digest) for digest in stored.keys() - wanted.keys()],
    )
    stored |= added
    return {text: stored[digest] for digest, text in wanted.items() if digest in stored}
