"""What the search index holds of an item."""

from dataclasses import dataclass
from typing import Literal
from uuid import UUID

from wellworn.model.procedure import Procedure

ItemKind = Literal["procedure", "fix", "fact", "episode"]


@dataclass(frozen=True, slots=True)
class Document:
    kind: ItemKind
    id: UUID
    title: str
    """What the item is about: a goal, a fact's key, an episode's situation."""
    body: str = ""
    cues: tuple[str, ...] = ()
    """Other ways in which it has been asked for."""


def procedure_document(procedure: Procedure) -> Document:
    context = procedure.context
    lines = [
        procedure.name.replace("_", " "),
        procedure.situation,
        *(step.action for step in procedure.steps),
        *procedure.warnings,
        " ".join(filter(None, [context.language, context.framework, *context.tags])),
    ]
    body = "\n".join(filter(None, lines))
    return Document("procedure", procedure.id, procedure.goal, body, tuple(procedure.cues))
