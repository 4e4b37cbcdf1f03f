"""Writing procedures where agents read them, without touching what is not ours."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal
from uuid import UUID

from wellworn.errors import FormatError
from wellworn.formats.files import errors_naming, write_whole
from wellworn.formats.skills import files, section
from wellworn.formats.skills.writing import ExportMark, mark_of, skill_name, skill_text
from wellworn.model.context import MANUAL_ONLY
from wellworn.model.ids import short_id
from wellworn.model.procedure import Procedure
from wellworn.session import Session
from wellworn.store import forgotten, procedures
from wellworn.utf8 import as_editable_text

MAX_SECTION = 8_000
"""Characters. An instruction file is read in every conversation, whatever its task."""
_SECTION_IS_FULL = f"the section may hold {MAX_SECTION:,} characters; export it as a skill"


@dataclass(frozen=True, slots=True)
class Exported:
    path: Path
    change: Literal["written", "unchanged", "removed", "skipped"]
    procedure_id: UUID | None = None
    reason: str = ""
    """Why it was skipped or removed."""


def export_section(
    session: Session, file: Path, chosen: Sequence[Procedure], *, prune: bool, dry_run: bool
) -> list[Exported]:
    text, held = _read_section(file)
    wanted = {procedure.id: section.entry(procedure) for procedure in chosen}
    reasons = {id: _why_removed(session, id, prune) for id in held if id not in wanted}
    report = [Exported(file, "removed", id, reason) for id, reason in reasons.items() if reason]
    entries = {id: entry for id, entry in held.items() if not reasons.get(id)}
    for id, entry in wanted.items():
        if sum(map(len, (entries | {id: entry}).values())) > MAX_SECTION:
            entries.pop(id, None)
            report.append(Exported(file, "skipped", id, _SECTION_IS_FULL))
        else:
            entries[id] = entry
            report.append(Exported(file, "unchanged" if held.get(id) == entry else "written", id))
    if entries != held and not dry_run:
        _write(file, section.with_section(text, list(entries.values())))
    return report


def _read_section(file: Path) -> tuple[str, dict[UUID, str]]:
    content = files.read_bytes(file) if file.exists() else b""
    with errors_naming(file):
        text = as_editable_text(content)
        return text, section.entries_in(text)


def export_folders(
    session: Session, folder: Path, chosen: Sequence[Procedure], *, prune: bool, dry_run: bool
) -> list[Exported]:
    if folder.exists() and not folder.is_dir():
        raise FormatError(f"{folder}: give a folder for skills, or a file whose name ends in .md")
    ours = dict(_our_skills(folder))
    homes = {mark.procedure: file for file, mark in ours.items()}
    report: list[Exported] = []
    for procedure in chosen:
        taken = {each.path for each in report}
        file = homes.get(procedure.id) or _new_home(folder, procedure, taken)
        report.append(_export(file, procedure, ours.get(file), dry_run))
    wanted = {procedure.id for procedure in chosen}
    for file, mark in ours.items():
        if mark.procedure in wanted:
            continue
        if reason := _why_removed(session, mark.procedure, prune):
            report.append(_remove(file, mark, reason, dry_run))
    return report


def _our_skills(folder: Path) -> Iterator[tuple[Path, ExportMark]]:
    for file in sorted(folder.glob(f"*/{files.SKILL_FILE}")):
        if file.is_symlink() or file.parent.is_symlink():
            continue  # it lives elsewhere, and is kept up from there
        try:
            mark = mark_of(files.read_text(file))
        except FormatError:
            continue  # we write nothing that we cannot read
        if mark:
            yield file, mark


def _new_home(folder: Path, procedure: Procedure, taken: set[Path]) -> Path:
    name = skill_name(procedure)
    file = folder / name / files.SKILL_FILE
    # A skill that has the procedure's own name is most likely where it was imported from.
    if file in taken or (os.path.lexists(file.parent) and name != procedure.name):
        return folder / f"{name}-{short_id(procedure.id)}" / files.SKILL_FILE
    return file


def _export(file: Path, procedure: Procedure, mark: ExportMark | None, dry_run: bool) -> Exported:
    if os.path.lexists(file.parent) and not (mark and mark.procedure == procedure.id):
        return Exported(file, "skipped", procedure.id, "another skill has this name")
    if mark and mark.is_edited:
        reason = "it was edited by hand; import it to keep the edit, then delete it"
        return Exported(file, "skipped", procedure.id, reason)
    text = skill_text(procedure, file.parent.name)
    if mark and files.read_text(file) == text:
        return Exported(file, "unchanged", procedure.id)
    if not dry_run:
        _write(file, text)
    return Exported(file, "written", procedure.id)


def _why_removed(session: Session, procedure_id: UUID, prune: bool) -> str:
    """Of an earlier export that is not chosen this time; empty if it stays."""
    return _why_outdated(session, procedure_id) or ("it was pruned" if prune else "")


def _why_outdated(session: Session, procedure_id: UUID) -> str:
    """Nothing for one that this memory never had: a teammate may have exported it."""
    with session.read() as tx:
        known = procedures.get_many(tx, session.project, [procedure_id]).get(procedure_id)
        if known is None:
            is_gone = forgotten.contains(tx, session.project, procedure_id)
            return "its procedure was forgotten" if is_gone else ""
    if MANUAL_ONLY in known.context.tags:
        return f"its procedure is tagged {MANUAL_ONLY}"
    if known.kind == "caution":
        return "its procedure keeps failing"
    return "" if known.status == "live" else f"its procedure is {known.status}"


def _remove(file: Path, mark: ExportMark, reason: str, dry_run: bool) -> Exported:
    if mark.is_edited:
        return Exported(file, "skipped", mark.procedure, f"{reason}, but it was edited by hand")
    if not dry_run:
        file.unlink()
        if not any(file.parent.iterdir()):
            file.parent.rmdir()
    return Exported(file, "removed", mark.procedure, reason)


def _write(file: Path, text: str) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    write_whole(file, text)
