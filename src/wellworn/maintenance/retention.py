"""Erasing what has grown old."""

from dataclasses import replace
from datetime import datetime, timedelta

from wellworn.maintenance.erasing import withdraw_episodes
from wellworn.model.access import Access
from wellworn.model.instant import now
from wellworn.session import Session
from wellworn.store import episodes, injections, offers, subjects
from wellworn.store.episodes import Filter

LOG_DAYS = 30
"""The log of injections is for checking on recent work, and must not grow for ever."""
_CENTURY = 36_500


def oldest_kept(session: Session) -> datetime | None:
    days = min(session.settings.keep_days, _CENTURY)
    return now() - timedelta(days=days) if days else None


def expire(session: Session) -> None:
    """Erase the episodes and offers older than `keep_days`, with what rests on them alone."""
    if (cutoff := oldest_kept(session)) is None:
        return
    # The store's own rule, whoever set it off.
    session = replace(session, access=Access(), scope=session.scope.of_person(""))
    with session.read() as tx:
        behind = subjects.with_work_before(tx, session.project, cutoff)
    for subject in behind:
        view = session.for_subject(subject)
        with view.write() as tx:  # not scrubbed: that would rewrite the store after every turn
            withdraw_episodes(view, tx, episodes.ids_matching(tx, view.scope, Filter(until=cutoff)))
            asked = [offer for offer in offers.of_subject(tx, view.scope) if offer.at < cutoff]
            offers.erase(tx, view.project, asked)
    if behind and not session.store.writing:
        session.store.dialect.clear_log()


def trim_log(session: Session) -> None:
    days = min(session.settings.keep_days or LOG_DAYS, LOG_DAYS)
    with session.append_only_write() as tx:
        injections.erase_before(tx, session.project, now() - timedelta(days=days))
