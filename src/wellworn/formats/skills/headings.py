"""Classifies headings, and finds the lists that are not known to be steps."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from wellworn.formats.skills.drafts import only_says_steps, step_title
from wellworn.formats.skills.outline import MarkdownBlock, is_lead_in

Part = Literal["any", "steps", "step", "situation", "other"]

_PARTS: dict[Part, str] = {
    "situation": "when|when to use.*|overview|purpose|summary|symptoms?|context|background|scope",
    "steps": "usage|quick ?start|prerequisites|requirements|before you (?:start|begin)|preparation"
    "|resolution|solution|remediation|mitigation|diagnosis|verification|verify|clean-?up",
    "other": "(?:table of )?contents|references|see also|links|related.*|changelog|licen[cs]e",
}
# How the heading of something to do begins, or ends.
_TASK = re.compile(
    r"(?i)^\W*(?:add|apply|back ?up|build|check|clean|commit|configure|connect|copy|create|debug"
    r"|delete|deploy|disable|enable|finish|fix|generate|get|how to|implement|install|investigate"
    r"|make|merge|migrate|monitor|open|plan|prepare|publish|push|recover|release|remove|renew"
    r"|reset|restart|restore|revert|review|roll ?back|rotate|run|scale|set ?up|ship|start|stop|tag"
    r"|test|troubleshoot|update|upgrade|upload|validate|verify|write|phase|stage|option|method"
    r"|if|when|then|next|first|finally|once|now|also"
    r"|before|after|afterwards|to|follow|on|for|with|via)\b"
    r"|^\W*[a-z]+ (?:the|an?|each|every|your) "
    r"|^\W*do\W*$|\b(?:steps|procedure|instructions|workflow|process|checklist|installation|deployment)\W*$"
)
_DOUBT = re.compile(r"(?i)\b(?:avoid\w*|bad|beware|break|mind|never|not|ruin|skip|wrong)\b|!$")
_LONGEST_LABEL = 4  # words
_BELOW_HEADINGS = 7


def part_of(title: str) -> Part | None:
    if only_says_steps(title):
        return "steps"
    return next((p for p, names in _PARTS.items() if re.fullmatch(names, title, re.I)), None)


def is_task(heading: str) -> bool:
    """Whether the heading announces something to do."""
    return _names_steps(heading) or bool(_TASK.search(heading) and not _DOUBT.search(heading))


def asides(blocks: Sequence[MarkdownBlock], *, is_skill: bool) -> dict[int, int]:
    """The start and end of each section with a list that is not known to be steps.

    Lists of don'ts have too many possible headings, so it is steps that must be recognised. A skill
    has one set of steps. In a runbook, a section belongs to the heading above it.
    """
    title = next((at for at, block in enumerate(blocks) if block.kind == "heading"), -1)
    title = title if title >= 0 and blocks[title].level == 1 else -1
    root = _Section(blocks, -1, 0)
    root.read(title)
    found: dict[int, int] = {}
    is_numbered = any(block.kind == "numbered" for block in blocks)
    # Without a "Steps" heading, only a skill's lists after its last known steps are asides.
    known = [each.start for each in root.known() if each.has_steps()]
    is_named = any(block.kind == "heading" and only_says_steps(block.text) for block in blocks)
    steps_end = (0 if is_named else known[-1]) if is_skill and known else len(blocks)

    def look(section: _Section) -> None:
        has_own = section.has_steps()
        takes_headings = _names_steps(section.heading) and not section.is_numbered
        for each in section.under:
            if step_title(each.heading) or part_of(each.heading) in ("situation", "other"):
                continue  # its lists are no steps of their own
            inside = blocks[each.start : each.end]
            is_step = takes_headings and each.level < _BELOW_HEADINGS
            # A skill with numbered lists has its steps in those.
            is_lesser = is_skill and is_numbered and all(b.kind != "numbered" for b in inside)
            has_code = any(block.kind == "code" for block in inside)
            if (
                not (each.is_known or is_step)
                and (has_own or each.start > steps_end or is_lesser)
                and any(
                    block.list or block.is_table for block in (each.own if has_code else inside)
                )
                and not any(b.kind == "heading" and _names_steps(b.text) for b in inside)
            ):
                found[each.start] = each.end
            else:
                look(each)

    look(root)
    return found


class _Section:
    def __init__(self, blocks: Sequence[MarkdownBlock], start: int, level: int) -> None:
        self.blocks, self.start, self.end, self.level = blocks, start, len(blocks), level
        self.own: list[MarkdownBlock] = []
        self.is_numbered = False
        self.under: list[_Section] = []
        self.heading = blocks[start].text.strip("*_:： ") if start >= 0 else ""
        self.is_known = is_task(self.heading)

    def read(self, title: int) -> None:
        """Find the sections below this one. A lead-in opens one that ends with its list."""
        path = [self]
        for at, block in enumerate(self.blocks):
            level = block.level if block.kind == "heading" else 0
            last = path[-1]
            level = level or _BELOW_HEADINGS * _is_label(self.blocks[at : at + 2], last.is_numbered)
            if last.level == _BELOW_HEADINGS and last.own and block.list != last.own[0].list:
                path.pop().end = at
            while level and path[-1].level >= level:
                path.pop().end = at
            if level:
                path[-1].under.append(section := _Section(self.blocks, at, level))
                path.append(section)
                section.is_known |= at == title
            else:
                path[-1].own.append(block)
                path[-1].is_numbered |= block.kind == "numbered"

    def known(self) -> Iterator["_Section"]:
        for each in self.under:
            if each.is_known:
                yield from (each, *each.known())

    def has_steps(self) -> bool:
        if self.start >= 0 and (only_says_steps(self.heading) or step_title(self.heading)):
            return True
        named = (each for each in self.under if _names_steps(each.heading))
        return self.is_numbered or any(each.has_steps() for each in named)


def _names_steps(heading: str) -> bool:
    return part_of(heading) == "steps" or bool(step_title(heading))


def _is_label(pair: Sequence[MarkdownBlock], after_steps: bool) -> bool:
    """Whether the first block heads a list: in a few words, or as a second numbered one."""
    lead, item = pair[0], pair[-1]
    if not (item.list and is_lead_in(lead)) or lead.is_summary:
        return False
    return len(lead.text.split()) <= _LONGEST_LABEL or (after_steps and item.kind == "numbered")
