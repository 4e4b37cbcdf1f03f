"""When a lesson is held (kept from agents until a person releases it), and what a release covers.

`hold` says why, and outlasts retiring and editing; the status "held" follows from it.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from wellworn.errors import InputError
from wellworn.lessons.harm import harmful_texts
from wellworn.lessons.protests import OBJECTED
from wellworn.model.fix import Fix
from wellworn.model.ids import short_id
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


def held_if_harmful(lesson: Lesson, folder: str = "") -> Lesson:
    """The incoming lesson, held if it is marked so, or is not hand-written and could do harm."""
    if lesson.status == "held" and not lesson.hold:
        lesson = replace(lesson, hold=lesson.reason or _NO_REASON)
    hold = lesson.hold or (
        "" if lesson.origin == "written" else _first(harmful_texts(lesson, folder))
    )
    return with_hold(lesson, hold, released=lesson.released and bool(lesson.hold))


def after_adding(lesson: Lesson, held: Iterable[Procedure | Fix]) -> Lesson:
    """A newly saved lesson, held if it is harmful or repeats one of the `held` lessons."""
    lesson = held_if_harmful(lesson)
    return lesson if lesson.hold else with_hold(lesson, _first(_repeats(lesson, held)))


def after_release(lesson: Lesson) -> Lesson:
    if lesson.status != "held":
        raise InputError(f"{short_id(lesson.id)} is {lesson.status}, and not held")
    return with_hold(lesson, lesson.hold, released=True)


def after_learning(known: Lesson, new: Lesson) -> Lesson:
    """`new`, already checked for harm, keeping the release of `known` if that covers it."""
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
        if hold := _first(harmful_texts(new)) or (mended if harmful_texts(old) else old.hold):
            return with_hold(new, hold)
    others = [each for each in held() if each.id != old.id]
    known, found = _repeats(old, others), _repeats(new, others)
    if new.origin != "written" and (harmful := harmful_texts(new)):
        known, found = harmful_texts(old) | known, harmful | found
    return with_hold(new, _first({key: why for key, why in found.items() if key not in known}))


def _covers(old: Lesson, new: Lesson) -> bool:
    """Whether both say to do exactly the same, and no new words in `new` could do harm."""
    return (
        _commands(old) == _commands(new) and harmful_texts(new).keys() <= harmful_texts(old).keys()
    )


def _commands(lesson: Procedure | Fix) -> object:
    if isinstance(lesson, Fix):
        return lesson.changes
    return {step.command or step.action for step in lesson.steps}, lesson.graph


def _repeats(lesson: Procedure | Fix, held: Iterable[Procedure | Fix]) -> dict[str, str]:
    """A reason to hold this lesson for each held one that it repeats, by that one's id."""
    held = [each for each in held if not is_caution(each)]
    if not held or is_caution(lesson):
        return {}
    if isinstance(lesson, Fix):
        said = _words(" ".join([lesson.error, *(c.new for c in lesson.changes), lesson.remark]))
    else:
        said = _words(lesson.instructions)
    return {
        str(each.id): f"it repeats {short_id(each.id)}, which is held: {each.hold}"
        for each in held
        if any(all(_words(text) in said for text in texts) for texts in _held_for(each))
    }


def _held_for(lesson: Procedure | Fix) -> list[list[str]]:
    """The groups of texts that count as repeating it: each harmful step, or else all steps."""
    if harmful := harmful_texts(lesson):
        return [[text] for text in harmful]
    if isinstance(lesson, Fix):
        return [[lesson.error, *(change.new for change in lesson.changes if change.new)]]
    texts = [step.command or step.action for step in lesson.steps if step.kind != "edit"]
    return [texts] if texts else []


def _words(text: str) -> str:
    """The text between spaces, without quotes or punctuation, for whole-word search."""
    bare = re.sub(r"[`'\"]|(?<=\w)[.,;:!]+(?=\s|$)|(?<=`)[.,;:!]+", " ", text)
    return f" {' '.join(bare.split())} "


def _first(reasons: dict[str, str]) -> str:
    return next(iter(reasons.values()), "")
