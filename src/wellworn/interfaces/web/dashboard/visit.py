"""`Visit` is one request to one page. `Host` is what a page needs from its server."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Literal, NamedTuple, TypeVar
from urllib.parse import quote, urlencode

from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from wellworn.api.memory import Memory, session_of
from wellworn.browsing import lists, votes
from wellworn.interfaces.web.dashboard.forms import Form
from wellworn.interfaces.web.dashboard.rendering import render, root_of
from wellworn.model.access import Role
from wellworn.model.fix import Fix
from wellworn.model.procedure import Procedure
from wellworn.session import Session
from wellworn.store.paging import Listing

T = TypeVar("T")

_SCOPE = ("project", "subject")


class HookFailure(NamedTuple):
    at: datetime
    where: str
    problem: str
    recovered: bool = False
    """That hook has worked since."""


@dataclass(frozen=True, slots=True)
class Host:
    memory_for: Callable[[Request, str | None], Memory]
    """The memory that this request may use, in the project that it names or else a default one.

    Its session's `access` gives the role and the projects. It is called in a worker thread.
    """
    hook_failures: Callable[[], Sequence[HookFailure]] = tuple
    """The latest, newest first. Only a host on the agent's own machine knows of any."""
    sign_out: str = ""
    """The address to post to for signing out, if there is such a thing."""


class PageRoute(NamedTuple):
    method: Literal["GET", "POST"]
    path: str
    answer: Callable[[Visit], Response]
    role: Role = "read"


@dataclass(frozen=True)
class Visit:
    host: Host
    request: Request
    memory: Memory
    query: Form
    form: Form

    @classmethod
    def of(cls, host: Host, request: Request, form: Form) -> Visit:
        query = Form(request.query_params.multi_items())
        memory = host.memory_for(request, query.text("project") or None)
        if subject := query.text("subject"):
            memory = memory.scope(subject=subject)
        return cls(host, request, memory, query, form)

    @property
    def session(self) -> Session:
        return session_of(self.memory)

    @property
    def id(self) -> str:
        """The id in the address."""
        return str(self.request.path_params["id"])

    @cached_property
    def scope(self) -> dict[str, str]:
        """The query parameters that every link carries along."""
        named = {name: value for name in _SCOPE if (value := self.query.text(name))}
        # On a server a link is passed on, to someone whose first project may be another.
        return {"project": self.memory.project, **named} if self.host.sign_out else named

    @cached_property
    def projects(self) -> list[str]:
        return lists.projects(self.session)

    @cached_property
    def subjects(self) -> list[str]:
        return lists.some_subjects(self.session)

    def listed(self, source: lists.ItemLoader[T], listing: Listing) -> lists.Page[T]:
        """The page of a list that the address asks for."""
        search, after = self.query.text("q"), self.query.text("after")
        return lists.page(self.session, source, listing, search=search, after=after)

    def shelves(
        self, template: str, source: lists.ItemLoader[T], shelves: Mapping[str, Listing]
    ) -> Response:
        """A list with a tab for each shelf, of which the first is the default."""
        shelf, counts = self.query.choice("shelf", shelves), lists.counts(self.session, shelves)
        page = self.listed(source, shelves[shelf])
        return self.page(template, shelf=shelf, counts=counts, page=page)

    def rate(self, lesson: Procedure | Fix) -> None:
        """Rate the offer that the form names, or else vote on the lesson itself."""
        helped, reason = self.form.yes("helped"), self.form.text("reason")
        if offer := self.form.text("offer"):
            self.memory.rate(offer, helped, reason=reason)
        else:
            votes.cast(self.session, lesson, helped, reason)

    def may_change(self, procedure: Procedure) -> bool:
        return self.may_share if procedure.is_global else self.may("write")

    @property
    def may_share(self) -> bool:
        return self.session.access.is_global_admin

    @property
    def may_erase_own(self) -> bool:
        """Whether the episodes and tasks in view may be forgotten."""
        return bool(self.session.scope.person) or self.may("admin")

    def may(self, role: Role) -> bool:
        return self.session.access.allows(role)

    def url(self, *path: object, **query: object) -> str:
        given = {name: value for name, value in {**self.scope, **query}.items() if value}
        address = "/".join([root_of(self.request), *(quote(str(p), safe="") for p in path or [""])])
        return f"{address}?{urlencode(given)}" if given else address

    def here(self, **changes: object) -> str:
        """This list's first page, with some of its options changed."""
        passing = ("token", "done", "redacted", "after")
        kept = {k: v for k, v in self.request.query_params.items() if k not in passing}
        return f"?{urlencode({k: v for k, v in {**self.scope, **kept, **changes}.items() if v})}"

    def page(self, template: str, *, status: int = 200, **values: object) -> Response:
        root = root_of(self.request)
        return HTMLResponse(
            render(template, visit=self, root=root, status=status, **values), status
        )

    def redirect(self, *path: object, done: str, **query: object) -> Response:
        """Redirect after a change. `done` names a notice in `parts/notices.html`."""
        return RedirectResponse(self.url(*path, done=done, **query), 303)

    def saved(self, *path: object, done: str, redacted: bool = False) -> Response:
        """Redirect after storing typed text, and say if a secret was taken out of it."""
        redacted = redacted or any(
            self.session.clean(t).strip() != t.strip() for t in self.form.values()
        )
        return self.redirect(*path, done=done, redacted="yes" * redacted)

    def download(self, name: str, text: str, media_type: str) -> Response:
        headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}"}
        return Response(text, media_type=media_type, headers=headers)
