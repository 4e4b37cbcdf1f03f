"""A skill as one procedure: all of its text, in its order."""

from collections.abc import Iterable

from wellworn.formats.skills.drafts import Draft, only_says_steps, step_title
from wellworn.formats.skills.outline import MarkdownBlock, is_lead_in
from wellworn.formats.skills.parts import is_task
from wellworn.text.plain import one_line


def fill(draft: Draft, blocks: Iterable[MarkdownBlock]) -> None:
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
    headings: list[str] = []  # those that wait for their first text
    step_level = 0  # of the heading such as "Step 2" that takes all under it
    joins = False  # whether the block before went on with a step that a lead-in began
    unknown: dict[int, str] = {}  # by level: the headings above that may turn an item round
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
        joins = _goes_on(before, block) or (joins and 0 < block.list == before.list)
        if step_level or joins:
            steps[-1].append(f"- {block.text}" if block.list else block.text)
        else:
            above = dict.fromkeys([*(unknown.values() if block.list else ()), *headings])
            steps.append([": ".join([*above, block.text])])
            headings.clear()
    return [*steps, [": ".join(headings)]] if headings else steps


def _goes_on(before: MarkdownBlock, block: MarkdownBlock) -> bool:
    """Code stays with the words before it, and bullets with their lead-in."""
    if block.kind == "code":
        return before.kind in ("prose", "numbered", "bullet")
    return is_lead_in(before) and block.kind in ("bullet", "prose")
