"""Resolves an id prefix to a stored id."""

import re
from collections.abc import Sequence
from uuid import UUID

from wellworn.errors import InputError, NotFoundError
from wellworn.model.scope import GLOBAL, Scope
from wellworn.store.dialect import Row, Transaction
from wellworn.store.privacy import visible_rows

SHORTEST_PREFIX = 4
_PREFIX = re.compile(rf"[0-9a-f-]{{{SHORTEST_PREFIX},36}}")


def find_id(
    tx: Transaction, table: str, noun: str, scope: Scope, wanted: UUID | str, *, private: bool
) -> UUID:
    """The one id in `table` that begins with `wanted`: the subject's own, or else a shared one."""
    return UUID(find_row(tx, table, noun, scope, wanted, private=private)[0])


def find_row(
    tx: Transaction,
    table: str,
    noun: str,
    scope: Scope,
    wanted: UUID | str,
    *,
    private: bool,
    columns: Sequence[str] = ("id",),
) -> Row:
    """As `find_id`, for these columns of the row."""
    prefix = str(wanted).strip().lower()
    if not _PREFIX.fullmatch(prefix):
        raise NotFoundError(
            f"no {noun} has the id {str(wanted)[:40]!r}; "
            f"give an id, or at least its first {SHORTEST_PREFIX} characters"
        )
    shared = "project IN (?, ?)", list[object]((scope.project, GLOBAL))
    whose, values = visible_rows(scope, table) if private else shared
    found = tx.rows(
        f"SELECT DISTINCT {', '.join(columns)} FROM {table} "
        f"WHERE {whose} AND id >= ? AND id < ? LIMIT 2",
        [*values, prefix, prefix + "g"],
    )
    if not found:
        raise NotFoundError(f"no {noun} has the id {prefix}")
    if len(found) > 1:
        raise InputError(f"more than one {noun} has an id that begins {prefix}; give more of it")
    return found[0]
