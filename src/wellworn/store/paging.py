"""Keyset pagination: a list is read from a bookmark, so a deep page is as quick as any."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple
from uuid import UUID

from wellworn.errors import InputError
from wellworn.store.dialect import Transaction
from wellworn.text.plain import plain

_LARGEST_KEY = 2**62


class Part(NamedTuple):
    """Rows that one index yields in order."""

    source: str
    """`FROM … WHERE …`"""
    parameters: Sequence[object]


@dataclass(frozen=True, slots=True)
class Listing:
    parts: Sequence[Part]
    key: str
    """What it is sorted by, before the id."""
    key_type: type[str] | type[int] = str
    descending: bool = True
    id: str = "id"
    text: str = "body"
    """The column that holds the words of an item."""


class PageRow(NamedTuple):
    key: str | int
    id: UUID
    may_match: bool

    @property
    def bookmark(self) -> str:
        return json.dumps([self.key, str(self.id)], ensure_ascii=False, separators=(",", ":"))


def entries(
    tx: Transaction, listing: Listing, after: str, limit: int, words: Sequence[str] = ()
) -> list[PageRow]:
    """The next `limit` rows after a bookmark. One without all `words` is marked, not left out."""
    # The engines fold case alike only in ASCII, and JSON escapes some signs.
    patterns = [f"%{word}%" for word in words if word.isascii() and word.isalnum()]
    matches = " AND ".join(f"lower({listing.text}) LIKE ?" for _ in patterns) or "1 = 1"
    way, beyond = ("DESC", "<") if listing.descending else ("ASC", ">")
    onwards, place = "", list[object]()
    if after:
        onwards, place = (
            f"AND ({listing.key}, {listing.id}) {beyond} (?, ?)",
            _parse_bookmark(listing, after),
        )
        if not listing.key.isidentifier():  # SQLite seeks a pair only in an index of plain columns
            onwards, place = f"{onwards} AND {listing.key} {beyond}= ?", [*place, place[0]]
    order = f"ORDER BY 1 {way}, 2 {way} LIMIT ?"
    selects = " UNION ALL ".join(
        f"SELECT * FROM (SELECT {listing.key}, {listing.id}, {matches} {part.source} {onwards} "
        f"{order}) AS part"
        for part in listing.parts
    )
    values = [v for part in listing.parts for v in (*patterns, *part.parameters, *place, limit)]
    rows = tx.rows(f"{selects} {order}", [*values, limit])
    return [PageRow(key, UUID(found), bool(match)) for key, found, match in rows]


def count(tx: Transaction, listing: Listing, most: int) -> int:
    """The number of rows, up to `most`."""
    total = 0
    for part in listing.parts:
        sql = f"SELECT COUNT(*) FROM (SELECT 1 {part.source} LIMIT ?) AS part"
        total += tx.rows(sql, [*part.parameters, most - total])[0][0]
    return total


def among(tx: Transaction, listing: Listing, ids: Sequence[UUID]) -> list[UUID]:
    """Those of a few ids that are in the listing, in the order given."""
    held: set[str] = set()
    for part in listing.parts if ids else ():
        # With `IN`, SQLite would walk the list's own index and not look each one up.
        sql = " UNION ALL ".join(
            [f"SELECT {listing.id} {part.source} AND {listing.id} = ?"] * len(ids)
        )
        values = [value for each in ids for value in (*part.parameters, str(each))]
        held.update(found for (found,) in tx.rows(sql, values))
    return [each for each in ids if str(each) in held]


def _parse_bookmark(listing: Listing, bookmark: str) -> list[object]:
    problem = "that is no place in this list; start again from its first page"
    try:
        key, last = json.loads(bookmark)
        last = UUID(str(last))
    except (ValueError, TypeError, RecursionError) as error:
        raise InputError(problem) from error
    if type(key) is not listing.key_type:
        raise InputError(problem)
    if plain(key) != key if isinstance(key, str) else abs(key) > _LARGEST_KEY:
        raise InputError(problem)
    return [key, str(last)]
