"""Writes that come over a network, where any of them may come twice."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import timedelta

from wellworn.api import learning
from wellworn.errors import ConflictError
from wellworn.ingest import admission
from wellworn.maintenance import retention
from wellworn.model.episode import Episode
from wellworn.model.ids import derived_id
from wellworn.model.instant import now
from wellworn.model.report import LearnReport
from wellworn.session import Session
from wellworn.store import episodes, receipts
from wellworn.store.receipts import Receipt

RECEIPT_DAYS = 7


def once(session: Session, key: str, request: str, write: Callable[[], str]) -> str:
    """Do the write, or give its earlier answer. The write and its receipt commit together."""
    project = session.project
    key, request = derived_id(session.scope.actor, key).hex, derived_id(request).hex
    with session.write(embed=True) as tx:
        if (receipt := receipts.get(tx, project, key)) is None:
            receipts.erase_before(tx, project, now() - timedelta(days=RECEIPT_DAYS))
            receipts.put(tx, project, key, receipt := Receipt(request, write()))
    if receipt.request != request:
        raise ConflictError("that Idempotency-Key was used for another request")
    return receipt.answer


def take_episodes(session: Session, sent: Iterable[Episode]) -> LearnReport:
    """Learn them. One that somebody else added stays as it is, or its author would be wrong."""
    session.access.require("write", "learning")
    sent = list(sent)
    with session.read() as tx:
        own = [
            episode
            for episode in sent
            if not episodes.exists(tx, session.project, id := admission.stored_id(session, episode))
            or episodes.added_by(tx, session.project, id) == session.scope.actor
        ]
    report = learning.learn(session, own)
    retention.trim_log(session)
    return replace(report, already_known=report.already_known + len(sent) - len(own))
