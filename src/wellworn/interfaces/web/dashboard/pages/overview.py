"""The overview page, which shows whether the memory is helping."""

from starlette.responses import Response

from wellworn.browsing import lists, overview
from wellworn.interfaces.web.dashboard.charts import chart
from wellworn.interfaces.web.dashboard.visit import PageRoute, Visit
from wellworn.store import listings

PERIODS = {"28": "4 weeks", "7": "Week", "182": "6 months"}
_LATELY = 5


def show(visit: Visit) -> Response:
    session = visit.session
    held = {
        "methods": listings.procedures(session.scope, "method"),
        "cautions": listings.procedures(session.scope, "caution"),
        "fixes": listings.fixes(session.scope),
        "facts": listings.facts(session.scope),
        "episodes": listings.episodes(session.scope),
        "tasks": listings.tasks(session.scope, "open"),
    }
    counts, failures = lists.counts(session, held), visit.host.hook_failures()
    if not any(counts.values()):
        return visit.page("welcome.html", failures=failures)
    period = visit.query.choice("days", PERIODS)
    lately = [
        *overview.latest(session, "method", _LATELY),
        *overview.latest(session, "caution", _LATELY),
    ]
    return visit.page(
        "overview.html",
        counts=counts,
        failures=failures,
        periods=sorted(PERIODS.items(), key=lambda choice: int(choice[0])),
        period=period,
        chart=chart(overview.offers_by_day(session, int(period))),
        votes=overview.direct_votes(session, int(period)),
        errors=overview.repeated_errors(session),
        lately=sorted(lately, key=lambda each: each.updated_at, reverse=True)[:_LATELY],
        concerns=overview.concerns(session),
    )


PAGES = [PageRoute("GET", "/", show)]
