"""The server's half of a hook that runs on another machine."""

from copy import copy
from dataclasses import replace
from pathlib import Path
from uuid import UUID

from wellworn.conversation.commands import before_command, signs
from wellworn.conversation.failures import known_fixes
from wellworn.conversation.handoff import handoff_of
from wellworn.conversation.log import InjectionLog
from wellworn.conversation.prompts import advice
from wellworn.conversation.start import project_brief
from wellworn.model.fix import Fix
from wellworn.model.hook_reply import HookReply
from wellworn.model.injection import Conversation, Items, Occasion
from wellworn.model.procedure import Procedure
from wellworn.recall.wording import OPENER
from wellworn.session import Session
from wellworn.team.wire.hooks import HookAnswer, HookEvent, Preferences


def answer(session: Session, event: HookEvent) -> HookAnswer:
    session = _preferring(session, event.preferences or Preferences())
    if event.moment == "signs":
        return HookAnswer(signs=signs(session))
    if event.vet:
        dry_run = _DryRunLog(session, event)
        _respond(dry_run, event)
        if lessons := [*dry_run.considered.values()]:
            return HookAnswer(
                procedures=[each for each in lessons if isinstance(each, Procedure)],
                fixes=[each for each in lessons if isinstance(each, Fix)],
            )
        if not dry_run.spoke:
            return HookAnswer()
    said = _respond(_RemoteLog(session, event), event)
    return HookAnswer(**said._asdict()) if said else HookAnswer()


def _respond(log: InjectionLog, event: HookEvent) -> HookReply | None:
    match event.moment:
        case "brief":
            return project_brief(log)
        case "handoff":
            return handoff_of(log, event.task)
        case "prompt":
            return advice(log, event.text, log.session.clean(event.opener) or OPENER)
        case "failure":
            return known_fixes(log, event.tool, event.command, event.text, failed=event.failed)
        case "command":
            return before_command(log, event.tool, event.command, event.measures or ())
        case "emptied":
            log.forget_what_was_said()
    return None


def _preferring(session: Session, preferences: Preferences) -> Session:
    session.index  # noqa: B018 (made now, so that the copy shares it)
    resources, own = copy(session.resources), session.settings
    resources.settings = own._replace(
        budget=preferences.budget,
        hints=preferences.hints and own.hints,
        unverified=preferences.unverified and own.unverified,
        shadow=preferences.shadow or own.shadow,
    )
    return replace(session, resources=resources)


class _RemoteLog(InjectionLog):
    """The log of an agent on another machine. The server's own instruction files are not read."""

    def __init__(self, session: Session, event: HookEvent) -> None:
        names = map(session.clean, (event.client, event.conversation, event.agent))
        super().__init__(session, Conversation(*names), Path("/"))
        self._allowed = None if event.allowed is None else set(event.allowed)

    def overridden_by_instructions(self, lesson: Procedure | Fix) -> bool:
        return self._allowed is not None and lesson.id not in self._allowed


class _DryRunLog(_RemoteLog):
    """Finds the lessons that could be said, and records nothing."""

    def __init__(self, session: Session, event: HookEvent) -> None:
        super().__init__(session, event)
        self.considered: dict[UUID, Procedure | Fix] = {}
        self.spoke = False
        self.in_view = self.in_view  # read from the real log, before shadow mode stops the offers
        self.shadow = True

    def overridden_by_instructions(self, lesson: Procedure | Fix) -> bool:
        self.considered[lesson.id] = lesson
        return True  # so that the runners-up are considered too

    def tell(self, occasion: Occasion, said: HookReply, items: Items) -> None:
        self.spoke = True
