"""The ids by which a fix is known again as its evidence grows, so that it keeps its record."""

from collections.abc import Sequence
from functools import lru_cache
from uuid import UUID

from wellworn.learn.fixes.comparing import names
from wellworn.learn.fixes.findings import Cure, FixEvidence
from wellworn.lessons.fixes.triggers import key_of, same_message
from wellworn.model.fix import Fix, Trigger
from wellworn.model.ids import derived_id
from wellworn.steps.errors import signature
from wellworn.text.sets import dice
from wellworn.text.slots import SLOT

OUTDATED = "the upgrade"
"""Who retired a fix of an earlier release that today's learner finds no ground for."""
_NAMING_WORDS = 6
_SAME_REMEDY = 0.5


def ids(group: Sequence[FixEvidence]) -> list[UUID]:
    """The fix's id, and then those that it had, or would have had, with less evidence."""
    own = [_named(finding, finding.cures[-1], finding.feature) for finding in group]
    cures = [(finding, cure) for finding in group for cure in reversed(finding.cures)]
    earlier = (
        _named(f, cure, each) for f, cure in cures for each in (f.feature, cure.remedy.features[0])
    )
    sighted = (sighted_id(cure.seen.episode, cure.seen.detail.template) for _, cure in cures)
    derived = (derived_id("fix", *each) for each in dict.fromkeys([*own, *earlier]))
    return [*dict.fromkeys([*derived, *sighted])]


def _named(finding: FixEvidence, cure: Cure, feature: str) -> tuple[str, ...]:
    case = cure.seen.detail
    words = () if case.cause else signature(case.template).words[:_NAMING_WORDS]
    return case.tool, finding.key, " ".join(words), feature


@lru_cache(maxsize=4096)
def sighted_id(episode: UUID, error: str) -> UUID:
    """An id for whatever fix this episode teaches for this error, by which it stays forgotten."""
    return derived_id("fix", episode, key_of(Trigger(error)))


def is_same_lesson(stored: Fix, new: Fix) -> bool:
    """Whether a stored fix tells of the same cure in the same runs, under whatever id."""
    if stored.retired_by == OUTDATED or set(stored.source_episodes).isdisjoint(new.source_episodes):
        return False
    if stored.changes[0].kind == "advice":  # reworded by a person, so only its error can tell
        return _share_an_error(stored, new)
    last = stored.changes[-1].kind, new.changes[-1].kind
    if last[0] == last[1] and last[0] in ("edit", "folder", "quote", "wait"):
        return _share_an_error(stored, new)
    done = (_words(stored), _words(new))
    is_alike = dice(*done) >= _SAME_REMEDY or done[0] <= done[1]
    return is_alike and _share_an_error(stored, new)


def _share_an_error(stored: Fix, new: Fix) -> bool:
    known = not set(stored.seen_with).isdisjoint(new.seen_with)
    return known or same_message(signature(stored.error), signature(new.error))


def _words(fix: Fix) -> frozenset[str]:
    return names(SLOT.sub(" ", " ".join(change.new for change in fix.changes)))
