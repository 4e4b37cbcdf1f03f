"""Instructions that are kept and refined under a name."""

from collections.abc import Sequence
from typing import Any

from wellworn.api.procedures import Procedures
from wellworn.curation import staleness
from wellworn.errors import InputError, NotFoundError
from wellworn.lessons.content import MAX_NAME_CHARACTERS, Content
from wellworn.model.procedure import Procedure
from wellworn.model.standing import IN_USE
from wellworn.session import Session
from wellworn.store import procedures, versions
from wellworn.text.words import spaced, unhyphenated


def refine(
    session: Session,
    name: str,
    instructions: str | Sequence[str],
    *,
    goal: str | None = None,
    note: str = "",
    pinned: bool | None = None,
) -> Procedure:
    """Make `instructions` the next version of the named procedure, or its first."""
    name = _checked(session, name)
    steps = [instructions] if isinstance(instructions, str) else instructions
    if not steps or not isinstance(steps, Sequence):
        raise InputError(f"the instructions of {name!r} must be text, or a list of steps")
    changes: dict[str, Any] = {"steps": steps, "kind": "method", "graph": None}
    if goal is not None:
        changes["goal"] = goal
    group = Procedures(session)
    with session.write(embed=True) as tx:
        known = procedures.stored_by_name(tx, session.project, name, session.scope.subject)
        if known is None or known.is_global:  # one project's refinement stays in that project
            first = {"name": name, "goal": known.goal if known else _in_words(name)} | changes
            content = session.clean_value(Content.parse(first, repr(name)))
            # Not by `add`, which would take the same text under another name for a repeat.
            new = content.applied_to(Procedure(goal=content.goal))
            told = session.clean(note, "the note") or "added"
            procedure = versions.create(tx, session.scope, new, told)
            staleness.note_files(session, tx, procedure)
            pinned = known.pinned if known and pinned is None else pinned
        else:
            procedure = group.edit(known.id, note=note or "refined", **changes)
        if procedure.status != "live" and procedure.subject == session.scope.subject:
            procedure = group.revive(procedure.id)
        return procedure if pinned is None else group.pin(procedure.id, pinned)


def instructions(session: Session, name: str, *, default: str | None = None) -> str:
    """The named procedure's current text, for a system prompt."""
    try:
        return in_use(session, name).instructions
    except NotFoundError:
        if default is None:
            raise
        return default


def in_use(session: Session, name: str) -> Procedure:
    name = _checked(session, name)
    with session.read() as tx:
        procedure = procedures.stored_by_name(tx, session.project, name, session.scope.subject)
    if procedure is None or procedure.status not in IN_USE:
        raise NotFoundError(f"no live procedure is called {name!r}")
    return procedure


def _checked(session: Session, name: str) -> str:
    name = session.clean(name, "a procedure's name").strip()
    if not 0 < len(name) <= MAX_NAME_CHARACTERS or not name.isprintable():
        raise InputError(f"a procedure's name is one line of 1 to {MAX_NAME_CHARACTERS} characters")
    return name


def _in_words(name: str) -> str:
    words = unhyphenated(spaced(name)) or name
    return words[0].upper() + words[1:]
