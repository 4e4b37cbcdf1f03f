"""`memory.skills`"""

from __future__ import annotations

import os
from collections.abc import Iterable
from uuid import UUID

from wellworn.api.procedures import Procedures
from wellworn.api.skills.exports import Exported, export_folders, export_section
from wellworn.api.skills.imports import Imported, load
from wellworn.errors import FormatError, InputError
from wellworn.model.arguments import checked_list, checked_path
from wellworn.model.context import MANUAL_ONLY
from wellworn.model.procedure import Procedure
from wellworn.model.standing import IN_USE
from wellworn.session import Session

PROOFS = 2
"""Runs in which it was seen to work, and good ratings, together. Once can be luck."""

PathLike = str | os.PathLike[str]


class Skills:
    """Procedures to and from the Markdown files that agents read by themselves."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def proven(self) -> list[Procedure]:
        """The live methods that have worked twice or more and mostly do, best proven first."""
        found = [
            procedure
            for procedure in Procedures(self._session).list()
            if procedure.status == "live" and procedure.steps and _is_proven(procedure)
        ]
        return sorted(found, key=_proofs, reverse=True)

    def export(
        self,
        path: PathLike,
        *,
        ids: Iterable[UUID | str] | None = None,
        prune: bool = False,
        dry_run: bool = False,
    ) -> list[Exported]:
        """Write the proven procedures, or those with these `ids`.

        A `path` that ends in `.md` gets a marked section; any other is a folder of Agent Skills.
        `prune` also removes what we exported there before and have not chosen this time.
        """
        target = checked_path(path, "path")
        chosen = self.proven() if ids is None else self._named(ids)
        write = export_section if target.suffix.lower() == ".md" else export_folders
        # Clients mark a manual skill each in their own way, and some would pick it anyhow.
        manual = [each.id for each in chosen if MANUAL_ONLY in each.context.tags]
        skipped = [Exported(target, "skipped", id, f"it is tagged {MANUAL_ONLY}") for id in manual]
        chosen = [each for each in chosen if each.id not in manual]
        try:
            return write(self._session, target, chosen, prune=prune, dry_run=dry_run) + skipped
        except OSError as error:
            place = error.filename or target
            raise FormatError(f"{place}: cannot be written: {error.strerror}") from error

    def load(
        self, paths: PathLike | Iterable[PathLike], *, dry_run: bool = False
    ) -> list[Imported]:
        """Save the procedures in SKILL.md files and Markdown runbooks, or in folders of them."""
        each = [paths] if isinstance(paths, str | os.PathLike) else checked_list(paths, "paths")
        return load(self._session, [checked_path(path, "a path") for path in each], dry_run=dry_run)

    def _named(self, ids: Iterable[UUID | str]) -> list[Procedure]:
        each = [ids] if isinstance(ids, str | UUID) else checked_list(ids, "ids")
        found = map(Procedures(self._session).get, each)
        chosen = list({procedure.id: procedure for procedure in found}.values())
        for procedure in chosen:
            if procedure.kind == "caution" or procedure.status not in IN_USE or not procedure.steps:
                raise InputError(f"{procedure.goal!r} is not a live method with steps to export")
        return chosen


def _proofs(procedure: Procedure) -> int:
    return procedure.support.verified + procedure.standing.successes


def _is_proven(procedure: Procedure) -> bool:
    return _proofs(procedure) >= PROOFS and procedure.standing.trust >= 0.5
