"""Episodes: what happened, and what was kept of it."""

from typing import get_args

from starlette.responses import Response

from wellworn.browsing import lists, provenance
from wellworn.interfaces.web.dashboard.visit import PageRoute, Visit
from wellworn.model.episode import Outcome
from wellworn.store import listings

STEPS_A_PAGE = 200


def index(visit: Visit) -> Response:
    outcomes = ("", *get_args(Outcome))
    shelves = {outcome: listings.episodes(visit.session.scope, outcome) for outcome in outcomes}
    return visit.shelves("episodes.html", lists.EPISODES, shelves)


def show(visit: Visit) -> Response:
    episode = visit.memory.episodes.get(visit.id)
    learned = provenance.learned_from(visit.session, episode)
    steps = list(enumerate(zip(episode.steps, learned.kept, strict=True), 1))
    kept = [(number, (step, lessons)) for number, (step, lessons) in steps if lessons]
    showing, start = visit.query.choice("steps", ("", "kept")), visit.query.number("after", 0)
    wanted, end = kept if showing else steps, start + STEPS_A_PAGE
    return visit.page(
        "episode.html",
        episode=episode,
        added_by=provenance.added_by(visit.session, episode),
        learned=learned,
        showing=showing,
        counts={"": len(steps), "kept": len(kept)},
        steps=wanted[start:end],
        later=end if end < len(wanted) else None,
    )


def set_outcome(visit: Visit) -> Response:
    outcome = visit.form.choice("outcome", get_args(Outcome), required=True)
    result = visit.form.text("result") or None
    episode = visit.memory.episodes.set_outcome(visit.id, outcome, result=result)
    return visit.saved("episodes", episode.uuid, done="outcome")


def confirm_forgetting(visit: Visit) -> Response:
    episodes = visit.memory.episodes
    erased = episodes.would_forget(visit.id)
    return visit.page("forget_episode.html", episode=episodes.get(visit.id), erased=erased)


def forget(visit: Visit) -> Response:
    visit.memory.episodes.forget(visit.id)
    return visit.redirect("episodes", done="forgotten")


PAGES = [
    PageRoute("GET", "/episodes", index),
    PageRoute("GET", "/episodes/{id}", show),
    PageRoute("POST", "/episodes/{id}/outcome", set_outcome, "write"),
    PageRoute("GET", "/episodes/{id}/forget", confirm_forgetting),
    PageRoute("POST", "/episodes/{id}/forget", forget),
]
