"""Finding a checkout's memory after its name has changed, and moving it to the new name."""

from dataclasses import replace

from wellworn.other_names import names_of
from wellworn.session import Session
from wellworn.store import projects


def in_current_project(session: Session, *, may_move: bool) -> Session:
    """The session in the project that holds its checkout's memory.

    What was stored under the checkout's path is moved to its remote's name, for other clones to
    find. A caller in a hurry leaves that to the next, and meanwhile uses it where it is.
    """
    if not may_move:
        with session.read() as tx:
            if projects.nonempty(tx, [session.project]):  # the usual case, for every hook
                return session
    addresses, default, home = names_of(session.checkout)
    if default == home:
        return session
    with session.read() as tx:
        held = projects.nonempty(tx, [*addresses, home])
    project = next((name for name in addresses if name in held), default)
    if home in held and not (may_move and _moved(session, home, project)):
        project = project if project in held else home
    checkout = session.checkout._replace(also=(*addresses, home))
    return replace(session.within(project), checkout=checkout)


def _moved(session: Session, old: str, new: str) -> bool:
    from wellworn.maintenance.moving import move_project

    return move_project(session.within(old), session.within(new))
