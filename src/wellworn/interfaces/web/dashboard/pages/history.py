"""The page of a lesson's versions, and the notice of a new one."""

from collections.abc import Sequence

from starlette.responses import Response

from wellworn.curation.actions import V, version_of
from wellworn.interfaces.web.dashboard.visit import Visit
from wellworn.model.lesson import Lesson


def versions_page(visit: Visit, template: str, history: Sequence[V], **lesson: object) -> Response:
    """One version against another: by default, the latest against the one before."""
    version = version_of(history, visit.query.number("version", history[-1].number))
    earlier = max((each.number for each in history if each.number < version.number), default=0)
    before = visit.query.number("against", earlier)
    against = version_of(history, before) if before else None
    return visit.page(
        template, status=200, history=history[::-1], version=version, against=against, **lesson
    )


def notice_of(before: Lesson, after: Lesson, done: str) -> str:
    """The notice `done`, unless the change made no version, or made a subject's own copy."""
    if after.id != before.id:
        return "copied"
    return "unchanged" if after.version == before.version else done
