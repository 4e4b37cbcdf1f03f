"""Markdown as a flat run of blocks, each with the text that its author wrote."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.token import Token

Kind = Literal["heading", "numbered", "bullet", "code", "prose"]

_ITEM_MARKER = re.compile(r"\s*(?:\d+[.)]|[-+*])(?:[ \t]{1,4}|$)")
_CHECKBOX = re.compile(r"\[[ xX]\]\s+")
_QUOTING = re.compile(r"^ {0,3}> ?", re.MULTILINE)
_PROSE = ("paragraph_open", "blockquote_open", "table_open")


@dataclass(frozen=True, slots=True)
class Block:
    kind: Kind
    text: str
    level: int = 0
    """Of a heading."""


def blocks(markdown: str) -> Iterator[Block]:
    """HTML is left out: what a reader of the page cannot see is no part of the procedure."""
    markdown = markdown.replace("\xa0", " ")
    lines = markdown.split("\n")
    tokens = MarkdownIt().enable("table").disable("inline").parse(markdown)
    for index, token in enumerate(tokens):
        if token.map is None or token.level > 1:
            continue
        source = lines[token.map[0] : token.map[1]]
        if token.type == "list_item_open":
            yield _item(token, source)
        elif token.level:
            continue
        elif token.type == "heading_open":
            yield Block("heading", tokens[index + 1].content.strip("*_: "), int(token.tag[1]))
        elif token.type in ("fence", "code_block") and token.content.strip():
            yield Block("code", _code(token))
        elif token.type in _PROSE:
            yield Block("prose", _QUOTING.sub("", "\n".join(map(str.rstrip, source))).strip())


def _item(token: Token, source: Sequence[str]) -> Block:
    first = _ITEM_MARKER.sub("", source[0], count=1)
    rest = textwrap.dedent("\n".join(map(str.rstrip, source[1:])))
    text = f"{first.rstrip()}\n{rest}".strip()
    if ticked := _CHECKBOX.match(text):
        return Block("numbered", text[ticked.end() :])
    return Block("numbered" if token.markup in ".)" else "bullet", text)


def _code(token: Token) -> str:
    code = token.content.strip("\n").rstrip()
    if "\n" not in code and "`" not in code:
        return f"`{code.removeprefix('$ ')}`"
    fence = token.markup or "```"
    return f"{fence}{token.info.strip()}\n{code}\n{fence}"
