"""Finds what a caller's checkout stored under its path, before it had a remote."""

from collections.abc import Iterator
from pathlib import PureWindowsPath

from wellworn.maintenance.moving import move_project
from wellworn.model.scope import OUR_OWN_NAME, Scope
from wellworn.model.token import Token
from wellworn.session import Session
from wellworn.store import facts, fixes, projects, subjects
from wellworn.store.dialect import Transaction


def project_of(server: Session, token: Token, project: str, path: str, *, may_move: bool) -> str:
    """The project to use, after moving the path's memory to it if the token may.

    Anybody can have a folder of that name, so only a memory that is the caller's alone moves.
    """
    access = token.access
    is_path = path.startswith(("~", "/")) or PureWindowsPath(path).is_absolute()
    if not (is_path and path.isprintable()):
        return project
    if not (names := access.names_for(path)):
        return project
    with server.read() as tx:
        held = projects.nonempty(tx, [project, *names])
        if (former := next((name for name in names if name in held), project)) == project:
            return project
        if not access.reaches(project):  # it was made for the path
            return former
        authors = set(_authors(tx, former)) - {"", OUR_OWN_NAME}
    if authors != {token.name} and (authors or token.projects is None):
        return project
    source = server.acting_as("", server.access, former)
    if may_move and access.allows("write") and move_project(source, source.within(project)):
        return project
    return project if project in held else former


def _authors(tx: Transaction, project: str) -> Iterator[str]:
    yield from projects.authors(tx, project)
    yield from (fix.added_by for fix in fixes.every(tx, project))
    for subject in ["", *subjects.names(tx, project)]:
        yield from (fact.added_by for fact in facts.every(tx, Scope(project, subject)))
