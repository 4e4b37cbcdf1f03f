"""What the search index holds of an item."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple
from uuid import UUID

if TYPE_CHECKING:
    from wellworn.model.episode import Episode
    from wellworn.model.instant import Instant
    from wellworn.model.procedure import Procedure

ItemKind = Literal["procedure", "fix", "fact", "episode", "coding episode", "task", "prompt"]
"""What can be indexed.

A prompt is indexed once its offer was opened or rated, and a task while it is open. Coding episodes
are a kind of their own, since they are many and are never given unasked.
"""
EPISODES: tuple[ItemKind, ...] = ("episode", "coding episode")
Searched = ItemKind | Literal["any episode"]
MAX_TITLE = 1_000
Place = tuple[int, int]
"""A document's position in a catalog: its partition, and its number there."""


@dataclass(frozen=True, slots=True)
class Document:
    kind: ItemKind
    id: UUID
    title: str
    """What the item is about: a goal, a fact's key, an episode's situation."""
    body: str = ""
    cues: tuple[str, ...] = ()
    """Other ways in which it has been asked for."""
    learned: bool = False
    """Whether learning wrote it. Such documents change often, so they are embedded in pieces."""
    shared: bool = False
    """Every subject may find it, though items of its kind are private."""


class Entry(NamedTuple):
    """A document as a search returns it: still packed, since most are never opened."""

    id: str
    terms: bytes
    """The `text.codes` of its `text.words.features`: a line for title, body and each cue."""
    length: int
    """How many features its title and body have."""
    substance: int
    """How many features its body and cues have."""
    cues: int
    vectors: bytes
    """Of its title, its whole text, and each cue, line or passage; empty in a search by words."""


@dataclass(frozen=True, slots=True)
class Use:
    """What came of offering a procedure for a prompt."""

    prompt_id: UUID
    procedure_id: UUID
    verdict: Literal["opened", "helped", "followed", "failed", "missed"]
    """It "missed" when it was turned down unread, and was "followed" when seen to work."""
    at: Instant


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
    learned = procedure.origin == "learned"
    return Document("procedure", procedure.id, procedure.goal, body, tuple(procedure.cues), learned)


def episode_document(episode: Episode) -> Document:
    """The episode's search document: all that the user said, and how it ended."""
    goal = episode.goal
    last_space = max(goal.rfind(" ", 0, MAX_TITLE), 0)
    cut = len(goal) if len(goal) <= MAX_TITLE else last_space or MAX_TITLE
    said = [goal[cut:], *(step.prompt for step in episode.steps), episode.result, episode.reply]
    kind: ItemKind = "coding episode" if episode.folder and episode.conversation else "episode"
    observed = bool(episode.steps) and episode.source not in ("recorded", "task")
    return Document(kind, episode.uuid, goal[:cut], "\n".join(filter(None, said)), learned=observed)
