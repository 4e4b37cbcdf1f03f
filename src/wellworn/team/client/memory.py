"""A memory on a server, as far as `api.protocols.AnyMemory` goes."""

from __future__ import annotations

import builtins
from collections.abc import Iterable, Mapping
from typing import Any
from urllib.parse import quote
from uuid import UUID

from wellworn.errors import InputError
from wellworn.lessons.forbidding import forbids
from wellworn.model.advice import Advice
from wellworn.model.fix import Fix, FixOffer
from wellworn.model.instant import parse_time, sortable_time
from wellworn.model.procedure import Procedure
from wellworn.model.report import LearnReport
from wellworn.model.rule import Rule, RuleVersion
from wellworn.model.selection import Erased
from wellworn.store import sign_cache
from wellworn.team.client.link import Link
from wellworn.team.wire.lessons import (
    MAX_PAGE,
    FixAdvice,
    FixList,
    Forgotten,
    ProcedureList,
    RuleHistory,
    RuleList,
    Saved,
    SavedList,
)


class _Remote:
    def __init__(self, link: Link) -> None:
        self._link = link

    def _rate(self, of: str, id: UUID | str, helped: bool, details: Mapping[str, Any]) -> UUID:
        rating = {"of": of, "id": str(id), "helped": helped, **details}
        return self._link.call("POST", "/v1/ratings", Saved, rating).id

    def _set_retired(self, things: str, id: UUID | str, retired: bool) -> UUID:
        path = f"/v1/{things}/{_segment(id)}"
        return self._link.change("PATCH", path, {"retired": retired})

    def _release(self, of: str, id: UUID | str, if_version: int | None) -> UUID:
        release = {"of": of, "id": str(id), "if_version": if_version}
        return self._link.change("POST", "/v1/releases", release)

    def _paged(
        self, things: str, answer: type, limit: int | None = None, offset: int = 0, **options: Any
    ) -> list[Any]:
        client, wanted = self._link.client(), {k: v for k, v in options.items() if v is not None}
        found: list[Any] = []
        while size := MAX_PAGE if limit is None else min(MAX_PAGE, limit - len(found)):
            query = {**wanted, "limit": size, "offset": offset + len(found)}
            found += (page := getattr(client.call("GET", f"/v1/{things}", answer, **query), things))
            if len(page) < size:
                break
        return found


def _segment(id: UUID | str) -> str:
    return quote(str(id), safe="", errors="replace")


class RemoteMemory(_Remote):
    def __repr__(self) -> str:
        return f"Memory({self._link.address!r}, project={self.project!r})"

    def close(self) -> None:
        """Nothing stays open."""

    @property
    def project(self) -> str:
        return self._link.scope.project

    def scope(self, *, subject: str | None = None) -> RemoteMemory:
        return RemoteMemory(self._link.for_subject(subject or self._link.scope.subject))

    @property
    def procedures(self) -> _RemoteProcedures:
        return _RemoteProcedures(self._link)

    @property
    def fixes(self) -> _RemoteFixes:
        return _RemoteFixes(self._link)

    @property
    def rules(self) -> _RemoteRules:
        return _RemoteRules(self._link)

    def learn(self, sources: Any = None, *, on_progress: Any = None) -> LearnReport:
        from wellworn.team.client.delivery import Delivery

        self._link.token().access.require("write", "learning")
        try:
            return Delivery(self._link).take(sources, on_progress)
        finally:
            sign_cache.drop(self._link.address)

    def recall(self, text: str, limit: int = 3, **options: Any) -> Advice:
        if options.get("budget") is None:
            options["budget"] = self._link.settings.budget
        request = {"text": self._link.excerpt(text), "limit": limit, **options}
        return self._link.call("POST", "/v1/recall", Advice, request)

    def open_hint(self, offer_id: UUID | str) -> Procedure:
        return self._link.call("POST", f"/v1/hints/{_segment(offer_id)}/open", Procedure)

    def rate(self, offer_id: UUID | str, helped: bool, **details: Any) -> None:
        self._rate("offer", offer_id, helped, details)

    def forget(self, **which: Any) -> builtins.list[Erased]:
        text = which.get("text")
        # Its mark stands for every other such value too, and would erase them all.
        if text and (sent := self._link.redactor.text(text)) != text and "[" in sent:
            raise InputError(
                "secrets and e-mail addresses are not sent to a server, so it cannot look for "
                "this one; give other words of what is to be forgotten"
            )
        for end in ("since", "until"):
            which[end] = (
                None if which.get(end) is None else sortable_time(parse_time(which[end], end))
            )
        return self._link.call("POST", "/v1/forget", Forgotten, which).erased


class _RemoteProcedures(_Remote):
    def add_many(self, items: Iterable[Any]) -> builtins.list[Procedure]:
        saved = self._link.call(
            "POST", "/v1/batches/procedures", SavedList, {"procedures": [*items]}
        )
        return [self.get(id) for id in saved.ids]

    def get(self, id: UUID | str) -> Procedure:
        return self._link.call("GET", f"/v1/procedures/{_segment(id)}", Procedure)

    def list(self, *, kind: Any = "method", **options: Any) -> builtins.list[Procedure]:
        return self._paged("procedures", ProcedureList, kind=kind, **options)

    def rate(self, id: UUID | str, helped: bool, **details: Any) -> Procedure:
        return self.get(self._rate("procedure", id, helped, details))

    def retire(self, id: UUID | str) -> Procedure:
        return self.get(self._set_retired("procedures", id, True))

    def revive(self, id: UUID | str) -> Procedure:
        return self.get(self._set_retired("procedures", id, False))

    def release(self, id: UUID | str, *, if_version: int | None = None) -> Procedure:
        return self.get(self._release("procedure", id, if_version))


class _RemoteRules(_Remote):
    def add(self, text: str, command: str | None = None, **options: Any) -> Rule:
        new = {"text": text, "command": command, **options}
        return self.get(self._link.change("POST", "/v1/rules", new))

    def get(self, id: UUID | str) -> Rule:
        return self._link.call("GET", f"/v1/rules/{_segment(id)}", Rule)

    def list(self, *, retired: bool = False) -> builtins.list[Rule]:
        return self._link.client().call("GET", "/v1/rules", RuleList, retired=retired).rules

    def against(self, command: str) -> builtins.list[Rule]:
        return [rule for rule in self.list() if rule.command and forbids(rule, command)]

    def history(self, id: UUID | str) -> builtins.list[RuleVersion]:
        return self._link.call("GET", f"/v1/rules/{_segment(id)}/versions", RuleHistory).versions

    def edit(self, id: UUID | str, **changes: Any) -> Rule:
        return self.get(self._link.change("PATCH", f"/v1/rules/{_segment(id)}", changes))

    def confirm(self, id: UUID | str) -> Rule:
        return self.edit(id, confirmed=True)

    def share(self, id: UUID | str, shared: bool = True) -> Rule:
        return self.edit(id, shared=shared)

    def make_global(self, id: UUID | str, everywhere: bool = True) -> Rule:
        return self.edit(id, everywhere=everywhere)

    def retire(self, id: UUID | str) -> Rule:
        return self.edit(id, retired=True)

    def revive(self, id: UUID | str) -> Rule:
        return self.edit(id, retired=False)

    def forget(self, id: UUID | str) -> None:
        self._link.call("POST", "/v1/forget", Forgotten, {"id": str(self.get(id).id)})


class _RemoteFixes(_Remote):
    def find(self, output: str = "", **options: Any) -> builtins.list[FixOffer]:
        request = {"output": self._link.excerpt(output), **options}
        return self._link.call("POST", "/v1/recall/fixes", FixAdvice, request).fixes

    def foresee(self, command: str, **options: Any) -> builtins.list[FixOffer]:
        request = {"command": self._link.excerpt(command), **options}
        return self._link.call("POST", "/v1/recall/command", FixAdvice, request).fixes

    def add(self, error: str, remedy: str, **options: Any) -> Fix:
        new = {"error": error, "remedy": remedy, **options}
        return self.get(self._link.call("POST", "/v1/fixes", Saved, new).id)

    def get(self, id: UUID | str) -> Fix:
        return self._link.call("GET", f"/v1/fixes/{_segment(id)}", Fix)

    def rate(self, id: UUID | str, helped: bool, **details: Any) -> Fix:
        return self.get(self._rate("fix", id, helped, details))

    def edit(self, id: UUID | str, **changes: Any) -> Fix:
        return self.get(self._link.call("PATCH", f"/v1/fixes/{_segment(id)}", Saved, changes).id)

    def list(self, **options: Any) -> builtins.list[Fix]:
        return self._paged("fixes", FixList, **options)

    def retire(self, id: UUID | str) -> Fix:
        return self.get(self._set_retired("fixes", id, True))

    def revive(self, id: UUID | str) -> Fix:
        return self.get(self._set_retired("fixes", id, False))

    def release(self, id: UUID | str, *, if_version: int | None = None) -> Fix:
        return self.get(self._release("fix", id, if_version))
