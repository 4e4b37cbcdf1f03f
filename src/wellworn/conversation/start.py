"""The project's brief, once for each context."""

from dataclasses import replace
from typing import NamedTuple
from uuid import UUID

from wellworn.conversation.commands import sign_cues
from wellworn.conversation.log import InjectionLog, as_delivered
from wellworn.curation import staleness
from wellworn.model.fix import Fix
from wellworn.model.hook_reply import HookReply
from wellworn.model.ids import short_id
from wellworn.model.injection import Items
from wellworn.model.offer import OfferRecord
from wellworn.model.procedure import Procedure
from wellworn.model.rule import Rule
from wellworn.model.scope import Scope
from wellworn.recall.brief import draft_brief
from wellworn.store import briefs, offers, projects

_THE_BRIEF = UUID(briefs.ITEM)


class _Draft(NamedTuple):
    text: str
    offers: list[OfferRecord]
    sources: list[UUID]
    files: dict[tuple[str, str], bool]


def project_brief(log: InjectionLog) -> HookReply | None:
    if log.has_seen(_THE_BRIEF):
        return None
    session, revision = log.session, _revision(log)
    if not (draft := _draft(log)).text:
        return None
    # A line in the brief does not stand in for the whole lesson, when its moment comes.
    items: Items = dict.fromkeys(draft.sources, _THE_BRIEF)
    items[_THE_BRIEF] = "whole"
    if revision is not None:
        _keep(log, draft, revision)
    with session.append_only_write() as tx:
        if not log.shadow:
            offers.record(tx, session.scope, draft.offers)
        return log.tell("brief", HookReply(draft.text, briefs.SUMMARY), items)


def prepare_brief(log: InjectionLog) -> None:
    """Leave it ready for this client's next start, which then has only to log it."""
    if (revision := _revision(log)) is not None:
        _keep(log, _draft(log), revision)


def _draft(log: InjectionLog) -> _Draft:
    considered: list[Procedure | Fix | Rule] = []

    def leave_out(lesson: Procedure | Fix) -> bool:
        considered.append(lesson)
        return log.overridden_by_instructions(lesson)

    files: dict[tuple[str, str], bool] = {}
    text, made = draft_brief(
        replace(log.session, files_sought=files),
        conversation=log.conversation.id,
        leave_out=leave_out,
        on_rules=considered.extend,
    )
    sources = {id for each in considered for id in (each.id, *each.source_episodes)}
    return _Draft(text, made, sorted(sources), files)


def _revision(log: InjectionLog) -> int | None:
    """The store's, if a hook could use a brief that was kept for this agent."""
    session = log.session
    is_local = session.store.dialect.engine == "sqlite" and session.scope == Scope(session.project)
    if log.shadow or not is_local:
        return None
    with session.read() as tx:
        # The checkout of an empty project may yet find its memory under another name.
        return briefs.revision(tx) if projects.nonempty(tx, [session.project]) else None


def _keep(log: InjectionLog, draft: _Draft, revision: int) -> None:
    """Unless the store has had a write since that `revision`."""
    session, conversation = log.session, log.conversation
    ready = briefs.Ready(
        as_delivered(draft.text, conversation._replace(agent="")),
        as_delivered(draft.text, conversation._replace(agent="any")),
        {short_id(o.id): (o.kind, str(o.item_id), o.version, o.query) for o in draft.offers},
        [*map(str, draft.sources)],
        staleness.deciding(session, draft.files),
        sign_cues(session),
    )
    texts, in_checkout = log.instructions, session.root is not None
    key = briefs.key_of(conversation.client, texts, session.settings, in_checkout=in_checkout)
    with session.append_only_write() as tx:
        if briefs.revision(tx) == revision:
            briefs.put(tx, session.project, key, ready)
