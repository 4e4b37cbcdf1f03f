"""The procedures in a SKILL.md or a runbook.

A heading opens a topic, unless it names a part of one, such as "Steps" or "Warnings". In a runbook
each topic that has steps is a procedure. A skill is one procedure, whatever its headings.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from wellworn.errors import FormatError
from wellworn.formats import collector
from wellworn.formats.limits import MAX_MARKDOWN_WARNINGS
from wellworn.formats.skills import files
from wellworn.formats.skills.outline import Block, blocks
from wellworn.formats.skills.section import without_section
from wellworn.formats.skills.writing import Mark, mark_of
from wellworn.text.plain import one_line

Part = Literal["any", "steps", "step", "warnings", "situation", "other"]

_PARTS: dict[Part, str] = {
    "warnings": "warnings?|cautions?|gotchas|pitfalls|caveats|notes?|important|common mistakes",
    "situation": "when|when to use.*|overview|purpose|summary|symptoms?|context|background|scope",
    "steps": "steps?|procedure|instructions|workflow|process|checklist|usage|quick ?start"
    "|prerequisites|requirements|before you (?:start|begin)|preparation"
    "|resolution|solution|remediation|mitigation|diagnosis|verification|verify|clean-?up",
    "other": "(?:table of )?contents|references|see also|links|related.*|changelog|licen[cs]e",
}
_NUMBERED_HEADING = re.compile(r"(?:step\s+\d+\b[.:)]?|\d+[.)](?!\d))[\s–—-]*", re.IGNORECASE)
_WARNING = re.compile(
    r"(?:⚠️?\s*)?(?:\[!(?:{0})\]|[*_]*(?:{0})(?:[*_]*[:!][*_]*|[*_]+(?=\s)))\s*|⚠️?\s*".format(
        "warning|caution|danger|important"
    ),
    re.IGNORECASE,
)


@dataclass(slots=True)
class Draft:
    goal: str
    name: str = ""
    situation: str = ""
    steps: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    mark: Mark | None = None
    """Set if we exported the file."""


@dataclass(slots=True)
class _Topic:
    heading: str
    level: int
    parent: _Topic | None = None
    about: list[str] = field(default_factory=list)
    steps: list[list[str]] = field(default_factory=list)
    bullets: list[str] = field(default_factory=list)
    """Those before any step: a description, unless nothing else tells what to do."""
    warnings: list[str] = field(default_factory=list)

    def lineage(self) -> list[_Topic]:
        return [*(self.parent.lineage() if self.parent else []), self]


@collector.paused()
def drafts_in(path: Path, text: str) -> list[Draft]:
    fields, body = files.split_front_matter(text)
    topics = _Reader().read(blocks(without_section(body)))
    if files.is_skill(path) or (fields.get("name") and fields.get("description")):
        name = files.field(fields, "name") or path.resolve().parent.name
        skill = _skill(topics, name, files.field(fields, "description"), mark_of(text))
        return [skill] if skill.steps else []
    topics[0].heading = files.field(fields, "title")
    drafts, warned = [], 0
    for topic in (topic for topic in topics if topic.steps):
        drafts.append(draft := _procedure(topic, _in_words(path.stem)))
        if (warned := warned + sum(map(len, draft.warnings))) > MAX_MARKDOWN_WARNINGS:
            raise FormatError(
                f"its procedures' warnings come to more than {MAX_MARKDOWN_WARNINGS:,} characters"
            )
    return drafts


def _procedure(topic: _Topic, untitled: str) -> Draft:
    lineage = topic.lineage()
    *above, own = [each.heading for each in lineage if each.heading] or [untitled]
    return Draft(
        f"{own} ({above[-1]})" if above else own,
        situation=_situation([*topic.about, *topic.bullets]),
        steps=["\n".join(step) for step in topic.steps],
        warnings=[warning for each in lineage for warning in each.warnings],
    )


def _skill(topics: list[_Topic], name: str, description: str, mark: Mark | None) -> Draft:
    title = next((topic for topic in topics if topic.level == 1), topics[0])
    draft = Draft(title.heading or _in_words(name), name, description, mark=mark)
    for topic in topics:
        told = [*topic.about, *topic.bullets]
        steps = ["\n".join(step) for step in topic.steps]
        if topic is title and (mark or (steps and not description)):
            draft.situation, told = _situation(topic.about), topic.bullets
        steps = [*told, *steps]
        if steps and topic.heading and topic is not title:
            steps[0] = f"{topic.heading}: {steps[0]}"
        draft.steps += steps
        draft.warnings += topic.warnings
    return draft


def _situation(texts: list[str]) -> str:
    return one_line(" ".join(texts)).removeprefix("When: ")


def _in_words(name: str) -> str:
    return re.sub(r"[-_]+", " ", name).strip().capitalize() or name


class _Reader:
    def __init__(self) -> None:
        self._topic = _Topic("", 0)
        self._topics = [self._topic]
        self._parts: list[tuple[int, Part]] = []  # those that we are in, with their levels
        self._lead = ""  # prose that may turn out to introduce the next block
        self._is_open = False  # the last step can take a block of code

    @property
    def _part(self) -> Part:
        return self._parts[-1][1] if self._parts else "any"

    def read(self, found: Iterable[Block]) -> list[_Topic]:
        for block in found:
            if block.kind == "heading":
                self._settle_lead()
                self._heading(block)
            elif block.text and self._part != "other":
                self._content(block)
        self._settle_lead()
        return self._topics

    def _heading(self, block: Block) -> None:
        numbered = _NUMBERED_HEADING.match(block.text) if block.level > 1 else None
        title = block.text[numbered.end() :] if numbered else block.text
        named = (p for p, names in _PARTS.items() if re.fullmatch(names, title, re.IGNORECASE))
        part = next(named, None)
        self._parts = [each for each in self._parts if each[0] < block.level]
        self._is_open = False
        if self._part not in ("any", "steps"):
            self._content(Block("prose", f"{title}:"))
            return
        self._leave_topics(block.level, for_part=bool(part or numbered))
        if part:
            self._parts.append((block.level, part))
        elif numbered or self._part == "steps":
            self._topic.steps.append([title or block.text])
            self._parts.append((block.level, "step"))
        else:
            self._topic = _Topic(title, block.level, self._topic)
            self._topics.append(self._topic)

    def _leave_topics(self, level: int, *, for_part: bool) -> None:
        """A part at the level of the title still belongs to the title."""
        while (parent := self._topic.parent) and self._topic.level >= level:
            if for_part and not parent.heading:
                return
            self._topic = parent

    def _content(self, block: Block) -> None:
        topic = self._topic
        if block.kind != "code" and (warning := _WARNING.match(block.text)):
            topic.warnings += filter(None, [one_line(block.text[warning.end() :])])
        elif self._part == "warnings":
            topic.warnings.append(one_line(block.text))
        elif self._part == "situation":
            topic.about.append(block.text)
        elif self._part == "step":
            marker = "- " if block.kind in ("numbered", "bullet") else ""
            topic.steps[-1].append(marker + block.text)
        elif self._part != "other":
            self._unsorted(block)

    def _unsorted(self, block: Block) -> None:
        topic = self._topic
        if block.kind == "code" and self._lead:
            topic.steps.append([self._lead, block.text])
            self._lead, self._is_open = "", False
        elif block.kind == "code" and self._is_open:
            topic.steps[-1].append(block.text)
        else:
            self._settle_lead()
            self._is_open = block.kind == "numbered"
            if block.kind == "prose":
                self._lead = block.text
            elif block.kind != "bullet" or self._part == "steps":
                topic.steps.append([block.text])
            elif topic.steps:
                topic.steps[-1].append(f"- {block.text}")
            else:
                topic.bullets.append(block.text)

    def _settle_lead(self) -> None:
        topic, lead, self._lead = self._topic, self._lead, ""
        if lead and self._part == "steps" and not lead.endswith(":"):
            topic.steps.append([lead])
        elif lead:
            (topic.steps[-1] if topic.steps else topic.about).append(lead)
