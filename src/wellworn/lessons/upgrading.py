"""Fills in the fields that a lesson from an earlier release or an export lacks."""

from dataclasses import replace

from wellworn.lessons import holding, lifecycle
from wellworn.lessons.content import Version
from wellworn.lessons.typed_steps import with_commands
from wellworn.lessons.vagueness import is_vague
from wellworn.model.fix import Fix
from wellworn.model.lesson import Lesson
from wellworn.model.procedure import ProcedureStep


def upgraded(lesson: Lesson) -> Lesson:
    """The lesson with typed steps and staleness, and held if it could do harm."""
    if not isinstance(lesson, Fix):
        lesson = replace(lesson, steps=_typed(lesson.steps))
    if lesson.reason.endswith(lifecycle.GONE):  # 0.1.0 said it in no other way
        lesson = replace(lesson, missing_file=lesson.reason.removesuffix(lifecycle.GONE))
    if isinstance(lesson, Fix) and lesson.origin == "written" and is_vague(lesson.error):
        lesson = lifecycle.retired(lesson)
    return holding.held_if_harmful(lesson)


def upgraded_version(version: Version) -> Version:
    return replace(version, content=replace(version.content, steps=_typed(version.content.steps)))


def _typed(steps: list[ProcedureStep]) -> list[ProcedureStep]:
    return with_commands(steps) if all(step.kind == "text" for step in steps) else steps
