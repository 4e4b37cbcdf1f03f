"""The advice for a prompt: what `recall` answers, less what the agent knows."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from wellworn.api.recalling import recall
from wellworn.conversation.log import InjectionLog, log_items
from wellworn.formats.conversation.boilerplate import users_words
from wellworn.model.advice import Advice, Handoff
from wellworn.model.episode import Episode
from wellworn.model.fact import Fact
from wellworn.model.hook_reply import HookReply
from wellworn.model.injection import Items
from wellworn.recall.options import Item
from wellworn.store import episodes
from wellworn.text.plain import counted, one_line
from wellworn.text.smalltalk import is_follow_up

_TITLE = 60  # characters, so that the user's line stays one line


def advice(log: InjectionLog, prompt: str, opener: str) -> HookReply | None:
    """The logged advice for a prompt; None if there is nothing new to say."""
    if not (prompt := users_words(prompt)):  # a client also submits notices of its own
        return None
    before = None
    if is_follow_up(prompt):
        with log.session.read() as tx:
            before = episodes.latest_in_conversation(tx, log.session.scope, log.conversation.id)
    found = recall(
        log.session,
        prompt,
        budget=log.budget,
        earlier=before.goal if before else "",
        conversation=log.conversation.id,
        opener=log.session.clean(opener),  # it may quote the store's address
        leave_out=partial(_is_needless, log),
        narrow=partial(_unseen, log),
        record=not log.shadow,
    )
    if not found:
        return None
    summary = f"recalled {', '.join(_named(found))}"
    return log.tell("prompt", HookReply(found.text, summary), _items(found))


def _unseen(log: InjectionLog, found: Advice) -> Advice:
    """The advice without the items that the agent has been told already."""
    return replace(
        found,
        procedures=[each for each in found.procedures if not log.has_seen(each.procedure.id)],
        cautions=[each for each in found.cautions if not log.has_seen(each.procedure.id)],
        hints=[each for each in found.hints if not log.has_seen(each.procedure.id, "hint")],
        fixes=[each for each in found.fixes if not log.has_seen(each.fix.id)],
        facts=[each for each in found.facts if not log.has_seen(each.id)],
        tasks=[each for each in found.tasks if not log.has_seen(each.id)],
        episodes=[each for each in found.episodes if not log.has_seen(each.uuid)],
    )


def _is_needless(log: InjectionLog, item: Item) -> bool:
    """Whether it is this very conversation's episode, or the project's instructions settle it."""
    if isinstance(item, Episode):
        return bool(item.conversation) and item.conversation == log.conversation.id
    return not isinstance(item, Fact | Handoff) and log.overridden_by_instructions(item)


def _items(found: Advice) -> Items:
    items = log_items((offer.procedure for offer in found.hints), "hint")
    items |= log_items((offer.procedure for offer in found.procedures + found.cautions), "whole")
    items |= log_items((offer.fix for offer in found.fixes), "whole")
    items |= {each.id: "whole" for each in found.facts}
    items |= {each.id: "whole" for each in found.tasks}
    return items | {episode.uuid: "whole" for episode in found.episodes}


def _named(found: Advice) -> Iterator[str]:
    """The parts of the summary for the user, such as "2 fixes"."""
    if found.procedures:
        yield f'"{one_line(found.procedures[0].procedure.goal, _TITLE)}"'
    counts = {
        ("more procedure", None): len(found.procedures[1:]),
        ("caution", None): len(found.cautions),
        ("fix", "fixes"): len(found.fixes),
        ("fact", None): len(found.facts),
        ("earlier task", None): len(found.episodes),
        ("open task", None): len(found.tasks),
        ("hint", None): len(found.hints),
    }
    yield from (counted(count, *noun) for noun, count in counts.items() if count)
