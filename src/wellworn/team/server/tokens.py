"""Making, checking and revoking tokens. Only whoever can open the store makes or revokes one."""

import hashlib
import re
import secrets
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from wellworn.api.memory import Memory, session_of
from wellworn.errors import AccessError, ConflictError, InputError, NotFoundError
from wellworn.model.access import Role
from wellworn.model.instant import Instant, now
from wellworn.model.scope import GLOBAL, OUR_OWN_NAME, Scope
from wellworn.model.token import PREFIX, SECRET_BYTES, SHAPE, Token
from wellworn.session import Session
from wellworn.store import projects, tokens
from wellworn.team.server import projects as following

_NAME = re.compile(r"[A-Za-z0-9][\w.@-]{0,63}", re.ASCII)


def create(
    memory: Memory, name: str, role: Role, reach: Sequence[str] | None, days: int | None = None
) -> tuple[Token, str]:
    """The token and its secret. With no `reach` it is for all projects, future ones too."""
    if not _NAME.fullmatch(name) or name == OUR_OWN_NAME:
        raise InputError(
            "a token's name has up to 64 letters, digits and . _ @ -, and is not 'wellworn'"
        )
    checked = None if reach is None else {Scope(each).checked().project for each in reach}
    expiry = None if days is None else Instant.of(now() + timedelta(days=days))
    token = Token(name, role, None if checked is None else (*sorted(checked),), expires_at=expiry)
    secret = PREFIX + secrets.token_hex(SECRET_BYTES)
    with session_of(memory).store.write(None) as tx:
        if not tokens.add(tx, _digest(secret), token):
            raise ConflictError(
                f"there is or was a token called {name}, and items carry that name; choose another"
            )
    return token, secret


def listed(memory: Memory) -> list[Token]:
    with session_of(memory).read() as tx:
        return list(tokens.every(tx).values())


def named(memory: Memory, name: str) -> Token:
    for token in listed(memory):
        if token.name == name:
            return token
    raise NotFoundError("no token has that name; `wellworn token list` shows them")


def revoke(memory: Memory, name: str) -> Token:
    session = session_of(memory)
    with session.store.write(None) as tx:
        token = named(memory, name)
        token = replace(token, revoked_at=token.revoked_at or now())
        tokens.update(tx, token)
    return token


def verified(session: Session, secret: str) -> Token:
    """The live token with this secret. It asks the store, so a revocation holds at once."""
    token = None
    if re.fullmatch(SHAPE, secret):
        token = session.store.read_once(lambda tx: tokens.with_digest(tx, _digest(secret)))
    if token is None:
        raise AccessError("the token is not valid" if secret else "this needs a token")
    if token.status != "live":
        raise AccessError(f"the token is {token.status}")
    return token


def session_for(
    server: Session, token: Token, project: str | None, path: str = "", *, may_move: bool = False
) -> Session:
    """The session of a token's request. A token for one project need not name it.

    Any address of a repository finds its memory. `path` is what the caller's checkout was called
    before it had a remote.
    """
    if not project:
        if token.projects is None or len(token.projects) != 1:
            raise InputError("this token is for several projects; name one with ?project=NAME")
        [project] = token.projects
    names = token.access.names_for(Scope(project).checked().project) or [project]
    if len(names) > 1:
        with server.read() as tx:
            held = projects.nonempty(tx, names)
        names.sort(key=lambda name: name not in held)
    project = following.project_of(server, token, names[0], path, may_move=may_move)
    return server.acting_as(token.name, token.access, project)


def projects_held(session: Session) -> list[str]:
    """The store's projects, which are what a token for every project reaches."""
    with session.read() as tx:
        return [name for name in projects.names(tx) if name != GLOBAL]


def _digest(secret: str) -> str:
    """The secret's hash. A secret is 192 random bits, so a slow hash would add nothing."""
    return hashlib.sha256(secret.encode()).hexdigest()
