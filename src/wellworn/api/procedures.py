"""`memory.procedures`"""

from __future__ import annotations

import builtins
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields, replace
from typing import Any
from uuid import UUID, uuid4

from wellworn.curation import actions, ratings, staleness
from wellworn.curation.actions import changeable
from wellworn.curation.sharing import share_procedure
from wellworn.errors import ConflictError, InputError
from wellworn.lessons import lifecycle
from wellworn.lessons.content import Content, Version
from wellworn.maintenance.tidying import merge
from wellworn.model.arguments import checked_choice, checked_count, checked_limit, checked_list
from wellworn.model.codec import from_data, to_builtins
from wellworn.model.context import TaskContext
from wellworn.model.ids import short_id
from wellworn.model.lesson import require_unheld, require_version
from wellworn.model.procedure import Kind, Procedure, ProcedureStep
from wellworn.model.scope import GLOBAL
from wellworn.model.standing import Standing, statuses_listed
from wellworn.recall.request import searched_text
from wellworn.session import Session
from wellworn.store import offers, procedures, silent, standings, versions
from wellworn.store.dialect import Transaction
from wellworn.text.plain import one_line

StepLike = str | ProcedureStep | Mapping[str, Any]


class Procedures:
    """The project's procedures. An `id` is a whole id, the start of one, or a name."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def add(
        self,
        goal: str,
        steps: Sequence[StepLike] = (),
        warnings: Sequence[str] = (),
        *,
        situation: str = "",
        name: str = "",
        context: TaskContext | Mapping[str, Any] | None = None,
        kind: Kind = "method",
    ) -> Procedure:
        """Save a method, or a caution. Saving one again strengthens the one that exists."""
        given = {"goal": goal, "steps": steps, "warnings": warnings, "situation": situation}
        return self.add_many([given | {"name": name, "context": context or {}, "kind": kind}])[0]

    def add_many(self, items: Iterable[Mapping[str, Any] | Procedure]) -> builtins.list[Procedure]:
        """Save all or none. An item is a mapping of `add`'s arguments, or a `Procedure`."""
        items = checked_list(items, "the procedures")
        new = [
            self._prepared(item, f"procedure {number}" if len(items) > 1 else "the procedure")
            for number, item in enumerate(items, 1)
        ]
        with self._session.write(embed=True) as tx:
            saved = [self._save(tx, procedure) for procedure in new]
            for procedure in saved:
                staleness.note_files(self._session, tx, procedure)
            return procedures.with_standings(tx, self._session.project, saved)

    def get(self, id: UUID | str) -> Procedure:
        with self._session.read() as tx:
            return self._judged(tx, self._find(tx, id))

    def list(
        self,
        *,
        kind: Kind | None = "method",
        retired: bool = False,
        held: bool = False,
        limit: int | None = None,
        offset: int = 0,
    ) -> builtins.list[Procedure]:
        """Those in use, or else the retired or the held, oldest first. `kind=None` gives both."""
        checked_choice(kind, "kind", ("method", "caution", None))
        limit, offset = checked_limit(limit), checked_count(offset, "offset")
        statuses = statuses_listed(retired=retired, held=held)
        with self._session.read() as tx:
            listed = procedures.listed(
                tx,
                self._session.project,
                kind=kind,
                statuses=statuses,
                limit=limit,
                offset=offset,
                subject=self._session.scope.subject,
            )
            return [staleness.with_staleness(self._session, tx, procedure) for procedure in listed]

    def edit(
        self, id: UUID | str, *, note: str = "", if_version: int | None = None, **changes: Any
    ) -> Procedure:
        """Change any of `add`'s arguments, as a new version.

        With `if_version`, raise `ConflictError` if that is no longer the present version. The
        steps of a procedure with a graph change with `graphs.set`, or here with `graph=None`.
        """
        note = self._session.clean(note, "the note") or "edited"
        with self._session.write(embed=True) as tx:
            procedure = self._to_change(tx, id)
            require_version("procedure", procedure.version, if_version)
            present = {part.name: getattr(procedure, part.name) for part in fields(Content)}
            content = self._content(present | changes)
            if (
                content.graph
                and "graph" not in changes
                and _actions(content) != _actions(procedure)
            ):
                raise InputError(
                    "this procedure's steps are read from its graph, which is what a guide "
                    "follows: edit the graph instead"
                )
            return self._judged(tx, self._revise(tx, procedure, content, note))

    def history(self, id: UUID | str) -> builtins.list[Version]:
        """Every version, oldest first."""
        with self._session.read() as tx:
            return versions.history(tx, self._session.project, self._find(tx, id))

    def diff(self, id: UUID | str, old: int, new: int) -> str:
        """What changed between two versions, as a unified diff."""
        return actions.diff(self.history(id), old, new)

    def restore(self, id: UUID | str, version: int) -> Procedure:
        """Bring back an earlier version's content, as a new version."""
        with self._session.write(embed=True) as tx:
            content = actions.version_of(self.history(id), version).content
            note = f"restored version {version}"
            return self._judged(tx, self._revise(tx, self._to_change(tx, id), content, note))

    def rate(
        self,
        id: UUID | str,
        helped: bool,
        *,
        reason: str = "",
        reward: float = 0.0,
        prompt: str = "",
        version: int | None = None,
    ) -> Procedure:
        """Rate a procedure that was used without being offered. Each call is one vote.

        `prompt` is the request that it was used for; recall learns from it. `version` is the one
        that was used, if it may have been refined since.
        """
        query = searched_text(self._session.clean(prompt, "the prompt"))
        with self._session.write() as tx:
            procedure = self._find(tx, id)
            if version is not None:
                known = versions.stored(tx, self._session.project, procedure)
                procedure = replace(procedure, version=actions.version_of(known, version).number)
            actions.rate(self._session, tx, procedure, (helped, reason, reward), query)
            return self.get(procedure.id)

    def merge(self, keep: UUID | str, other: UUID | str) -> Procedure:
        """Give one procedure the other's warnings, sources and ratings, and retire the other."""
        return merge(self._session, keep, other)

    def retire(self, id: UUID | str) -> Procedure:
        """Stop offering it. `revive` undoes this."""
        with self._session.write(embed=True) as tx:
            return self._judged(tx, actions.retire(self._session, tx, self._to_change(tx, id)))

    def revive(self, id: UUID | str) -> Procedure:
        with self._session.write(embed=True) as tx:
            return self._judged(tx, actions.revive(self._session, tx, self._to_change(tx, id)))

    def release(self, id: UUID | str, *, if_version: int | None = None) -> Procedure:
        """Offer a held procedure, exactly as it reads now. That is for a person to decide."""
        with self._session.write(embed=True) as tx:
            procedure = self._to_change(tx, id)
            return self._judged(tx, actions.release(self._session, tx, procedure, if_version))

    def pin(self, id: UUID | str, pinned: bool = True) -> Procedure:
        """A pinned procedure is offered with every recall."""
        with self._session.write(embed=True) as tx:
            scope, procedure = self._session.scope, self._to_change(tx, id)
            if procedure.pinned != bool(pinned):
                procedure = versions.own_version(tx, scope, procedure)
            procedure = _with_pin(procedure, bool(pinned), scope.actor)
            procedures.put(tx, self._session.project, procedure)
            return self._judged(tx, procedure)

    def share(self, id: UUID | str) -> Procedure:
        """Give a subject's own procedure to the project, with placeholders for their values."""
        everyone = Procedures(self._session.for_subject(""))
        with self._session.write(embed=True) as tx:
            if (procedure := self._find(tx, id)).subject:
                procedure = share_procedure(
                    self._session, tx, procedure, lambda new: everyone.add_many([new])[0]
                )
            return everyone.get(procedure.id)

    def make_global(self, id: UUID | str) -> Procedure:
        """Offer it in every project, without what tells of this project's runs and history.

        One that was learned or has earlier versions stays here, retired, and has a new id there.
        """
        self._session.access.require_everywhere("making a procedure global")
        with self._session.write(embed=True) as tx:
            procedure = self._find(tx, id)
            if procedure.subject:
                raise InputError("this procedure is a subject's own; share it first")
            everyone = self._session.for_subject("")
            shared = procedure if procedure.is_global else _share(everyone, tx, procedure)
            return self._judged(tx, shared)

    def make_local(self, id: UUID | str) -> Procedure:
        """Offer a global procedure in this project only. The global one stays, retired."""
        with self._session.write(embed=True) as tx:
            procedure = self._to_change(tx, id)
            if procedure.is_global:
                procedure = self._own_copy(tx, procedure)
            return self._judged(tx, procedure)

    def forget(self, id: UUID | str) -> None:
        """Erase it for good, with its versions and offers. It will not be learned again."""
        with self._session.write(erase=True) as tx:
            actions.forget(self._session, tx, self._to_change(tx, id))

    def _find(self, tx: Transaction, id: UUID | str) -> Procedure:
        return procedures.find_visible(tx, self._session.scope, id)

    def _to_change(self, tx: Transaction, id: UUID | str) -> Procedure:
        return changeable(self._session, tx, id)

    def _judged(self, tx: Transaction, procedure: Procedure) -> Procedure:
        current = staleness.with_staleness(self._session, tx, procedure)
        return procedures.with_standings(tx, self._session.project, [current])[0]

    def _content(self, given: Mapping[str, Any], what: str = "the procedure") -> Content:
        return self._session.clean_value(Content.parse(given, what)).checked(what)

    def _prepared(self, item: Mapping[str, Any] | Procedure, what: str) -> Procedure:
        if isinstance(item, Procedure):
            procedure = replace(self._session.clean_value(item), is_global=False, replaces=None)
            content = from_data(Content, to_builtins(Content.of(procedure)), what)
            return content.checked(what).applied_to(procedure)
        if not isinstance(item, Mapping):
            raise InputError(f"{what} must be a mapping with a goal, not {type(item).__name__}")
        content = self._content(dict(item), what)
        return content.applied_to(Procedure.new("", "", content.context, []))

    def _save(self, tx: Transaction, new: Procedure) -> Procedure:
        scope = self._session.scope
        new = replace(new, subject=scope.subject)
        if known := procedures.stored_visible(tx, scope, new.id):
            # A copy that was read while it kept failing is a caution by its ratings alone.
            content = replace(
                Content.of(new), kind=known.kind if new.standing.failing else new.kind
            )
            return self._revise(tx, self._to_change(tx, known.id), content, "saved again")
        if twin := procedures.stored_duplicate(tx, scope.project, new):
            return self._strengthen(tx, twin, new)
        if procedures.stored(tx, scope.project, new.id):  # another subject's
            new = replace(new, id=uuid4())
        self._claim_name(tx, new.id, new.name)
        return versions.create(tx, scope, replace(new, standing=Standing()), "added")

    def _strengthen(self, tx: Transaction, twin: Procedure, new: Procedure) -> Procedure:
        if twin.subject != new.subject:  # one subject does not vouch for it to the others
            content = Content.of(twin).completed_by(Content.of(new))
            return self._revise(tx, twin, content, "saved again")
        standings.increment(tx, self._session.project, twin.id, saved_again=1)
        offers.update_trust(tx, self._session.project, twin.id)
        # Somebody now vouches for it, so it no longer depends on the runs that it was learned from.
        kept = lifecycle.as_edited(lifecycle.revived(twin))
        if kept != twin:
            procedures.put(tx, self._session.project, kept)
        content = Content.of(kept).completed_by(Content.of(new))
        return self._revise(tx, kept, content, "saved again")

    def _own_copy(self, tx: Transaction, shared: Procedure) -> Procedure:
        session, project = self._session, self._session.project
        actions.retire(session, tx, replace(shared, name=""))
        own = replace(lifecycle.revived(shared), id=uuid4(), is_global=False, version=1)
        # Making it global may have left the original here, with its sources and history.
        if (twin := procedures.stored_duplicate(tx, project, own)) and twin.status == "retired":
            twin = actions.revive(session, tx, twin)
            return self._revise(tx, twin, Content.of(own), "made local")
        self._claim_name(tx, own.id, own.name)
        standings.put(tx, project, own.id, standings.get(tx, project, shared.id))
        silent.add_copy(tx, project, shared, own.id)
        return versions.create(tx, session.scope, own, "made local")

    def _revise(
        self, tx: Transaction, procedure: Procedure, content: Content, note: str
    ) -> Procedure:
        if content.name != procedure.name:
            self._claim_name(tx, procedure.id, content.name)
        revised = versions.revise(tx, self._session.scope, procedure, content, note)
        staleness.note_files(self._session, tx, revised)
        return revised

    def _claim_name(self, tx: Transaction, claimant: UUID, name: str) -> None:
        scope = self._session.scope
        holder = procedures.stored_by_name(tx, scope.project, name, scope.subject) if name else None
        if holder and holder.id != claimant and not holder.is_global:
            raise ConflictError(f"a procedure is already called {name!r}; edit or refine that one")


def _with_pin(procedure: Procedure, pinned: bool, actor: str) -> Procedure:
    by = procedure.pinned_by if procedure.pinned else actor
    return lifecycle.with_updated_at(
        replace(procedure, pinned=pinned, pinned_by=by if pinned else "")
    )


def _share(session: Session, tx: Transaction, procedure: Procedure) -> Procedure:
    project = session.project
    require_unheld(lifecycle.revived(procedure))
    tx.lock(GLOBAL)
    shared = replace(procedure, is_global=True, cues=[], source_episodes=[])
    # Any project may learn or import a procedure with this id, which the global one would shadow.
    moves = procedure.origin == "written" and procedure.version == 1
    moves = moves and not silent.sources_of(tx, project, procedure)
    if moves and not procedures.stored(tx, GLOBAL, procedure.id):
        versions.delete(tx, project, procedure)
    else:
        actions.retire(session, tx, replace(procedure, name=""))
        shared = replace(shared, id=uuid4(), origin="written", version=1, source_patterns=[])
        standing = replace(standings.get(tx, project, procedure.id), reason="")
        standings.put(tx, project, shared.id, standing)
    twin = procedures.stored_duplicate(tx, GLOBAL, shared)
    if twin and Content.of(twin) == Content.of(shared):
        silent.add_copy(tx, project, procedure, twin.id)
        return actions.revive(session, tx, twin)
    silent.add_copy(tx, project, procedure, shared.id)
    return versions.create(tx, session.scope, shared, "made global")


def _actions(told: Content | Procedure) -> list[str]:
    return [one_line(step.action) for step in told.steps]


def open_hint(session: Session, offer_id: UUID | str) -> Procedure:
    with session.read() as tx:
        offer = offers.get(tx, session.scope, offer_id)
    if offer.kind == "fix":
        raise InputError(f"the offer {short_id(offer.id)} is of a fix, which has nothing to open")
    procedure = Procedures(session).get(offer.item_id)
    require_unheld(procedure)
    ratings.mark_opened(session, offer.id)
    return procedure
