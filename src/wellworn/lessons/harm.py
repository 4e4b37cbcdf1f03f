"""Which parts of a lesson could do harm. What counts as harm is for `steps.harm` to say."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from wellworn.lessons.fixes.triggers import ROOT
from wellworn.model.fix import Change, Fix
from wellworn.steps.harm import harm_of_call, harm_of_command, harm_of_text

if TYPE_CHECKING:
    from wellworn.model.procedure import Procedure


def harmful_texts(lesson: Procedure | Fix, folder: str = "") -> dict[str, str]:
    """Each text in it that could do harm, with the reason. `folder` is the project's top folder.

    A procedure's goal and warnings are not read: they quote people, and what not to do.
    """
    if isinstance(lesson, Fix):
        found = [(each.new, _of_change(lesson, each, folder)) for each in lesson.changes]
        found += [(text, harm_of_text(text)) for text in (lesson.note, lesson.remark)]
    else:
        found = [*_of_steps(lesson, folder)]
    return {text: reason for text, reason in found if reason}


def _of_change(fix: Fix, change: Change, folder: str) -> str:
    match change.kind:
        case "run" | "set" | "quote" | "file":
            return harm_of_command(change.new, folder=folder)
        case "folder":
            return harm_of_command(change.new.replace(ROOT, folder or "."), folder=folder)
        case "replace" if fix.tool:
            return harm_of_call(change.new, {})
        case "replace":
            return harm_of_command(change.new, folder=folder)
        case "edit" | "advice":
            return harm_of_text(change.new)
        case "call":
            return _of_call(change.new)
        case "argument" | "reword":
            # The tool is the agent's own choice; only the new value is the lesson's.
            return harm_of_call("", {change.target: change.new}) if change.new else ""
        case "wait":
            return ""


def _of_steps(procedure: Procedure, folder: str) -> Iterator[tuple[str, str]]:
    for step in procedure.steps:
        if step.kind == "run":
            yield step.command, harm_of_command(step.command, folder=folder)
        elif step.kind == "call":
            yield from ((call, _of_call(call)) for call in step.command.splitlines())
        # Around a learned command there is only a label. In other steps the words count too.
        if not step.command or procedure.origin != "learned":
            yield step.action, harm_of_text(step.action)


def _of_call(text: str) -> str:
    """Of `tool(name=value, <name>)`, a tool's name alone, or a step in words."""
    if not (call := re.fullmatch(r"(?s)([^\s(]+)(?:\((.*)\))?", text)):
        return harm_of_text(text)
    pairs = (each.partition("=") for each in re.split(r", (?=[\w.-]+=|<)", call[2] or ""))
    return harm_of_call(call[1], {name.strip("<>"): value or name for name, _, value in pairs})
