"""Copy a memory from one store to another, whatever their engines."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice

from wellworn.errors import InputError
from wellworn.ingest.updating import relearn
from wellworn.maintenance.transfer import records
from wellworn.model.scope import GLOBAL
from wellworn.session import Session
from wellworn.store import projects, tokens
from wellworn.store.sections import SECTIONS

_BATCH = 500  # records to a commit: an interruption costs no more than these


def copy(
    source: Session,
    target: Session,
    only: Sequence[str] = (),
    on_project: Callable[[str], None] | None = None,
) -> dict[str, int]:
    """Add what the target lacks, and count it by type. So a second run finishes a first."""
    if source.store.dialect.location == target.store.dialect.location:
        raise InputError("the two stores are the same")
    with source.read() as tx:
        held = projects.names(tx)
    if unknown := [name for name in only if name not in held]:
        raise InputError(f"{source.store.dialect.label} has no project called {unknown[0]!r}")
    # Global items come along with any project, even an empty one.
    chosen = only or [name for name in held if name != GLOBAL] or [source.project]
    counts: Counter[str] = Counter()
    for project in chosen:
        if on_project:
            on_project(project)
        counts += _copy_project(source.within(project), target.within(project))
    counts["token"] = _copy_tokens(source, target, only)
    return dict(+counts)


def _copy_project(source: Session, target: Session) -> Counter[str]:
    counts: Counter[str] = Counter()
    with source.read() as reading:
        remaining = records(source, reading)
        while batch := list(islice(remaining, _BATCH)):
            with target.write() as tx:
                for record in batch:
                    scope = target.for_subject(record.subject).scope
                    counts[record.type] += SECTIONS[record.type].restore(tx, scope, record.value)
    relearn(target)  # sightings and vectors are derived, and made anew
    return counts


def _copy_tokens(source: Session, target: Session, only: Sequence[str]) -> int:
    """Those that reach nothing but `only`, if it names projects. A revocation is carried over."""
    with source.read() as tx:
        held = tokens.every(tx)
    added = 0
    with target.store.write(None) as tx:
        for digest, token in held.items():
            if known := tokens.with_digest(tx, digest):
                tokens.update(tx, replace(known, revoked_at=known.revoked_at or token.revoked_at))
            elif not only or (token.projects is not None and set(token.projects) <= set(only)):
                if not tokens.add(tx, digest, token):
                    target.resources.notify(f"The token {token.name} stays behind: name taken.")
                    continue
                added += 1
    return added
