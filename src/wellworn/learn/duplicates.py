"""Procedures that are one method, saved twice."""

import re
from collections.abc import Iterable, Iterator

from wellworn.learn.phrases import alike, opposed, topic
from wellworn.model.procedure import Procedure, ProcedureStep
from wellworn.text.slots import SLOT

DISTINCTIVE_STEPS = 3
"""Procedures with this many steps, all equal, are one method whatever their goals say."""


def duplicates(procedures: Iterable[Procedure]) -> Iterator[tuple[Procedure, Procedure]]:
    """Pairs of the one to keep and its duplicate. Like wording alone never makes a pair."""
    by_steps: dict[tuple[object, ...], list[Procedure]] = {}
    for procedure in sorted(procedures, key=_claim, reverse=True):
        if not procedure.steps:
            continue
        kept = by_steps.setdefault(
            (procedure.kind, *(_essence(step) for step in procedure.steps)), []
        )
        twin = next((each for each in kept if _same_task(each, procedure)), None)
        if twin is None or procedure.name or procedure.pinned:
            kept.append(procedure)
        else:
            yield twin, procedure


def restates(learned: Procedure, written: Procedure) -> bool:
    """Whether a learned procedure only says again what somebody wrote down for the same task."""
    if written.origin != "written" or written.kind != learned.kind:
        return False
    return bool({*written.source_episodes} & {*learned.source_episodes}) and (
        len(learned.source_episodes) == 1 or alike(learned.goal, written.goal)
    )


def _claim(procedure: Procedure) -> tuple[object, ...]:
    """A key for which duplicate to keep: the chosen, the written, then the most helpful."""
    standing = procedure.standing
    return (
        procedure.status == "live",
        bool(procedure.name) or procedure.pinned,
        procedure.origin != "learned",
        standing.helped + standing.followed_and_worked,
        procedure.support.runs,
    )


def _essence(step: ProcedureStep) -> str:
    """The step's command, or else its words without what only introduces it."""
    text = step.command or step.action
    text = re.sub(r"(?i)^(?:then |now )?(?:run|execute|call):? |\b(?:the|an?) ", "", text.strip())
    return " ".join(SLOT.sub("<>", text[:1].lower() + text[1:]).rstrip(".").split())


def _same_task(a: Procedure, b: Procedure) -> bool:
    related = bool(topic(a.goal) & topic(b.goal)) or len(a.steps) >= DISTINCTIVE_STEPS
    return related and not opposed(a.goal, b.goal)
