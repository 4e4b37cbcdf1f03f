"""Markdown as a flat run of blocks, each with the text that its author wrote."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from markdown_it.token import Token

from wellworn.formats.skills.tags import PARSER, TAG, with_tags_apart

Kind = Literal[
    "heading", "numbered", "bullet", "code", "prose", "open", "close", "warning", "aside"
]
""""open" and "close" are paired tags. `warnings` assigns "warning" and "aside"."""

_ITEM_MARKER = re.compile(r"\s*(?:\d+[.)]|[-+*])(?:[ \t]{1,4}|$)")
_CHECKBOX = re.compile(r"\[[ xX]\]\s+")
_QUOTING = re.compile(r"^ {0,3}> ?", re.MULTILINE)
_SUMMARY = re.compile(r"(?i)<summary>(.{1,200}?)</summary>")
_PROSE = ("paragraph_open", "blockquote_open", "table_open")


@dataclass(frozen=True, slots=True)
class MarkdownBlock:
    kind: Kind
    text: str
    level: int = 0
    """A heading's level."""
    list: int = 0
    """For an item, a number that it shares with the others of its list."""
    is_table: bool = False
    is_summary: bool = False
    """Whether it is the summary of a `<details>`."""


def is_lead_in(block: MarkdownBlock) -> bool:
    """Whether it introduces the list or the code after it."""
    is_bold_line = re.fullmatch(r"\W*(\*\*|__)[^*_\n]+\1", block.text)
    return block.kind == "prose" and bool(is_bold_line or block.text.rstrip("*_ ")[-1:] in ":：")


def blocks(markdown: str) -> Iterator[MarkdownBlock]:
    summaries = {TAG.sub("", each).strip(": ") for each in _SUMMARY.findall(markdown)}
    markdown = with_tags_apart(markdown.replace("\xa0", " "))
    lines, tokens = markdown.split("\n"), PARSER.parse(markdown)
    paired = {tag[2] for tag in TAG.finditer(markdown) if tag[1]}
    lists = 0
    for index, token in enumerate(tokens):
        if token.map is None or token.level > 1:
            continue
        source = lines[token.map[0] : token.map[1]]
        if token.type == "list_item_open":
            yield from _item(token, source, lists)
        elif token.level:
            continue
        elif token.type.endswith("list_open"):
            lists += 1
        elif token.type == "heading_open":
            yield MarkdownBlock(
                "heading", tokens[index + 1].content.strip("*_: "), int(token.tag[1])
            )
        elif token.type in ("fence", "code_block") and token.content.strip():
            yield MarkdownBlock("code", _code(token))
        elif token.type in _PROSE:
            text = _QUOTING.sub("", "\n".join(map(str.rstrip, source))).strip()
            if (tag := TAG.fullmatch(text)) and tag[2] in paired:
                yield MarkdownBlock("close" if tag[1] else "open", tag[2] + tag[3])
            elif text:
                is_table, is_summary = token.type == "table_open", text.strip(": ") in summaries
                yield MarkdownBlock("prose", text, is_table=is_table, is_summary=is_summary)


def _item(token: Token, source: Sequence[str], list: int) -> Iterator[MarkdownBlock]:
    first = _ITEM_MARKER.sub("", source[0], count=1)
    rest = textwrap.dedent("\n".join(map(str.rstrip, source[1:])))
    text = f"{first.rstrip()}\n{rest}".strip()
    if ticked := _CHECKBOX.match(text):
        yield MarkdownBlock("numbered", text[ticked.end() :], list=list)
    elif text:
        yield MarkdownBlock("numbered" if token.markup in ".)" else "bullet", text, list=list)


def _code(token: Token) -> str:
    code = "\n".join(map(str.rstrip, token.content.split("\n"))).strip("\n")
    if "\n" not in code and "`" not in code:
        return f"`{code.removeprefix('$ ')}`"
    fence = token.markup or "```"
    return f"{fence}{token.info.strip()}\n{code}\n{fence}"
