"""Selecting what fits a request, of every kind."""

from uuid import uuid4

from wellworn.model.advice import Advice, Offer
from wellworn.model.search import EPISODES, ItemKind
from wellworn.recall import choice, explanation
from wellworn.recall.fix_advice import MAX_FIXES
from wellworn.recall.fix_offers import in_prompt
from wellworn.recall.offering import pinned_offers
from wellworn.recall.options import Options
from wellworn.recall.searching import Search, searching
from wellworn.session import Session
from wellworn.store import fixes

_KINDS: tuple[ItemKind, ...] = ("procedure", "prompt", "fact", *EPISODES, "task")
_EXPLAINED = 8  # candidates that did not fit


def select(session: Session, prompt: str, asked: str, options: Options) -> Advice:
    """The items that fit, as advice with no text yet. `asked` is the part that is searched for."""
    with searching(session, asked, _KINDS) as search:
        advice = pinned_offers(
            search.tx, session.scope, options, has_facts="fact" in search.catalogs
        )
        knows_fixes = bool(
            fixes.listed(search.tx, session.project, limit=1, subject=session.scope.subject)
        )
        _add_procedures(advice, search, options)
        if not options.abstain or search.catalogs.keys() & {"fact", "episode", "task"}:
            from wellworn.recall import record_search

            record_search.add_to(advice, search, options)
    if knows_fixes:
        wanted = [each for each in in_prompt(session, prompt) if not options.is_left_out(each.fix)]
        advice.fixes.extend(wanted[:MAX_FIXES])
    return advice


def _add_procedures(advice: Advice, search: Search, options: Options) -> None:
    if options.abstain:
        choices = search.procedures(options, misfits=_EXPLAINED if options.explain else 0)
        choice.place(choices, options)
    else:
        # Further than `limit`, since cautions among the best take no method's place.
        choices = search.procedures(options, misfits=2 * options.limit + _EXPLAINED)
        choice.place_all(choices, options)
    places = {"offer": advice.procedures, "hint": advice.hints, "caution": advice.cautions}
    for each in choices:
        if each.decision != "none":
            why = explanation.why_chosen(each, search.query)
            places[each.decision].append(Offer(uuid4(), each.procedure, why))
        if options.explain:
            advice.candidates.append(explanation.of_choice(each, search.query))
