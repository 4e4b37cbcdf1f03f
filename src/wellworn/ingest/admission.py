"""What of an episode may be stored, and under which id."""

from dataclasses import replace
from uuid import UUID

from wellworn.formats import gc_pause
from wellworn.learn.excerpts import trimmed
from wellworn.model.episode import Episode
from wellworn.model.ids import derived_id
from wellworn.session import Session
from wellworn.steps.exclusions import without_excluded


@gc_pause.paused()
def redact_and_trim(session: Session, episode: Episode) -> Episode:
    """The episode as it may be stored: redacted first, and only then cut down."""
    kept = trimmed(without_excluded(session.clean_value(episode), session.settings))
    former = episode.former_uuid and stored_id(session, replace(episode, uuid=episode.former_uuid))
    return replace(
        kept, uuid=stored_id(session, episode), former_uuid=former, end_user=episode.end_user
    )


def stored_id(session: Session, episode: Episode) -> UUID:
    """The episode's id in the store. It depends on the subject: two can have the same talk."""
    subject = session.scope.subject or episode.end_user
    return derived_id(subject, episode.uuid) if subject else episode.uuid
