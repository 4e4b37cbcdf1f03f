"""The project's brief, once for each context."""

from wellworn.conversation.log import Listener, Said
from wellworn.model.fix import Fix
from wellworn.model.ids import derived_id
from wellworn.model.injection import Items
from wellworn.model.procedure import Procedure
from wellworn.model.rule import Rule
from wellworn.recall.brief import brief

_THE_BRIEF = derived_id("the brief")


def project_brief(listener: Listener) -> Said | None:
    if listener.has_seen(_THE_BRIEF):
        return None
    considered: list[Procedure | Fix | Rule] = []

    def leave_out(lesson: Procedure | Fix) -> bool:
        considered.append(lesson)
        return listener.is_told_otherwise(lesson)

    text = brief(
        listener.session,
        conversation=listener.conversation.id,
        record=not listener.shadow,
        leave_out=leave_out,
        on_rules=considered.extend,
    )
    if not text:
        return None
    # A line in the brief does not stand in for the whole lesson, when its moment comes.
    quoted = (id for each in considered for id in (each.id, *each.source_episodes))
    items: Items = dict.fromkeys(quoted, _THE_BRIEF)
    items[_THE_BRIEF] = "whole"
    return listener.tell("brief", Said(text, "gave this project's brief"), items)
