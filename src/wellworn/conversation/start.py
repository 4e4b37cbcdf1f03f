"""The project's brief, once for each context."""

from wellworn.conversation.log import InjectionLog
from wellworn.model.fix import Fix
from wellworn.model.hook_reply import HookReply
from wellworn.model.ids import derived_id
from wellworn.model.injection import Items
from wellworn.model.procedure import Procedure
from wellworn.model.rule import Rule
from wellworn.recall.brief import brief

_THE_BRIEF = derived_id("the brief")


def project_brief(log: InjectionLog) -> HookReply | None:
    if log.has_seen(_THE_BRIEF):
        return None
    considered: list[Procedure | Fix | Rule] = []

    def leave_out(lesson: Procedure | Fix) -> bool:
        considered.append(lesson)
        return log.overridden_by_instructions(lesson)

    text = brief(
        log.session,
        conversation=log.conversation.id,
        record=not log.shadow,
        leave_out=leave_out,
        on_rules=considered.extend,
    )
    if not text:
        return None
    # A line in the brief does not stand in for the whole lesson, when its moment comes.
    quoted = (id for each in considered for id in (each.id, *each.source_episodes))
    items: Items = dict.fromkeys(quoted, _THE_BRIEF)
    items[_THE_BRIEF] = "whole"
    return log.tell("brief", HookReply(text, "gave this project's brief"), items)
