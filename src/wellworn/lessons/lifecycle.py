"""What learning, people and time do to a lesson. Each rule returns the lesson as it is afterwards.

A person's word outranks learning: learning never changes an edited lesson's text, never brings
back a retired one, and never saves a forgotten one.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar
from uuid import UUID

from wellworn.lessons import holding
from wellworn.lessons.content import Content
from wellworn.model.fix import Fix
from wellworn.model.instant import now
from wellworn.model.lesson import Lesson, LessonOrRule
from wellworn.model.procedure import Procedure
from wellworn.model.rule import Rule, RuleContent
from wellworn.model.standing import IN_USE, Status, Support

if TYPE_CHECKING:
    pass

AnyLesson = TypeVar("AnyLesson", bound="Procedure | Fix | Rule")

GONE = " is no longer in the project"

_EVIDENCE = ("support", "met", "source_episodes", "source_patterns", "cues", "weight")
_RECORD = (
    *("version", "standing", "effectiveness", "updated_at"),
    *("added_by", "retired_by", "pinned", "pinned_by"),
)


def after_relearning(known: LessonOrRule, new: LessonOrRule) -> LessonOrRule:
    """The stored lesson `known`, updated with what learning now concludes (`new`)."""
    if isinstance(known, Rule):
        seen = replace(known, **_fields(new, _EVIDENCE))
        if known.origin != "learned" or _versioned_content(known) == _versioned_content(new):
            return seen
        return _next_version(replace(RuleContent.of(new).applied_to(seen), wording=new.wording))
    if known.origin != "learned":
        return holding.after_evidence(replace(known, **_fields(new, _EVIDENCE)), new)
    updated = replace(new, **_fields(known, _RECORD))
    if not isinstance(updated, Fix):  # a fix dates from its first sighting, whenever that arrives
        updated = replace(updated, created_at=known.created_at)
    if known.status == "retired":
        updated = replace(updated, **_fields(known, ("status", "reason", "missing_file")))
    updated = holding.after_learning(known, updated)
    return (
        updated
        if _versioned_content(updated) == _versioned_content(known)
        else _next_version(updated)
    )


def after_edit(
    known: LessonOrRule, changed: LessonOrRule, held: Callable[[], Iterable[Procedure | Fix]]
) -> LessonOrRule:
    """The next version, with the content of `changed`. `held` gives the project's held lessons."""
    changed = as_edited(_next_version(changed))
    if isinstance(changed, Rule):
        return changed
    if changed.status == "stale" and is_rewritten(known, changed):
        changed = revived(changed)
    return holding.after_edit(known, changed, held)


def is_rewritten(old: Lesson, new: Lesson) -> bool:
    """Whether an edit changed what to do, so that earlier ratings say nothing of the result."""
    if isinstance(old, Fix):
        return _versioned_content(old) != _versioned_content(new)
    before, after = ({**(each.graph or {}), "comments": None} for each in (old, new))
    return (old.steps, before) != (new.steps, after)


def as_edited(lesson: LessonOrRule) -> LessonOrRule:
    """The lesson marked as edited, so that learning neither rewrites nor withdraws it."""
    return replace(lesson, origin="edited") if lesson.origin == "learned" else lesson


def retired(lesson: LessonOrRule, actor: str = "") -> LessonOrRule:
    """The lesson out of use. Whoever retired it first stays on record."""
    by = lesson.retired_by if lesson.status == "retired" else actor
    return with_updated_at(replace(lesson, status="retired", retired_by=by))


def revived(lesson: LessonOrRule, status: Status = "live") -> LessonOrRule:
    """The lesson back in use, unless it is held. Undoing a retirement gives its `status` before."""
    back = replace(lesson, status=status, retired_by="")
    if isinstance(back, Rule):
        return back
    if status != "stale" and not holding.is_caution(lesson):
        back = replace(back, reason="", missing_file="")
    back = holding.with_hold(back, lesson.hold, released=lesson.released)
    return lesson if back == lesson else with_updated_at(back)


def without_evidence(lesson: AnyLesson, *, erasing: bool) -> AnyLesson | None:
    """What stays of a lesson that no episode supports any more; None if nothing does.

    `erasing` says that its episodes are being erased, so that none of their text may stay.
    """
    is_pinned = not isinstance(lesson, Fix | Rule) and lesson.pinned
    if lesson.origin == "learned" and (erasing or not is_pinned):
        return lesson if lesson.status == "retired" and not erasing else None
    no_evidence: dict[str, Any] = {"cues": [], "source_episodes": []}
    if isinstance(lesson, Fix | Rule):
        no_evidence = {"support": Support(), "source_episodes": ()}
    return replace(lesson, **no_evidence)


def with_missing_file(lesson: Lesson, file: str) -> Lesson:
    """The lesson, stale if it needs a `file` that has gone, and live again once none has."""
    if lesson.status not in IN_USE or (lesson.status == "stale" and not lesson.missing_file):
        return lesson
    if file:
        return replace(lesson, status="stale", reason=f"{file}{GONE}", missing_file=file)
    if lesson.missing_file:
        return replace(lesson, status="live", reason="", missing_file="")
    return lesson


def reason_to_retire(lesson: Procedure | Fix) -> str:
    """Why tidying should retire it, or "". A failing method stays, as a caution."""
    if isinstance(lesson, Fix):
        is_dead = lesson.status == "stale" or lesson.standing.failing
    else:
        is_dead = lesson.status == "stale" and not lesson.pinned
    return (lesson.reason or "it has stopped working") if is_dead else ""


def with_updated_at(lesson: LessonOrRule) -> LessonOrRule:
    """The lesson, with `updated_at` set to now if it has that field."""
    return lesson if isinstance(lesson, Fix | Rule) else replace(lesson, updated_at=now())


def _next_version(lesson: LessonOrRule) -> LessonOrRule:
    return with_updated_at(replace(lesson, version=lesson.version + 1))


def _versioned_content(lesson: Procedure | Fix | Rule) -> object:
    """The part of a lesson whose change makes a new version."""
    if isinstance(lesson, Fix):
        return lesson.error, lesson.changes
    if isinstance(lesson, Rule):
        return RuleContent.of(lesson)
    return Content.of(lesson)


def _fields(lesson: Procedure | Fix | Rule, names: Iterable[str]) -> dict[str, Any]:
    """Those of the named fields that this kind of lesson has."""
    return {name: getattr(lesson, name) for name in names if hasattr(lesson, name)}


def adopted_ids(
    aliases: Mapping[UUID, Sequence[UUID]], stored: Mapping[UUID, Procedure | Fix | None]
) -> dict[UUID, UUID]:
    """Map each lesson's derived id to the id to store it under. No two get the same.

    `aliases` has every lesson in hand. `stored` has the ids that may be taken over, with None for
    a lesson of which only the ratings are left.
    """
    claims = sorted(
        (*_claim_order(stored[id]), place, derived, id)
        for derived, others in aliases.items()
        for place, id in enumerate([derived, *others])
        if id in stored and (id == derived or id not in aliases)
    )
    adopted: dict[UUID, UUID] = {}
    taken: set[UUID] = set()
    for *_, derived, id in claims:
        if derived not in adopted and id not in taken:
            adopted[derived] = id
            taken.add(id)
    return {derived: adopted.get(derived, derived) for derived in aliases}


def _claim_order(known: Procedure | Fix | None) -> tuple[bool, bool, bool]:
    """Sort key: if two stored lessons merge, a retired, edited or rated one keeps its id."""
    if known is None:
        return True, True, False
    is_rated = known.standing.successes or known.standing.failures
    return known.status != "retired", known.origin == "learned", not is_rated
