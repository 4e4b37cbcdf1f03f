"""Requests and queries that fetch a secret, and the tables that they print."""

import re
from collections.abc import Iterator
from itertools import pairwise

from wellworn.redaction import names
from wellworn.shell.programs import is_fetcher
from wellworn.text.patterns import lazy

_ADDRESS = lazy(r"(?:https?://[^/\s]+|\$[\w{}]+|[\w.-]*:\d+|[\w-]+(?:\.[\w-]+)+)(/[^\s?#]*)\S*")
_PAGE = lazy(r"(?i)\.\w+$|/(?:docs?|blog|wiki|blob|tree)/|reset|forgot|change|valid|verify|check")
_SELECT = lazy(r'(?i)\bselect\s+(?:distinct\s+)?([^;]{1,300}?)\s+from\s+([\w."]+)')
_COLUMN = lazy(r"""(?i)\s*(?:\w+\.)?[\\"`]*(\w+)[\\"`]*(?:\s+as\s+\w+)?\s*""")
_BETWEEN_CELLS = lazy(r"[|│┃\t]|(?<![\s|│┃])[ ]{2,}+(?![|│┃])")
_LABEL = lazy(r"[\w.-]{1,60}(?: \w+)?")
_RULE = lazy(r"[-=+|: \u2500-\u257f]{3,}")


def asks_for_secret(program: str, word: str) -> bool:
    """Whether the word is an address whose path names a secret, or a query that selects one."""
    if is_fetcher(program):
        path = found[1] if (found := _ADDRESS.fullmatch(word)) else ""
        return not _PAGE.search(path) and any(map(names.says_secret, path.split("/")))
    for columns, table in _SELECT.findall(word):
        plain = filter(None, map(_COLUMN.fullmatch, columns.split(",")))
        if any(map(names.says_secret, [table] if columns == "*" else [c[1] for c in plain])):
            return True
    return False


def secrets_in_tables(output: str, asked: str) -> Iterator[str]:
    """The cells under a heading such as "password" or "value", and those beside such a label."""
    lines, heading, secret = [*map(str.strip, output.split("\n")), ""], list[str](), list[int]()
    for line, below in pairwise(lines):
        if _RULE.fullmatch(line) or re.fullmatch(r"\(\d+ rows?\)|", line):
            continue
        cells = [cell.strip() for cell in _BETWEEN_CELLS.split(line.strip("|│┃ "))]
        labels = [at for at, cell in enumerate(cells) if _is_label(cell)]
        if cells == heading:
            continue
        if len(cells) == len(heading):
            yield from (cells[at] for at in secret)
        elif (
            labels == [0] and len(cells) == 2 and not (_RULE.fullmatch(below) or cells[1] in asked)
        ):
            yield cells[1]
        elif labels:
            heading, secret = cells, labels


def _is_label(cell: str) -> bool:
    return cell.lower() == "value" or bool(_LABEL.fullmatch(cell) and names.says_secret(cell))
