"""Removes an erased episode's words from an edited lesson, and keeps the editor's words.

Learning rewrites a learned lesson from the episodes that remain, but never an edited one. A word
goes if learning put it there, and no remaining source has it. The names of commands stay.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, TypeVar

from wellworn.errors import InputError
from wellworn.graph.model import Graph
from wellworn.lessons.content import Content, FixContent
from wellworn.model.codec import from_data, to_builtins
from wellworn.model.fix import Fix
from wellworn.model.procedure import Procedure
from wellworn.model.selection import casefolded, texts_in
from wellworn.shell import head_length, split
from wellworn.shell.names import OPTION
from wellworn.text.words import ALPHANUMERIC, STOP_WORDS

T = TypeVar("T")

GAP = "…"
REASON = "parts of it were erased with an episode that it was learned from"

_GAPS = re.compile(rf"{GAP}(?:[ _./-]?{GAP})+")
_OURS = frozenset("run edit read call use see open check first after not failed".split())  # noqa: SIM905
_NOT_TEXT = frozenset({"kind", "op", "type", "complexity", "tool_hint"})
_IN_A_ROW = 3


def words_in(value: object) -> set[str]:
    return {word for text in texts_in(value) for word in _words(text)}


class Unquoter:
    """Masks words. `learned` is what learning wrote; `erased`, words no remaining source has."""

    def __init__(self, learned: Iterable[Content | FixContent], erased: set[str]) -> None:
        learned = list(learned)
        self._texts = set(texts_in(learned))
        self._runs = {run for text in self._texts for run in _trigrams(text)}
        names = {word for content in learned for word in _command_words(content)}
        self._private = {word for word in erased & words_in(learned) if len(word) > 2}
        self._private -= STOP_WORDS | _OURS
        self._names = names

    def content(self, content: T) -> T:
        """A version's content with those words masked. Learned prose with one is dropped."""
        if isinstance(content, FixContent):
            changes = tuple(map(self._masked, content.changes))
            error, note = self._text(content.error), self._prose(content.note)
            return replace(content, error=error, changes=changes, note=note)
        assert isinstance(content, Content)
        goal = self._text(content.goal)
        return replace(
            content,
            goal=goal if ALPHANUMERIC.search(goal) else "An edited procedure",
            situation=self._prose(content.situation),
            steps=list(map(self._masked, content.steps)),
            warnings=list(filter(None, map(self._prose, content.warnings))),
            context=self._masked(content.context),
            graph=self._graph(content.graph),
        )

    def procedure(self, procedure: Procedure) -> Procedure:
        """The masked procedure; stale if a step changed, until somebody edits its steps."""
        left = self.content(Content.of(procedure)).applied_to(procedure)
        if left.steps != procedure.steps and left.status == "live":
            return replace(left, status="stale", reason=REASON)
        return left

    def fix(self, fix: Fix, erased: set[str]) -> Fix:
        """The masked fix; retired if its error or its remedy changed."""
        content = self.content(FixContent.of(fix))

        def quotes(part: object) -> bool:
            return not (words_in(part) - self._names - STOP_WORDS).isdisjoint(erased)

        left = replace(
            content.applied_to(fix),
            failed="" if quotes(fix.failed) else fix.failed,
            seen_with=tuple(each for each in fix.seen_with if not quotes(each)),
            triggers=tuple(each for each in fix.triggers if not quotes(each)),
            signs=tuple(each for each in fix.signs if not quotes(each)),
        )
        if (content.error, content.changes) != (fix.error, fix.changes):
            return replace(left, status="retired", reason=left.reason or REASON)
        return left

    def _prose(self, text: str) -> str:
        left = self._text(text)
        return "" if left != text and text in self._texts else left

    def _text(self, text: str) -> str:
        """The masked text. In text that a person wrote, only words with digits are masked."""
        is_learned = text in self._texts or not self._runs.isdisjoint(_trigrams(text))

        def mask(word: re.Match[str]) -> str:
            key = casefolded(word[0])
            is_private = key in self._private and key not in self._names
            return GAP if is_private and (is_learned or not key.isalpha()) else word[0]

        masked = ALPHANUMERIC.sub(mask, text)
        return text if masked == text else _GAPS.sub(GAP, masked)

    def _masked(self, value: T) -> T:
        left = self._data(given := to_builtins(value))
        return value if left == given else from_data(type(value), left, "a lesson")

    def _data(self, data: Any) -> Any:
        if isinstance(data, dict):
            return {k: v if k in _NOT_TEXT else self._data(v) for k, v in data.items()}
        if isinstance(data, list | tuple):
            return type(data)(map(self._data, data))
        return self._text(data) if isinstance(data, str) else data

    def _graph(self, graph: dict[str, Any] | None) -> dict[str, Any] | None:
        """The masked graph; None if masking makes it invalid. The steps stay."""
        if graph is None or (left := self._data(graph)) == graph:
            return graph
        try:
            Graph.from_document(left)
        except InputError:
            return None
        return dict(left)


def _words(text: str) -> list[str]:
    return ALPHANUMERIC.findall(casefolded(text))


def _trigrams(text: str) -> Iterator[tuple[str, ...]]:
    words = _words(text)
    return zip(*(words[start:] for start in range(_IN_A_ROW)), strict=False)


def _command_words(content: Content | FixContent) -> Iterator[str]:
    if isinstance(content, FixContent):
        lines = [c.new for c in content.changes if c.kind in ("run", "replace", "folder", "quote")]
    else:
        lines = [step.command for step in content.steps if step.kind == "run"]
        yield from _words(" ".join(step.tool_hint or "" for step in content.steps))
    for line in lines:
        heads = (word for each in split(line) for word in each.words[: head_length(each)])
        yield from _words(" ".join([*heads, *filter(str.islower, OPTION.findall(line))]))
