"""What the pages of procedures and fixes share: the list of versions, and the actions."""

from collections.abc import Sequence
from typing import Literal

from starlette.responses import Response

from wellworn.api.fixes import Fixes
from wellworn.api.procedures import Procedures
from wellworn.curation.actions import V, version_of
from wellworn.interfaces.web.dashboard.visit import PageRoute, Visit
from wellworn.model.fix import Fix
from wellworn.model.procedure import Procedure


def versions_page(visit: Visit, template: str, history: Sequence[V], **lesson: object) -> Response:
    """One version against another: by default, the latest against the one before."""
    version = version_of(history, visit.query.number("version", history[-1].number))
    earlier = max((each.number for each in history if each.number < version.number), default=0)
    before = visit.query.number("against", earlier)
    against = version_of(history, before) if before else None
    return visit.page(
        template, status=200, history=history[::-1], version=version, against=against, **lesson
    )


def notice_of(before: Procedure | Fix, after: Procedure | Fix, done: str) -> str:
    """The notice `done`, unless the change made no version, or made a subject's own copy."""
    if after.id != before.id:
        return "copied"
    return "unchanged" if after.version == before.version else done


def actions(section: Literal["procedures", "fixes"]) -> list[PageRoute]:
    """The routes that rate, retire, restore or otherwise change one lesson of this section."""

    def group(visit: Visit) -> Procedures | Fixes:
        return visit.memory.fixes if section == "fixes" else visit.memory.procedures

    def rate(visit: Visit) -> Response:
        visit.rate(group(visit).get(visit.id))
        return visit.saved(section, visit.id, done="rated")

    def retire(visit: Visit) -> Response:
        return visit.redirect(section, group(visit).retire(visit.id).id, done="retired")

    def revive(visit: Visit) -> Response:
        lesson = group(visit).revive(visit.id)
        done = "still held" if lesson.status == "held" else "revived"
        return visit.redirect(section, lesson.id, done=done)

    def restore(visit: Visit) -> Response:
        before = group(visit).get(visit.id)
        after = group(visit).restore(visit.id, visit.form.number("version"))
        return visit.redirect(section, after.id, done=notice_of(before, after, "restored"))

    def release(visit: Visit) -> Response:
        lesson = group(visit).release(visit.id, if_version=visit.form.number("version"))
        return visit.redirect(section, lesson.id, done="released")

    def share(visit: Visit) -> Response:
        return visit.redirect(section, group(visit).share(visit.id).id, done="shared")

    def forget(visit: Visit) -> Response:
        group(visit).forget(visit.id)
        return visit.redirect(section, done="forgotten")

    at = f"/{section}/{{id}}"
    return [
        PageRoute("POST", f"{at}/rate", rate, "write"),
        PageRoute("POST", f"{at}/retire", retire, "write"),
        PageRoute("POST", f"{at}/revive", revive, "write"),
        PageRoute("POST", f"{at}/restore", restore, "write"),
        PageRoute("POST", f"{at}/share", share, "write"),
        PageRoute("POST", f"{at}/release", release, "admin"),
        PageRoute("POST", f"{at}/forget", forget, "admin"),
    ]
