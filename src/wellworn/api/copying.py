"""Copy a memory from one store to another, whatever their engines."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import islice

from wellworn.api.serving import tokens
from wellworn.api.session import Session
from wellworn.api.transfer import records
from wellworn.api.upkeep import relearn
from wellworn.errors import InputError
from wellworn.model.scope import GLOBAL
from wellworn.store import projects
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
    counts["token"] = tokens.copy(source, target, only)
    return dict(+counts)


def _copy_project(source: Session, target: Session) -> Counter[str]:
    counts: Counter[str] = Counter()
    with source.read() as reading:
        remaining = records(source, reading)
        while batch := list(islice(remaining, _BATCH)):
            with target.write() as tx:
                for record in batch:
                    scope = target.about(record.subject).scope
                    counts[record.type] += SECTIONS[record.type].restore(tx, scope, record.value)
    relearn(target)  # sightings and vectors are derived, and made anew
    return counts
