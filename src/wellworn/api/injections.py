"""The log of what hooks have injected."""

from wellworn.model.injection import Injection
from wellworn.session import Session
from wellworn.store import injections


def logged(session: Session, *, conversation: str = "", limit: int) -> list[Injection]:
    """The latest, oldest first. `conversation` may be the start of an id."""
    with session.read() as tx:
        return injections.latest(tx, session.project, conversation, limit, session.scope.person)[
            ::-1
        ]
