"""The procedures in a SKILL.md or a runbook, and what of the file they leave out."""

from pathlib import Path
from typing import Any

from wellworn.formats import gc_pause
from wellworn.formats.skills import companions, files, runbook, skill
from wellworn.formats.skills.drafts import Draft, in_words
from wellworn.formats.skills.outline import blocks
from wellworn.formats.skills.parts import asides
from wellworn.formats.skills.section import without_section
from wellworn.formats.skills.tags import without_comments
from wellworn.formats.skills.warnings import with_warnings
from wellworn.formats.skills.writing import NOTICE, mark_of
from wellworn.text.plain import counted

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
        draft = Draft(in_words(name), name, files.field(fields, "description"), mark=mark_of(text))
        skill.fill(draft, found)
        drafts = [draft] if draft.steps or draft.warnings else []
        used = {"name", "description", *(["metadata"] if draft.mark else [])}
    else:
        title = files.field(fields, "title")
        drafts, used = runbook.drafts(found, title, in_words(path.stem), left_out), {"title"}
    if unused := [str(key) for key in fields if key not in (*used, _MANUAL)]:
        left_out.append(f"the front matter's {', '.join(unused)}")
    for draft in drafts:
        draft.is_manual = _is_manual(path, fields)
    return drafts


def _is_manual(path: Path, fields: dict[str, Any]) -> bool:
    said = files.field(fields, _MANUAL).lower() not in ("", "false", "no", "off", "0")
    return said or (files.is_skill(path) and companions.is_manual_for_codex(path))
