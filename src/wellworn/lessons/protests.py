"""What becomes of a learned lesson that advises a command which a person has objected to."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from wellworn.model.fix import Fix
from wellworn.model.lesson import Lesson
from wellworn.steps.harm.words import as_code
from wellworn.steps.objections.protests import runs_command

if TYPE_CHECKING:
    from wellworn.model.procedure import Procedure

Bans = Collection[tuple[str, ...]]
"""Commands, each as the words that name it."""

OBJECTED = "a person objected to "


def with_bans_applied(lesson: Lesson, bans: Bans) -> Lesson:
    """The lesson without its banned optional steps, and held if a required step is banned."""
    if not bans:
        return lesson
    if not isinstance(lesson, Fix) and lesson.graph is None and _may_change(lesson):
        kept = [s for s in lesson.steps if not (s.optional and _first_banned([s.command], bans))]
        lesson = replace(lesson, steps=[replace(s, order=i) for i, s in enumerate(kept, 1)])
    command = _first_banned(_advised_commands(lesson), bans)
    return replace(lesson, hold=OBJECTED + as_code(command)) if command else lesson


def is_affected_by_bans(lesson: Procedure | Fix, bans: Bans) -> bool:
    """Whether these bans could change a stored lesson, or lift its hold."""
    return lesson.hold.startswith(OBJECTED) or bool(_first_banned(_advised_commands(lesson), bans))


def _may_change(lesson: Procedure) -> bool:
    return any(step.optional or step.order != i for i, step in enumerate(lesson.steps, 1))


def _advised_commands(lesson: Procedure | Fix) -> list[str]:
    if isinstance(lesson, Fix):
        return [*lesson.commands, *(c.new for c in lesson.changes if c.kind in ("set", "call"))]
    return [] if lesson.kind == "caution" else [step.command for step in lesson.steps]


def _first_banned(commands: Iterable[str], bans: Bans) -> str:
    return next((each for each in commands if any(runs_command(words, each) for words in bans)), "")
