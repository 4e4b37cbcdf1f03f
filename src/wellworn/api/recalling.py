"""Recall: everything that fits a request, in one budget."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any, Literal
from uuid import UUID

from wellworn.errors import InputError
from wellworn.model.advice import Advice
from wellworn.model.arguments import checked_count, checked_names
from wellworn.model.codec import from_data, to_builtins
from wellworn.model.context import TaskContext
from wellworn.model.episode import Episode
from wellworn.model.search import EPISODES
from wellworn.recall.composing import compose
from wellworn.recall.offering import offer_records, pinned_offers
from wellworn.recall.options import Item, Options
from wellworn.recall.request import gist, searched_text
from wellworn.recall.wording import OPENER
from wellworn.session import Session
from wellworn.store import offers
from wellworn.text.frame import without_advice

LeaveOut = Iterable[UUID | str] | Callable[[Item], bool]

MAX_LIMIT = 1_000
MAX_CHARACTERS = 200_000
"""Of a longer request only the first and last lines are read."""


def recall(
    session: Session,
    text: str,
    *,
    limit: int = 3,
    abstain: bool = True,
    budget: int | None = None,
    context: TaskContext | Mapping[str, Any] | None = None,
    earlier: str = "",
    conversation: str = "",
    leave_out: LeaveOut = (),
    record: bool = True,
    explain: bool = False,
    opener: str = OPENER,
    narrow: Callable[[Advice], Advice] | None = None,
) -> Advice:
    """The advice for a request. `Memory.recall` describes the options.

    `narrow` takes items out of the advice once it is chosen, so no runner-up takes their place.
    """
    budget = session.settings.budget if budget is None else checked_count(budget, "budget")
    situation = None if context is None else _situation(context)
    options = Options(
        limit=checked_count(limit, "limit", most=MAX_LIMIT),
        budget=budget,
        abstain=abstain,
        explain=explain,
        hints=session.settings.hints,
        unverified=session.settings.unverified,
        context=situation,
        is_left_out=_predicate(leave_out),
    )
    conversation = session.clean(conversation, "the conversation")
    prompt = _cleaned(session, text, "the request")
    asked = searched_text(prompt, _cleaned(session, earlier, "the earlier request"))
    if asked := asked or ("" if abstain else gist(prompt)):
        from wellworn.recall.selection import select

        chosen = select(session, prompt, asked, options)
    else:
        with session.read() as tx:
            chosen = pinned_offers(tx, session.scope, options)
    advice = compose(chosen, budget, opener, asked)
    if not abstain:
        return replace(chosen, text=advice.text)
    if narrow and (left := narrow(advice)) != advice:
        advice = compose(left, budget, opener, asked)
    if record and (records := list(offer_records(advice, asked, conversation))):
        with session.append_only_write() as tx:
            offers.record(tx, session.scope, records)
    return advice


def similar(
    session: Session,
    kind: Literal["fact", "episode"],
    text: str,
    *,
    limit: int = 5,
    among: Collection[UUID] | None = None,
) -> list[UUID]:
    """The scope's items that are most like the text, best first; only those `among`, if given."""
    checked_count(limit, "limit", most=MAX_LIMIT)
    if not (asked := gist(_cleaned(session, text, "the request"))):
        return []
    from wellworn.recall.record_search import ranked
    from wellworn.recall.searching import searching

    with searching(session, asked, EPISODES if kind == "episode" else [kind]) as search:
        hits = ranked(search, "any episode" if kind == "episode" else kind, limit, among)
    return [hit.match.id for hit, _ in hits]


def _cleaned(session: Session, text: str, what: str) -> str:
    if isinstance(text, str) and len(text) > MAX_CHARACTERS:
        # Cut between words, so that no half of a secret is left for redaction to miss.
        half = MAX_CHARACTERS // 2
        text = "\n".join([*text[:half].rsplit(None, 1)[:-1], *text[-half:].split(None, 1)[1:]])
    return "" if text == "" else without_advice(session.clean(text, what))


def _situation(context: object) -> TaskContext:
    named = checked_names(context, "context", TaskContext)
    return from_data(TaskContext, to_builtins(named), "context")


def _predicate(leave_out: LeaveOut) -> Callable[[Item], bool]:
    if callable(leave_out):
        return leave_out
    if isinstance(leave_out, str) or not isinstance(leave_out, Iterable):
        raise InputError("leave_out must be a collection of ids, or a function of an item")
    ids = set(map(str, leave_out))
    return lambda item: str(item.uuid if isinstance(item, Episode) else item.id) in ids
