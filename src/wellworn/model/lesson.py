"""Types and checks that procedures and fixes share: holds, authors and versions."""

from typing import TYPE_CHECKING, Literal, TypeVar

from wellworn.errors import ConflictError, InputError
from wellworn.model.arguments import checked_count
from wellworn.model.ids import short_id

if TYPE_CHECKING:
    from wellworn.model.fix import Fix
    from wellworn.model.procedure import Procedure
    from wellworn.model.rule import Rule

Lesson = TypeVar("Lesson", "Procedure", "Fix")
LessonOrRule = TypeVar("LessonOrRule", "Procedure", "Fix", "Rule")
"""A rule is versioned and retired like a lesson, but is never rated, stale or held."""


LessonKind = Literal["procedure", "fix"]


def is_held(lesson: "Procedure | Fix") -> bool:
    """Whether it waits for a release. A retired lesson can too."""
    return bool(lesson.hold) and not lesson.released


def authorship(lesson: "Procedure | Fix") -> str:
    """Who on a team wrote and who edited it, as "written by ada"; empty if no token did."""
    writer = lesson.added_by if lesson.origin == "written" else ""
    editor = "" if lesson.origin == "learned" or lesson.edited_by == writer else lesson.edited_by
    parts = (writer and f"written by {writer}", editor and f"edited by {editor}")
    return ", ".join(filter(None, parts))


def require_unheld(lesson: "Procedure | Fix") -> None:
    """Raise if the lesson is held. The message quotes none of its steps."""
    if lesson.status == "held":
        raise InputError(
            f"{short_id(lesson.id)} is held because it could do harm; only a person can release it"
        )


def require_version(what: str, present: int, expected: int | None) -> None:
    if expected is not None and checked_count(expected, "if_version") != present:
        raise ConflictError(
            f"the {what} is at version {present}, not {expected}: it was changed in the meantime"
        )
