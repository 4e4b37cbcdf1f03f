"""The procedures in a SKILL.md or a runbook, and what of the file they leave out."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from wellworn.formats import gc_pause
from wellworn.formats.skills import files, runbook
from wellworn.formats.skills.drafts import Draft, only_says_steps, step_title, title_from_name
from wellworn.formats.skills.headings import asides, is_task
from wellworn.formats.skills.outline import MarkdownBlock, blocks, is_lead_in
from wellworn.formats.skills.section import without_section
from wellworn.formats.skills.tags import without_comments
from wellworn.formats.skills.warnings import with_warnings
from wellworn.formats.skills.writing import NOTICE, mark_of
from wellworn.text.plain import counted, one_line

_MANUAL = "disable-model-invocation"


@gc_pause.paused()
def drafts_in(path: Path, text: str, left_out: list[str] | None = None) -> list[Draft]:
    """The file's procedures. Whatever none of them holds is named in `left_out`."""
    left_out = [] if left_out is None else left_out
    fields, body = files.split_front_matter(text)
    body, comments = without_comments(without_section(body))
    if hidden := [comment for comment in comments if comment not in ("", NOTICE)]:
        left_out.append(counted(len(hidden), "HTML comment"))
    is_skill = files.is_skill(path) or bool(fields.get("name") and fields.get("description"))
    outline = list(blocks(body))
    found = with_warnings(outline, asides(outline, is_skill=is_skill), left_out)
    if is_skill:
        name = files.field(fields, "name") or path.resolve().parent.name
        draft = Draft(
            title_from_name(name), name, files.field(fields, "description"), mark=mark_of(text)
        )
        fill_draft(draft, found)
        drafts = [draft] if draft.steps or draft.warnings else []
        used = {"name", "description", *(["metadata"] if draft.mark else [])}
    else:
        title = files.field(fields, "title")
        drafts, used = runbook.drafts(found, title, title_from_name(path.stem), left_out), {"title"}
    if unused := [str(key) for key in fields if key not in (*used, _MANUAL)]:
        left_out.append(f"the front matter's {', '.join(unused)}")
    for draft in drafts:
        draft.is_manual = _is_manual(path, fields)
    return drafts


def _is_manual(path: Path, fields: dict[str, Any]) -> bool:
    said = files.field(fields, _MANUAL).lower() not in ("", "false", "no", "off", "0")
    return said or (files.is_skill(path) and files.is_manual_for_codex(path))


def fill_draft(draft: Draft, blocks: Iterable[MarkdownBlock]) -> None:
    """Give the draft the title as its goal, and the other blocks as steps and warnings."""
    body = list(blocks)
    draft.warnings += [block.text for block in body if block.kind == "warning"]
    body = [block for block in body if block.kind not in ("warning", "aside")]
    if title := next((b for b in body if b.kind == "heading" and b.level == 1), None):
        draft.goal = title.text or draft.goal
        body.remove(title)
    opening = next((at for at, block in enumerate(body) if block.kind != "prose"), 0)
    opening -= opening and body[opening].kind != "numbered" and is_lead_in(body[opening - 1])
    if draft.mark or (opening and not draft.situation):
        about = one_line(" ".join(block.text for block in body[:opening]))
        draft.situation, body = about.removeprefix("When: "), body[opening:]
    draft.steps += ["\n".join(step) for step in _steps(body)]


def _steps(blocks: list[MarkdownBlock]) -> list[list[str]]:
    steps: list[list[str]] = []
    headings: list[str] = []  # headings to put before the next step
    step_level = 0  # of the open heading such as "Step 2", whose content is one step
    joins = False  # whether the block before went on with a step that a lead-in began
    unknown: dict[int, str] = {}  # by level: headings above that may negate an item
    for before, block in zip([MarkdownBlock("heading", ""), *blocks], blocks, strict=False):
        if block.kind == "heading" and not 0 < step_level < block.level:
            title = step_title(block.text)
            step_level = block.level if title else 0
            unknown = {level: text for level, text in unknown.items() if level < block.level}
            unknown |= {} if is_task(block.text) else {block.level: block.text}
            if title:
                steps.append([": ".join([*headings, title])])
                headings.clear()
            elif not only_says_steps(block.text):
                headings.append(block.text)
            continue
        joins = _continues_step(before, block) or (joins and 0 < block.list == before.list)
        if step_level or joins:
            steps[-1].append(f"- {block.text}" if block.list else block.text)
        else:
            above = dict.fromkeys([*(unknown.values() if block.list else ()), *headings])
            steps.append([": ".join([*above, block.text])])
            headings.clear()
    return [*steps, [": ".join(headings)]] if headings else steps


def _continues_step(before: MarkdownBlock, block: MarkdownBlock) -> bool:
    """Whether the block joins the step before: code after text, or bullets after a lead-in."""
    if block.kind == "code":
        return before.kind in ("prose", "numbered", "bullet")
    return is_lead_in(before) and block.kind in ("bullet", "prose")
