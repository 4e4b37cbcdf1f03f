"""The log of what one agent has been told, and what it knows from its own instructions."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any
from uuid import UUID, uuid4

from wellworn.errors import DeadlineError
from wellworn.formats.instructions import InstructionFiles, instructions
from wellworn.model.hook_reply import HookReply
from wellworn.model.injection import Conversation, Injection, ItemRole, Items, Occasion
from wellworn.model.instant import now
from wellworn.session import Session
from wellworn.store import injections
from wellworn.text.frame import CLOSING

if TYPE_CHECKING:  # a hook that answers a failure has no time to import these
    from wellworn.model.fix import Fix
    from wellworn.model.procedure import Procedure
    from wellworn.model.rule import Rule
    from wellworn.recall.project_instructions import ProjectInstructions

MAX_TOKENS = 1_500
"""Past 10,000 characters, or 2,500 tokens, a client cuts the text or moves it to a file."""
_SLOT = r"<([a-z]\w*(?: \w+){0,3})>"
_ENTITIES = "Above, &lt; and &gt; stand for the less-than and greater-than signs. Type the signs."


class InjectionLog:
    def __init__(self, session: Session, conversation: Conversation, folder: Path) -> None:
        self.session, self.conversation, self.folder = session, conversation, folder
        self.shadow = session.settings.shadow
        self.is_awaited: Callable[[], bool] = lambda: True
        self.budget = min(session.settings.budget, MAX_TOKENS)

    @cached_property
    def in_view(self) -> set[tuple[UUID, ItemRole]]:
        with self.session.read() as tx:
            scope = self.session.scope
            return injections.in_view(tx, scope, self.conversation, shadow=self.shadow)

    def has_seen(self, item_id: UUID, role: ItemRole = "whole") -> bool:
        """Whether the item is in the agent's context, whole or in this role."""
        return not self.in_view.isdisjoint({(item_id, "whole"), (item_id, role)})

    @cached_property
    def ever_told(self) -> set[UUID]:
        """The items that it was told in this conversation, before a compaction too."""
        with self.session.read() as tx:
            scope = self.session.scope
            told = injections.in_view(tx, scope, self.conversation, shadow=self.shadow, ever=True)
        return {item_id for item_id, _ in told}

    def is_excluded(self, tool: str, input: Mapping[str, Any]) -> bool:
        settings = self.session.settings
        if not (settings.exclude_tools or settings.exclude_paths):
            return False
        from wellworn.model.episode import Step
        from wellworn.steps.exclusions import is_excluded

        return is_excluded(Step(tool, dict(input)), str(self.folder), settings)

    def overridden_by_instructions(self, lesson: Procedure | Fix) -> bool:
        """Whether the project's own instructions hold the lesson already, or go against it."""
        return (
            self._project_instructions is not None
            and self._project_instructions.covers_or_forbids(lesson)
        )

    @cached_property
    def instructions(self) -> InstructionFiles:
        return instructions(self.session.checkout.root, self.folder, self.conversation.client)

    @cached_property
    def _project_instructions(self) -> ProjectInstructions | None:
        if not any(self.instructions):
            return None
        from wellworn.recall.project_instructions import ProjectInstructions

        return ProjectInstructions(*self.instructions)

    def tell(self, occasion: Occasion, said: HookReply, items: Items) -> HookReply | None:
        """Log the reply and return it; None in shadow mode. Raises if nobody waits for it."""
        if not said.stops:  # a stop's reason is passed on as it is
            said = said._replace(text=as_delivered(said.text, self.conversation))
        entry = Injection(uuid4(), now(), self.conversation, occasion, said.text, self.shadow)
        with self.session.append_only_write() as tx:
            if not self.is_awaited():
                raise DeadlineError("the hook has stopped waiting")
            injections.add(tx, self.session.project, entry, items, person=self.session.scope.person)
        self.in_view.update((id, how) for id, how in items.items() if not isinstance(how, UUID))
        vars(self).pop("ever_told", None)
        return None if self.shadow else said

    def forget_what_was_said(self) -> None:
        with self.session.append_only_write() as tx:
            injections.drop_from_view(tx, self.session.scope, self.conversation)
        self.in_view.clear()


def log_items(lessons: Iterable[Procedure | Fix | Rule], role: ItemRole) -> Items:
    """The log's entries for these lessons and their episodes, so that forgetting reaches it."""
    items: Items = {}
    for lesson in lessons:
        items |= dict.fromkeys(lesson.source_episodes, lesson.id)
        items[lesson.id] = role
    return items


def as_delivered(text: str, conversation: Conversation) -> str:
    """The text in a form that arrives unchanged, and can be understood.

    Gemini CLI escapes angle brackets, except in the prompt of a subagent.
    """
    if conversation.client != "gemini-cli" or conversation.agent:
        return text
    text = re.sub(_SLOT, r"‹\1›", text)
    if "<" not in text and ">" not in text:
        return text
    escaped = text.replace("<", "&lt;").replace(">", "&gt;").removesuffix(CLOSING)
    return f"{escaped}{_ENTITIES}\n{CLOSING}"
