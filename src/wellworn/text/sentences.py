"""Sentences, and the code that prose quotes between backticks."""

from collections.abc import Iterator
from typing import NamedTuple

from wellworn.text.patterns import lazy

CODE_SPAN = lazy(r"`([^`]+)`")
_NO_ABBREVIATION = r"(?<!\b[^\W\d]\.[^\W\d])(?<!\bca)(?<!\bapprox)"
_CODE_OR_END = lazy(
    rf"""`[^`\n]*`|(\n|[。！？]+|(?<![.!?])(?=[.!?]){_NO_ABBREVIATION}[.!?]++["”)]?(?!\S))"""
)


class Span(NamedTuple):
    start: int
    words_end: int
    """Where the closing marks or the line break begin."""
    end: int


def sentence_spans(text: str) -> Iterator[Span]:
    """Spans that cover the text. None ends inside quoted code, a file's name or "e.g."."""
    start = 0
    for mark in _CODE_OR_END.finditer(text):
        if mark[1]:
            yield Span(start, *mark.span())
            start = mark.end()
    if start < len(text):
        yield Span(start, len(text), len(text))


def sentences(text: str) -> list[str]:
    """The sentences, each with its closing marks. A line break ends one too."""
    return [
        found for span in sentence_spans(text) if (found := text[span.start : span.end].strip())
    ]


def bare_sentences(text: str) -> list[str]:
    """The sentences without their closing marks."""
    return [found for start, end, _ in sentence_spans(text) if (found := text[start:end].strip())]
