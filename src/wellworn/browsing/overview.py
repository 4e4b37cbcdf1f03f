"""Is the memory helping, and what in it needs a look? Every figure is counted, none estimated."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from typing import Literal, NamedTuple

from wellworn.browsing import lists
from wellworn.browsing.lists import FIXES, PROCEDURES
from wellworn.learn.duplicates import duplicates
from wellworn.model.fix import Fix
from wellworn.model.instant import Instant, now
from wellworn.model.offer import BRIEF
from wellworn.model.procedure import Procedure
from wellworn.session import Session
from wellworn.store import listings, tallies
from wellworn.store.dialect import Transaction

COMPARED = 300
"""Duplicates, and files that have gone, are sought among the latest changed so many."""
RUNS_COMPARED = 1_000
"""An error is counted in so many runs at most, on each side of its fix."""
_SHOWN = 5


class Day(NamedTuple):
    day: date
    helped: int
    failed: int
    unrated: int

    @property
    def offers(self) -> int:
        return self.helped + self.failed + self.unrated


class Share(NamedTuple):
    times: int
    runs: int


@dataclass(frozen=True, slots=True)
class Recurrence:
    """How often an error came up before its fix was first given to an agent, and since."""

    fix: Fix
    known: Instant | None
    before: Share
    since: Share


@dataclass(frozen=True, slots=True)
class Concern:
    kind: Literal["held", "failing", "stale", "duplicate"]
    lesson: Procedure | Fix
    twin: Procedure | None = None
    """Of a duplicate, the one to keep."""


def offers_by_day(session: Session, days: int) -> list[Day]:
    """Up to today, in UTC. Offers to every subject count."""
    since = _start(days)
    with session.read() as tx:
        found = tallies.offers_by_day(tx, session.project, since)
    span = (since.date() + timedelta(days=number) for number in range(days))
    return [Day(day, found[day, True], found[day, False], found[day, None]) for day in span]


def direct_votes(session: Session, days: int) -> int:
    """How many of `offers_by_day` are votes that followed no offer."""
    with session.read() as tx:
        return tallies.direct_votes(tx, session.project, _start(days))


def _start(days: int) -> datetime:
    return datetime.combine(now().date() - timedelta(days=days - 1), time(), UTC)


def repeated_errors(session: Session) -> list[Recurrence]:
    """The errors that most runs made, each with its counts before and since its fix."""
    fixes = lists.page(session, FIXES, listings.fixes(session.scope)).items
    repeated = [fix for fix in fixes if fix.support.runs + fix.standing.offered > 1]
    found = [recurrence(session, fix) for fix in repeated[:_SHOWN]]
    return sorted(found, key=lambda each: -each.before.times - each.since.times)


def recurrence(session: Session, fix: Fix) -> Recurrence:
    project = session.project
    with session.read() as tx:
        known = tallies.first_offered(tx, project, fix.id)
        # The first offer went to a run that had begun before it, so it counts as before.
        moment = (known or now()) + timedelta.resolution
        spans = tallies.spans_around(tx, project, moment, RUNS_COMPARED)
        before, since = (_share(tx, project, fix, span) for span in spans)
    return Recurrence(fix, known, before, since)


def _share(tx: Transaction, project: str, fix: Fix, span: tallies.Period) -> Share:
    unaided = tallies.runs_behind(tx, project, fix.id, span)
    unaided = min(unaided, fix.met or unaided)  # its keys may hold runs with other errors too
    # A run that was handed the fix leaves an offer, and no sighting.
    aided = tallies.times_called_for(tx, project, fix.id, span, unasked=BRIEF)
    return Share(unaided + aided, tallies.runs(tx, project, span))


def latest(session: Session, shelf: listings.Category, size: int) -> list[Procedure]:
    """Procedures, the latest learned or changed first."""
    listing = listings.procedures(session.scope, shelf)
    return lists.page(session, PROCEDURES, listing, size=size).items


def concerns(session: Session) -> list[Concern]:
    """The lessons that need a look: a few of each kind, the gravest kind first."""
    project, recent = session.project, latest(session, "method", COMPARED)
    held: list[Procedure | Fix] = [
        *lists.page(session, PROCEDURES, listings.procedures(session.scope, "held")).items,
        *lists.page(session, FIXES, listings.fixes(session.scope, "held")).items,
    ]
    failing: list[Procedure | Fix] = [
        *lists.page(session, PROCEDURES, listings.failing_procedures(project)).items,
        *lists.page(session, FIXES, listings.failing_fixes(project)).items,
    ]
    stale: list[Procedure | Fix] = [
        *lists.page(session, PROCEDURES, listings.procedures(session.scope, "stale")).items,
        *lists.page(session, FIXES, listings.fixes(session.scope, "stale")).items,
        *recent,
    ]
    only_stale = {x.id: x for x in stale if x.status == "stale" and not x.standing.failing}
    twins = list(duplicates(each for each in recent if not each.is_global))
    return [
        *(Concern("held", lesson) for lesson in held[:_SHOWN]),
        *(Concern("failing", lesson) for lesson in failing[:_SHOWN]),
        *(Concern("stale", lesson) for lesson in [*only_stale.values()][:_SHOWN]),
        *(Concern("duplicate", other, kept) for kept, other in twins[:_SHOWN]),
    ]
