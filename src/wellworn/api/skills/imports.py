"""Saving the procedures of skills and runbooks. Reading a file again is no further evidence."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from wellworn.api.procedures import Procedures
from wellworn.api.session import Session
from wellworn.errors import InputError
from wellworn.formats.skills import files
from wellworn.formats.skills.reading import Draft, drafts_in
from wellworn.model.content import Content
from wellworn.model.ids import derived_id
from wellworn.model.procedure import Procedure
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


def load(session: Session, paths: Sequence[Path], *, dry_run: bool) -> list[Imported]:
    """A file that cannot be read is named in the report, and the rest are kept."""
    report: list[Imported] = []
    for path in paths:
        found = list(files.markdown_files(path))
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
    if not dry_run:
        session.index.catch_up(session.project)
    return report


def _load_file(session: Session, file: Path, dry_run: bool) -> list[Imported]:
    drafts = list(_identified(session, file, drafts_in(file, files.read_text(file))))
    with session.read() if dry_run else session.write() as tx:
        planned = [_plan(session, tx, file, draft, procedure) for draft, procedure in drafts]
        return planned if dry_run else [_carry_out(session, each) for each in planned]


def _identified(
    session: Session, file: Path, drafts: list[Draft]
) -> Iterator[tuple[Draft, Procedure]]:
    """The id comes from the place in the project, so a changed runbook makes a new version."""
    place, root = file.resolve(), session.root
    source = place.relative_to(root) if root and place.is_relative_to(root) else place
    seen = Counter[str]()
    for draft in drafts:
        given = _telling(draft) | {"name": draft.name}
        content = session.clean_value(Content.parse(given, repr(draft.goal)))
        seen[key := content.name or content.goal] += 1
        own = derived_id("imported", source.as_posix(), key, seen[key])
        id = draft.mark.procedure if draft.mark else own
        yield draft, content.applied_to(Procedure(id=id, goal=content.goal))


def _plan(session: Session, tx: Transaction, file: Path, draft: Draft, new: Procedure) -> Imported:
    project = session.project
    if forgotten.holds(tx, project, new.id):
        return Imported(file, "skipped", reason="its procedure was forgotten")
    if (known := procedures.stored(tx, project, new.id)) is None:
        if twin := procedures.stored_twin(tx, project, new):
            return Imported(file, "unchanged", twin)
        is_taken = new.name and procedures.stored_by_name(tx, project, new.name)
        return Imported(file, "added", replace(new, name="") if is_taken else new)
    # An earlier version counts too: an edit made here since then is not undone.
    told = [_telling(version.content) for version in versions.history(tx, project, known)]
    if (draft.mark and not draft.mark.is_edited) or _telling(Content.of(new)) in told:
        return Imported(file, "unchanged", known)
    if known.graph:
        return Imported(file, "skipped", known, "its procedure has a graph; edit that")
    return Imported(file, "updated", new)


def _carry_out(session: Session, planned: Imported) -> Imported:
    new, group = planned.procedure, Procedures(session)
    if new and planned.change == "added":
        return replace(planned, procedure=group.add_many([new])[0])
    if new and planned.change == "updated":
        note = f"imported from {planned.path.name}"
        changes = _telling(Content.of(new))
        return replace(planned, procedure=group.edit(new.id, note=note, **changes))
    return planned


def _telling(content: Content | Draft) -> dict[str, Any]:
    return {part: getattr(content, part) for part in ("goal", "situation", "steps", "warnings")}
