"""A runbook's procedures: each topic that has steps.

A heading opens a topic, unless it names a part of one, such as "Steps" or "Overview".
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from wellworn.errors import FormatError
from wellworn.formats.limits import MAX_MARKDOWN_WARNINGS
from wellworn.formats.skills.drafts import Draft, only_says_steps, step_title
from wellworn.formats.skills.headings import Part, part_of
from wellworn.formats.skills.outline import MarkdownBlock, is_lead_in
from wellworn.text.plain import one_line

# Characters. A longer text with no steps is not repeated in each of several procedures.
MAX_SHARED = 1000


@dataclass(slots=True, eq=False)
class _Topic:
    heading: str
    level: int
    parent: _Topic | None = None
    about: list[str] = field(default_factory=list)
    steps: list[list[str]] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    procedures: int = 0
    """How many procedures it and its subtopics make."""

    def lineage(self) -> list[_Topic]:
        return [*(self.parent.lineage() if self.parent else []), self]


def drafts(
    blocks: Iterable[MarkdownBlock], title: str, untitled: str, left_out: list[str]
) -> list[Draft]:
    """The procedures. The sections that none of them holds are added to `left_out`."""
    topics = _Reader(left_out).read(blocks)
    topics[0].heading = title
    for topic in topics:
        for above in topic.lineage() if topic.steps else ():
            above.procedures += 1
    for topic in topics if topics[0].procedures else ():
        if not topic.steps:
            _share(topic, left_out)
    found, size = [], 0
    for topic in (topic for topic in topics if topic.steps):
        found.append(draft := _procedure(topic, untitled))
        if (size := size + sum(map(len, draft.warnings))) > MAX_MARKDOWN_WARNINGS:
            raise FormatError(
                f"its procedures' warnings come to more than {MAX_MARKDOWN_WARNINGS:,} characters"
            )
    return found


def _share(topic: _Topic, left_out: list[str]) -> None:
    """Give the text of a topic without steps to the procedures under it, or else beside it."""
    home = next(each for each in reversed(topic.lineage()) if each.procedures)
    if home.procedures > 1 and sum(map(len, topic.about)) > MAX_SHARED:
        place = f'under "{topic.heading}"' if topic.heading else "before the first heading"
        left_out.append(f"the text {place}, which has no steps")
        topic.about = []
    if home is not topic:
        label = ": ".join(each.heading for each in topic.lineage() if not each.procedures)
        texts = [one_line(" ".join(topic.about)), *topic.warnings]
        home.warnings += [f"{label}: {text}" for text in texts if text]


def _procedure(topic: _Topic, untitled: str) -> Draft:
    lineage = topic.lineage()
    *above, own = [each.heading for each in lineage if each.heading] or [untitled]
    about = (text for each in lineage if each is topic or not each.steps for text in each.about)
    return Draft(
        f"{own} ({above[-1]})" if above else own,
        situation=one_line(" ".join(about)).removeprefix("When: "),
        steps=["\n".join(step) for step in topic.steps],
        warnings=[warning for each in lineage for warning in each.warnings],
    )


class _Reader:
    def __init__(self, left_out: list[str]) -> None:
        self._left_out = left_out
        self._topic = _Topic("", 0)
        self._topics = [self._topic]
        self._parts: list[tuple[int, Part]] = []  # those that we are in, with their levels
        self._label = ""  # the heading of a part, which its first step is to carry
        self._lead: MarkdownBlock | None = None  # prose that may introduce the next block
        self._is_open = False  # the last step can take a block of code
        self._led_list = 0  # the list whose bullets go with the last step

    @property
    def _part(self) -> Part:
        return self._parts[-1][1] if self._parts else "any"

    def read(self, found: Iterable[MarkdownBlock]) -> list[_Topic]:
        for block in found:
            if block.kind in ("heading", "aside"):
                self._settle_lead()
                self._heading(block)
            elif block.kind == "warning":
                self._topic.warnings.append(block.text)
            elif block.text and self._part != "other":
                self._content(block)
        self._settle_lead()
        return self._topics

    def _heading(self, block: MarkdownBlock) -> None:
        numbered = step_title(block.text) if block.level > 1 else None
        title = numbered or block.text
        part = part_of(title)
        self._parts = [each for each in self._parts if each[0] < block.level]
        self._is_open, self._label = False, ""
        is_aside = block.kind == "aside"
        if self._part not in ("any", "steps"):
            if not is_aside and self._part != "other":
                self._content(MarkdownBlock("prose", f"{title}:"))
            return
        self._leave_topics(block.level, for_part=bool(part or numbered or is_aside))
        if is_aside:
            return
        if part:
            self._parts.append((block.level, part))
            self._label = title if part == "steps" and not only_says_steps(title) else ""
            self._left_out += [f'the section "{title}"'] * (part == "other")
        elif numbered or self._part == "steps":
            self._add_step(title)
            self._parts.append((block.level, "step"))
        else:
            self._topic = _Topic(title, block.level, self._topic)
            self._topics.append(self._topic)

    def _leave_topics(self, level: int, *, for_part: bool) -> None:
        """Close the topics at this level or deeper. A part never closes the title's topic."""
        while (parent := self._topic.parent) and self._topic.level >= level:
            if for_part and not parent.heading:
                return
            self._topic = parent

    def _add_step(self, first: str, *rest: str) -> None:
        self._topic.steps.append([f"{self._label}: {first}" if self._label else first, *rest])
        self._label = ""

    def _content(self, block: MarkdownBlock) -> None:
        if self._part == "situation":
            self._topic.about.append(block.text)
        elif self._part == "step" or 0 < block.list == self._led_list:
            self._topic.steps[-1].append(f"- {block.text}" if block.list else block.text)
        elif self._lead and self._is_led(self._lead, block):
            self._add_step(
                self._lead.text, f"- {block.text}" if block.kind == "bullet" else block.text
            )
            self._lead, self._is_open = None, block.kind == "numbered"
            self._led_list = block.list if block.kind == "bullet" else 0
        elif block.kind == "code" and self._is_open:
            self._topic.steps[-1].append(block.text)
        else:
            self._unsorted(block)

    def _is_led(self, lead: MarkdownBlock, block: MarkdownBlock) -> bool:
        """Whether the block is one step with the prose before it."""
        if block.kind == "code" or not is_lead_in(lead):
            return block.kind == "code"
        in_steps = self._part == "steps"
        return in_steps if block.kind == "bullet" else bool(block.list and self._topic.steps)

    def _unsorted(self, block: MarkdownBlock) -> None:
        topic = self._topic
        self._settle_lead()
        self._is_open = block.kind == "numbered"
        if block.kind == "prose":
            self._lead = block
        elif block.kind != "bullet" or self._part == "steps":
            self._add_step(block.text)
        elif topic.steps:
            topic.steps[-1].append(f"- {block.text}")
        else:
            topic.about.append(block.text)

    def _settle_lead(self) -> None:
        topic, lead, self._lead = self._topic, self._lead, None
        if lead and self._part == "steps" and (topic.steps or not is_lead_in(lead)):
            self._add_step(lead.text)
        elif lead:
            (topic.steps[-1] if topic.steps else topic.about).append(lead.text)
