"""Export and import."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from uuid import UUID

from wellworn.errors import ConflictError, FormatError, InputError
from wellworn.formats import archive
from wellworn.formats.archive import ExportRecord
from wellworn.ingest import updating
from wellworn.maintenance.upgrades import ownership, relearning, stems
from wellworn.model.codec import from_data
from wellworn.model.fact import Fact
from wellworn.model.fix import Fix
from wellworn.model.procedure import Procedure
from wellworn.model.task import WholeTask
from wellworn.session import Session
from wellworn.store import episodes, subjects
from wellworn.store.dialect import Transaction, batches
from wellworn.store.sections import SECTIONS, WholeEpisode, WholeProcedure, WholeRule

_LESSONS = ("procedure", "fix")
_NOT_ITS_OWN = "a subject's view can import that subject's own records alone"


def export(session: Session, path: Path) -> dict[str, int]:
    store = session.store.dialect.location
    if os.path.realpath(path) in (store, f"{store}-wal", f"{store}-shm"):
        raise InputError(f"{path} is the store itself; name another file")
    counts: Counter[str] = Counter()

    def tallied(record: ExportRecord) -> ExportRecord:
        counts[record.type] += 1
        return record

    with session.read() as tx:
        archive.write(path, session.project, map(tallied, records(session, tx)))
    return dict(counts)


def records(session: Session, tx: Transaction) -> Iterator[ExportRecord]:
    """All that the project holds; in a subject's view, all that is that subject's own."""
    only = session.scope.subject
    everyone = [only] if only else ["", *subjects.names(tx, session.project)]
    for name, section in SECTIONS.items():
        if only and name in _LESSONS:
            whole = section.every(tx, session.scope)
            yield from (
                ExportRecord(name, each, only) for each in whole if _subject_of(each) == only
            )
        for subject in everyone if section.private else [] if only else [""]:
            for value in section.every(tx, session.for_subject(subject).scope):
                yield ExportRecord(name, value, subject)


def _subject_of(value: object) -> str:
    lesson = value.procedure if isinstance(value, WholeProcedure) else value
    return lesson.subject if isinstance(lesson, Procedure | Fix) else ""


def load(session: Session, path: Path) -> dict[str, int]:
    return restore(session, archive.read(path))


def restore(session: Session, placed: Iterable[tuple[str, ExportRecord]]) -> dict[str, int]:
    """Add records, each named by its place, in one transaction."""
    counts: Counter[str] = Counter()
    new_episodes: dict[str, list[UUID]] = defaultdict(list)
    is_old = False
    with session.write(embed=True) as tx:
        for place, record in placed:
            try:
                name, value = _parsed(session, record)
                is_old |= _is_of_first_release(record)
                if SECTIONS[name].restore(tx, session.for_subject(record.subject).scope, value):
                    counts[name] += 1
                    if isinstance(value, WholeEpisode):
                        new_episodes[record.subject].append(value.episode.uuid)
            except (InputError, ConflictError) as error:
                raise FormatError(f"{place}: {error}; nothing was imported") from error
        if is_old or (counts["forgotten"] and new_episodes):  # that may be all that tells its age
            stems.link_former_ids(session.for_subject(""), tx)
        if is_old:
            ownership.in_store(session.for_subject(""), tx, {*new_episodes[""]})
        keeping = relearning.keeping_procedures(session.for_subject(""), tx)
        with keeping if is_old else nullcontext():
            for subject, ids in new_episodes.items():
                about = session.for_subject(subject)
                stored = (episodes.get_many(tx, about.scope, some) for some in batches(ids))
                updating.learn_from(
                    about, tx, (each for batch in stored for each in batch.values())
                )
        if counts["forgotten"] or counts["fix"]:
            relearning.after_import(session.for_subject(""), tx)
    return dict(counts)


def _is_of_first_release(record: ExportRecord) -> bool:
    """Whether it is a lesson as 0.1.0 exported it, with the words of the people who taught it."""
    return record.type in _LESSONS and "edited_by" not in record.value.get(
        "procedure", record.value
    )


def _parsed(session: Session, record: ExportRecord) -> tuple[str, object]:
    only = session.scope.subject
    name = "procedure" if record.type == "wire" else record.type
    if name not in SECTIONS:
        raise InputError(f"the record type {name[:40]!r} is unknown; it may need a newer wellworn")
    if only and (record.subject != only or not (SECTIONS[name].private or record.type in _LESSONS)):
        raise InputError(_NOT_ITS_OWN)
    if record.type == "wire":
        return name, session.clean_value(WholeProcedure(Procedure.from_wire(record.value), []))
    value = from_data(SECTIONS[name].kind, record.value, f"the {name}")
    if only and name in _LESSONS and _subject_of(value) != only:
        raise InputError(_NOT_ITS_OWN)
    if isinstance(value, WholeProcedure) and value.procedure.is_global:
        session.access.require_everywhere("importing a global procedure")
    if isinstance(value, WholeRule) and value.rule.is_global:
        if record.subject:
            raise InputError("a subject's rule cannot be global")
        session.access.require_everywhere("importing a global rule")
    return name, _cleaned(session, value)


def _cleaned(session: Session, value: object) -> object:
    """The value redacted, but for keys and names, which would pass for secrets if random."""
    cleaned = session.clean_value(value)
    if isinstance(value, Fact) and isinstance(cleaned, Fact):
        return replace(cleaned, key=session.clean(value.key))
    if isinstance(value, WholeTask) and isinstance(cleaned, WholeTask):
        cleaned.task.key = session.clean(value.task.key)
    if subject := _subject_of(value):  # a name is stored as it is, whatever it looks like
        if isinstance(cleaned, WholeProcedure):
            cleaned.procedure.subject = subject
        elif isinstance(cleaned, Fix):
            return replace(cleaned, subject=subject)
    return cleaned
