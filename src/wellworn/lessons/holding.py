"""When a lesson is held, and what a person's release of it covers.

`hold` says why, and outlasts retiring and editing; the status "held" follows from it.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from wellworn.errors import InputError
from wellworn.lessons.harm import harms
from wellworn.lessons.protests import OBJECTED
from wellworn.model.fix import Fix
from wellworn.model.ids import short
from wellworn.model.lesson import Lesson
from wellworn.model.standing import Status

if TYPE_CHECKING:
    from wellworn.model.procedure import Procedure

_NO_REASON = "it could do harm"
_EDITED = "it was edited while it was held"


def is_caution(lesson: Procedure | Fix) -> bool:
    return not isinstance(lesson, Fix) and lesson.kind == "caution"


def with_hold(lesson: Lesson, hold: str, *, released: bool = False) -> Lesson:
    """The lesson with this hold, or with none, and the status and reason that follow from it."""
    status: Status = "live" if lesson.status == "held" else lesson.status
    reason, missing = "" if lesson.reason == lesson.hold else lesson.reason, lesson.missing_file
    if hold and not released and status != "retired":
        status, missing = "held", ""
        reason = reason if reason and is_caution(lesson) else hold
    released = released and bool(hold)
    return replace(
        lesson, hold=hold, released=released, status=status, reason=reason, missing_file=missing
    )


def screened(lesson: Lesson, folder: str = "") -> Lesson:
    """A lesson on its way in, held if it says so itself, or was learned and could do harm."""
    if lesson.status == "held" and not lesson.hold:
        lesson = replace(lesson, hold=lesson.reason or _NO_REASON)
    hold = lesson.hold or ("" if lesson.origin == "written" else _first(harms(lesson, folder)))
    return with_hold(lesson, hold, released=lesson.released and bool(lesson.hold))


def added(lesson: Lesson, held: Iterable[Procedure | Fix]) -> Lesson:
    """A lesson that somebody saves, held if it says again what one of the `held` is held for."""
    lesson = screened(lesson)
    return lesson if lesson.hold else with_hold(lesson, _first(_repeats(lesson, held)))


def released(lesson: Lesson) -> Lesson:
    if lesson.status != "held":
        raise InputError(f"{short(lesson.id)} is {lesson.status}, and not held")
    return with_hold(lesson, lesson.hold, released=True)


def after_learning(known: Lesson, new: Lesson) -> Lesson:
    """`new`, which has been screened, with the release of `known` if that covers it."""
    is_protested_since = new.hold.startswith(OBJECTED) and new.hold != known.hold
    if known.released and _covers(known, new) and not is_protested_since:
        return with_hold(new, new.hold or known.hold, released=True)
    return with_hold(new, new.hold)


def after_evidence(edited: Lesson, learned: Lesson) -> Lesson:
    """An edited lesson, held like the `learned` one if it still says to do the same."""
    if learned.hold and not edited.hold and _commands(edited) == _commands(learned):
        return with_hold(edited, learned.hold)
    return edited


def after_edit(old: Lesson, new: Lesson, held: Callable[[], Iterable[Procedure | Fix]]) -> Lesson:
    """`new` with its hold. An edit can hold a lesson and never releases one: agents edit too."""
    if old.hold:
        if _covers(old, new):
            return new
        mended = "" if old.released else _EDITED
        if hold := _first(harms(new)) or (mended if harms(old) else old.hold):
            return with_hold(new, hold)
    others = [each for each in held() if each.id != old.id]
    known, found = _repeats(old, others), _repeats(new, others)
    if new.origin != "written" and (harmful := harms(new)):
        known, found = harms(old) | known, harmful | found
    return with_hold(new, _first({key: why for key, why in found.items() if key not in known}))


def _covers(old: Lesson, new: Lesson) -> bool:
    """Whether both say to do exactly the same, and no new words in `new` could do harm."""
    return _commands(old) == _commands(new) and harms(new).keys() <= harms(old).keys()


def _commands(lesson: Procedure | Fix) -> object:
    if isinstance(lesson, Fix):
        return lesson.changes
    return {step.command or step.action for step in lesson.steps}, lesson.graph


def _repeats(lesson: Procedure | Fix, held: Iterable[Procedure | Fix]) -> dict[str, str]:
    """By the id of each held lesson that this one repeats, the reason to hold this one too."""
    held = [each for each in held if not is_caution(each)]
    if not held or is_caution(lesson):
        return {}
    if isinstance(lesson, Fix):
        said = _words(" ".join([lesson.error, *(c.new for c in lesson.changes), lesson.remark]))
    else:
        said = _words(lesson.instructions)
    return {
        str(each.id): f"it repeats {short(each.id)}, which is held: {each.hold}"
        for each in held
        if any(all(_words(text) in said for text in texts) for texts in _held_for(each))
    }


def _held_for(lesson: Procedure | Fix) -> list[list[str]]:
    """Groups of texts, any one of which repeats it: a harmful step, or else all that it says."""
    if harmful := harms(lesson):
        return [[text] for text in harmful]
    if isinstance(lesson, Fix):
        return [[lesson.error, *(change.new for change in lesson.changes if change.new)]]
    texts = [step.command or step.action for step in lesson.steps if step.kind != "edit"]
    return [texts] if texts else []


def _words(text: str) -> str:
    """Between spaces, without quotes and the marks that end a clause."""
    bare = re.sub(r"[`'\"]|(?<=\w)[.,;:!]+(?=\s|$)|(?<=`)[.,;:!]+", " ", text)
    return f" {' '.join(bare.split())} "


def _first(reasons: dict[str, str]) -> str:
    return next(iter(reasons.values()), "")
