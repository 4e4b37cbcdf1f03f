"""Parses a step's text into its kind and command, once, on saving. Learners set their own."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from wellworn.lessons.fixes.commands import split_template
from wellworn.shell import Command
from wellworn.text.patterns import lazy

if TYPE_CHECKING:
    from wellworn.model.procedure import ProcedureStep, StepKind

_CODE = lazy(r"```(?:\w*\n)?((?s:.+?))```|`([^`\n]+)`")
_CALL = lazy(r"[\w.:/-]+\(.*\)")
_BARE_CALL = lazy(r"(?:Call )?([\w.:/-]+\([^()]*\))")
_OF_A_FILE = lazy(r"(Read|Create) `[^` ]+`\.?")


def with_commands(steps: Iterable[ProcedureStep]) -> list[ProcedureStep]:
    """The steps, with `kind` and `command` parsed from their text."""
    read = ((step, *_read(step)) for step in steps)
    return [replace(step, kind=kind, command=command) for step, kind, command in read]


def shell_commands(step: ProcedureStep) -> list[Command]:
    """The simple commands that it says to run; none if it is of another kind."""
    return split_template(step.command) if step.kind == "run" else []


def called_tools(step: ProcedureStep) -> list[str]:
    """The names of the tools that it says to call; none if it is of another kind."""
    lines = step.command.splitlines() if step.kind == "call" else []
    return [line.partition("(")[0] for line in lines]


def _read(step: ProcedureStep) -> tuple[StepKind, str]:
    action = step.action.strip()
    code = [(block or span).strip() for block, span in _CODE.findall(action)]
    if about := _OF_A_FILE.fullmatch(action):
        return "read" if about[1] == "Read" else "edit", ""
    if re.match(r"Edit |Make the change$", action) and not any(" " in each for each in code):
        return "edit", ""
    if not code:
        call = _BARE_CALL.match(action)
        return ("call", call[1]) if call else ("text", "")
    names_its_tool = action == f"Call `{step.tool_hint}`"
    return "call" if names_its_tool or all(map(_CALL.fullmatch, code)) else "run", "\n".join(code)
