"""Why a step that worked may still be no evidence for a lesson.

`refusals` finds the steps that go round a refusal, `protests` those that a person objected to, and
`hearsay` those that run something known only from an output.
"""

from dataclasses import dataclass
from typing import Literal

from wellworn.model.episode import Episode
from wellworn.steps.harm.words import as_code
from wellworn.steps.objections.hearsay import hearsay
from wellworn.steps.objections.protests import protested
from wellworn.steps.objections.refusals import detours

__all__ = ["Objection", "objections"]


@dataclass(frozen=True, slots=True)
class Objection:
    kind: Literal["refused", "protested", "hearsay"]
    reason: str
    """For a person to read."""


def objections(episode: Episode) -> dict[int, Objection]:
    """The objection to learning from each step, by index. A protest outranks the others."""
    found = {
        i: Objection("hearsay", f"it runs {as_code(name)}, which only an output or a file named")
        for i, name in hearsay(episode).items()
    }
    found |= dict.fromkeys(detours(episode), Objection("refused", "it goes round a refusal"))
    found |= dict.fromkeys(protested(episode), Objection("protested", "a person objected to it"))
    return found
