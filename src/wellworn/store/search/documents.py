"""Documents and their vectors."""

import json
from collections.abc import Iterable, Mapping, Sequence
from uuid import UUID

from wellworn.model.scope import Scope
from wellworn.model.search import MAX_TITLE, Document, ItemKind
from wellworn.store.dialect import Transaction, batches, placeholders
from wellworn.store.search import partitions, text_vectors
from wellworn.store.search.partitions import Partition
from wellworn.store.search.texts import IN_PASSAGES, Texts, texts_of
from wellworn.text.codes import packed
from wellworn.text.plain import head_and_tail
from wellworn.text.words import features, indexed

# Characters indexed of each part. A longer text would match everything a little.
MAX_BODY, MAX_CUE = 6_000, 300
MAX_IN_PASSAGES = 120_000
MAX_CUES = 32

_ONE = "project = ? AND shelf = ? AND number = ?"


def put(tx: Transaction, scope: Scope, document: Document) -> None:
    """Index the document in place of the item's earlier one. Its vectors are made later."""
    parts = [
        head_and_tail(document.title, MAX_TITLE),
        head_and_tail(document.body, MAX_IN_PASSAGES if document.kind in IN_PASSAGES else MAX_BODY),
        *(head_and_tail(cue, MAX_CUE) for cue in document.cues[:MAX_CUES]),
    ]
    texts = json.dumps(parts, ensure_ascii=False)
    name = partitions.name_of(
        document.kind, partitions.EVERYONE if document.shared else scope.owner
    )
    item = [scope.project, document.kind, str(document.id)]
    held = tx.row(
        "SELECT shelf, texts, learned FROM documents WHERE project = ? AND kind = ? AND id = ?",
        item,
    )
    if held == (name, texts, document.learned):
        return
    if held:
        kept = texts_of(document.kind, parts, learned=True).distinct() if document.learned else []
        _remove(tx, scope.project, document.kind, document.id, kept)
    lines, spellings = zip(*map(indexed, parts), strict=True)
    length = len(lines[0]) + len(lines[1])
    number = partitions.tick(tx, scope.project, name, size=1, length=length)
    sizes = [length, sum(map(len, lines[1:])), len(lines) - 2]
    spelled = sorted(set().union(*spellings))
    row = [*item, name, number, *sizes, packed(lines), packed([spelled]), texts]
    row.append(int(document.learned))
    tx.run(
        "INSERT INTO documents (project, kind, id, shelf, number, length, substance, cues, terms, "
        f"spellings, texts, learned) VALUES ({placeholders(row)})",
        row,
    )


def reindex(tx: Transaction, project: str) -> None:
    """Make each document's terms again, for a migration. Its vectors and lengths stay."""
    for name, number in tx.rows("SELECT shelf, number FROM documents WHERE project = ?", [project]):
        key = [project, name, number]
        [(texts,)] = tx.rows(f"SELECT texts FROM documents WHERE {_ONE}", key)
        terms = packed(map(features, json.loads(texts)))
        tx.run(f"UPDATE documents SET terms = ? WHERE {_ONE}", [terms, *key])


def remove(tx: Transaction, project: str, kind: ItemKind, item_id: UUID) -> None:
    """Erase the item's text, terms and vectors, if it has any."""
    _remove(tx, project, kind, item_id, [])


def _remove(tx: Transaction, project: str, kind: ItemKind, item_id: UUID, kept: list[str]) -> None:
    """`kept` are the texts whose vectors the item's next document will need."""
    for name, number, length in tx.rows(
        "DELETE FROM documents WHERE project = ? AND kind = ? AND id = ? "
        "RETURNING shelf, number, length",
        [project, kind, str(item_id)],
    ):
        text_vectors.keep_only(tx, project, kind, str(item_id), kept)
        clock = partitions.tick(tx, project, name, size=-1, length=-length)
        tx.run(f"DELETE FROM vectors WHERE {_ONE}", [project, name, number])
        tx.run("INSERT INTO removals VALUES (?, ?, ?, ?)", [project, name, clock, number])


def unembedded(tx: Transaction, partition: Partition, after: int, limit: int) -> dict[int, Texts]:
    """The next documents, by number."""
    rows = tx.rows(
        "SELECT number, kind, texts, learned FROM documents "
        "WHERE project = ? AND shelf = ? AND number > ? ORDER BY number LIMIT ?",
        [*partition.key, after, limit],
    )
    return {
        number: texts_of(kind, json.loads(texts), learned=bool(learned))
        for number, kind, texts, learned in rows
    }


def save_vectors(
    tx: Transaction,
    partition: Partition,
    space: str,
    vectors: Mapping[int, Sequence[bytes]],
    clock: int,
) -> None:
    """Keep those whose documents are still there, and note that all up to `clock` have theirs."""
    tx.run_many(
        "INSERT INTO vectors (project, shelf, number, space, data, details) SELECT "
        f"project, shelf, number, ?, ?, ? FROM documents WHERE {_ONE} ON CONFLICT DO NOTHING",
        ([space, *data, *partition.key, number] for number, data in vectors.items()),
    )
    tx.run(
        "INSERT INTO embedded VALUES (?, ?, ?, ?) ON CONFLICT (project, shelf, space) "
        "DO UPDATE SET clock = excluded.clock WHERE excluded.clock > embedded.clock",
        [*partition.key, space, clock],
    )


def drop_other_spaces(tx: Transaction, project: str, space: str) -> None:
    for table in ("vectors", "text_vectors", "embedded"):
        tx.run(f"DELETE FROM {table} WHERE project = ? AND space <> ?", [project, space])


def numbers_of(
    tx: Transaction, partition: Partition, kind: ItemKind, ids: Iterable[UUID]
) -> list[int]:
    return [
        number
        for batch in batches(map(str, ids))
        for number, name in tx.rows(
            "SELECT number, shelf FROM documents "
            f"WHERE project = ? AND kind = ? AND id IN ({placeholders(batch)})",
            [partition.project, kind, *batch],
        )
        if name == partition.name
    ]
