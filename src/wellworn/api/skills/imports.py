"""Saving the procedures of skills and runbooks. Reading a file again is no further evidence."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from wellworn.api.procedures import Procedures
from wellworn.errors import InputError
from wellworn.formats.skills import files
from wellworn.formats.skills.drafts import Draft
from wellworn.formats.skills.reading import drafts_in
from wellworn.lessons.content import Content
from wellworn.model.context import MANUAL_ONLY
from wellworn.model.ids import derived_id
from wellworn.model.procedure import Procedure
from wellworn.session import Session
from wellworn.store import forgotten, procedures, versions
from wellworn.store.dialect import Transaction

_NO_STEPS = "it has no steps: no numbered list, checklist or block of code"


@dataclass(frozen=True, slots=True)
class Imported:
    path: Path
    change: Literal["added", "updated", "unchanged", "skipped", "failed"]
    procedure: Procedure | None = None
    reason: str = ""
    """Why it was skipped, or failed."""
    left_out: tuple[str, ...] = ()
    """What of the file, or of the folder that was named, was not imported. Given once."""


def load(session: Session, paths: Sequence[Path], *, dry_run: bool) -> list[Imported]:
    """A file that cannot be read is named in the report, and the rest are kept."""
    report: list[Imported] = []
    for path in paths:
        others: list[Path] = []
        found = list(files.markdown_files(path, others))
        if not found:
            report.append(Imported(path, "failed", reason="it holds no Markdown file"))
        for file in found:
            try:
                saved = _load_file(session, file, dry_run)
            except InputError as error:
                saved = [Imported(file, "failed", reason=str(error).removeprefix(f"{file}: "))]
            # In a folder, a page of prose is nothing unusual.
            report += saved or [
                Imported(file, "failed" if file == path else "skipped", None, _NO_STEPS)
            ]
        if found and others:
            unread = f"what is not Markdown in {path}: {files.names_text(others)}"
            report[-1] = replace(report[-1], left_out=(*report[-1].left_out, unread))
    if not dry_run:
        session.index.catch_up(session.project)
    return report


def _load_file(session: Session, file: Path, dry_run: bool) -> list[Imported]:
    left_out: list[str] = []
    drafts = drafts_in(file, files.read_text(file), left_out)
    if drafts and files.is_skill(file) and (beside := files.files_beside(file)):
        names = files.names_text(beside)
        left_out.append(f"the files beside it, which the procedure names: {names}")
        if not drafts[0].mark:
            folder = _place(session, file).parent
            if folder.is_relative_to(Path.home()):  # the procedure may be shared
                folder = "~" / folder.relative_to(Path.home())
            drafts[0].warnings.append(f"This skill's files are in {folder.as_posix()}: {names}")
    identified = list(_identified(session, file, drafts))
    with session.read() if dry_run else session.write() as tx:
        planned = [_plan(session, tx, file, draft, procedure) for draft, procedure in identified]
        done = planned if dry_run else [_carry_out(session, each) for each in planned]
    return done[:-1] + [replace(last, left_out=tuple(left_out)) for last in done[-1:]]


def _place(session: Session, file: Path) -> Path:
    """Its path from the project's top folder, if it is in there."""
    place, root = file.resolve(), session.root
    return place.relative_to(root) if root and place.is_relative_to(root) else place


def _identified(
    session: Session, file: Path, drafts: list[Draft]
) -> Iterator[tuple[Draft, Procedure]]:
    """The id comes from the place in the project, so a changed runbook makes a new version."""
    source, seen = _place(session, file), Counter[str]()
    for draft in drafts:
        given = _telling(draft) | {"name": draft.name}
        given["context"] = {"tags": [MANUAL_ONLY] * draft.is_manual}
        content = session.clean_value(Content.parse(given, repr(draft.goal)))
        seen[key := content.name or content.goal] += 1
        own = derived_id("imported", source.as_posix(), key, seen[key])
        own = derived_id(session.scope.subject, own) if session.scope.subject else own
        id = draft.mark.procedure if draft.mark else own
        yield draft, content.applied_to(Procedure(id=id, goal=content.goal))


def _plan(session: Session, tx: Transaction, file: Path, draft: Draft, new: Procedure) -> Imported:
    project, subject = session.project, session.scope.subject
    if forgotten.contains(tx, project, new.id):
        return Imported(file, "skipped", reason="its procedure was forgotten")
    if (known := procedures.stored_visible(tx, session.scope, new.id)) is None:
        if twin := procedures.stored_duplicate(tx, project, replace(new, subject=subject)):
            if _is_manual(new) and not _is_manual(twin):
                return Imported(file, "updated", _marked(twin, manual=True))
            return Imported(file, "unchanged", twin)
        is_taken = new.name and procedures.stored_by_name(tx, project, new.name, subject)
        return Imported(file, "added", replace(new, name="") if is_taken else new)
    # An earlier version counts too: an edit made here since then is not undone.
    told = [version.content for version in versions.history(tx, project, known)]
    is_told = any(
        (_telling(each), _is_manual(each)) == (_telling(Content.of(new)), draft.is_manual)
        for each in told
    )
    if is_told or (draft.mark and not draft.mark.is_edited):
        return Imported(file, "unchanged", known)
    if known.graph:
        return Imported(file, "skipped", known, "its procedure has a graph; edit that")
    return Imported(file, "updated", _marked(replace(new, context=known.context), draft.is_manual))


def _is_manual(item: Content | Procedure) -> bool:
    return MANUAL_ONLY in item.context.tags


def _marked(procedure: Procedure, manual: bool) -> Procedure:
    tags = [tag for tag in procedure.context.tags if tag != MANUAL_ONLY] + [MANUAL_ONLY] * manual
    return replace(procedure, context=replace(procedure.context, tags=tags))


def _carry_out(session: Session, planned: Imported) -> Imported:
    new, group = planned.procedure, Procedures(session)
    if new and planned.change == "added":
        return replace(planned, procedure=group.add_many([new])[0])
    if new and planned.change == "updated":
        note = f"imported from {planned.path.name}"
        changes = _telling(Content.of(new))
        changes["context"] = new.context
        return replace(planned, procedure=group.edit(new.id, note=note, **changes))
    return planned


def _telling(content: Content | Draft) -> dict[str, Any]:
    return {part: getattr(content, part) for part in ("goal", "situation", "steps", "warnings")}
