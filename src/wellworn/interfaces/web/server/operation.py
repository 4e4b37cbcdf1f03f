"""One operation of the JSON API: what it takes and gives, and how a request becomes a call."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, Any, Literal, Self, cast, get_type_hints
from urllib.parse import unquote

import msgspec
from starlette.requests import Request
from starlette.responses import Response

from wellworn.api.memory import view_of
from wellworn.errors import InputError
from wellworn.formats import limits
from wellworn.model.access import Role
from wellworn.model.codec import from_data, from_json, to_json
from wellworn.model.token import Token
from wellworn.session import Session
from wellworn.team.server import receiving, tokens
from wellworn.team.wire.lessons import PATH_HEADER

KEY_HEADER = "Idempotency-Key"
MAX_KEY_CHARACTERS = 200
_OURS = "wellworn-"
_DEPTH_OF_A_STEP = 5  # the limit on nesting is for a step's input, which lies this far down


class Query(msgspec.Struct, forbid_unknown_fields=True):
    """A misspelt or empty `subject` is refused, or an end user's facts would go to everyone."""

    project: Annotated[
        str, msgspec.Meta(description="May be left out if the token is for one project.")
    ] = ""
    subject: Annotated[
        str,
        msgspec.Meta(min_length=1, description="The end user whose facts, runs and offers to use."),
    ] = ""

    @classmethod
    def of(cls, request: Request) -> Self:
        # For exporters of traces, some of which cannot add a query to an address.
        pairs = [
            (name.removeprefix(_OURS), _header_text(value))
            for name, value in request.headers.items()
            if name.startswith(_OURS) and name != PATH_HEADER.lower()
        ]
        given: dict[str, str] = {}
        for name, value in (*pairs, *request.query_params.multi_items()):
            if given.setdefault(name, value) != value:
                raise InputError(f"the query: `{name}` is given twice, with different values")
        try:
            return msgspec.convert(given, cls, strict=False)
        except msgspec.ValidationError as error:
            raise InputError(f"the query: {error}") from error

    def session(self, server: Session, request: Request) -> Session:
        token, path = request.state.token, unquote(request.headers.get(PATH_HEADER, ""))
        may_move = not request.url.path.endswith("/hook-events")  # a hook cannot wait for that
        session = tokens.session_for(server, token, self.project, path, may_move=may_move)
        return session.for_subject(self.subject)


def named_project(request: Request) -> str:
    """The project as the request or its token spells it, unchecked."""
    given = request.query_params.get("project") or request.headers.get(f"{_OURS}project")
    return str(given or " ".join(request.state.token.projects or ()))


def _header_text(value: str) -> str:
    """Clients send a name percent-encoded, in UTF-8 or in Latin-1, as which it arrives here."""
    with suppress(UnicodeError):
        value = value.encode("latin-1").decode()
    return unquote(value)


@dataclass(frozen=True)
class Operation:
    """The handler's parameters are `memory` or `token`, `query`, `body` and those of the path."""

    method: Literal["GET", "POST", "PUT", "PATCH", "DELETE"]
    path: str
    handler: Callable[..., object]
    role: Role = "read"
    keyed: bool = False
    """Whether sending it twice would write twice, but for an Idempotency-Key."""
    read_body: Callable[[Any], object] | None = None
    """For a body that takes more than a check of its types."""

    @cached_property
    def types(self) -> dict[str, Any]:
        return get_type_hints(self.handler)

    @property
    def template(self) -> str:
        return re.sub(r":\w+}", "}", self.path)

    def answer(self, server: Session, request: Request, body: bytes) -> str:
        """JSON. It blocks, so it belongs in a worker thread."""
        token: Token = request.state.token
        if "token" in self.types:
            return to_json(self.handler(token))
        query = self.types.get("query", Query).of(request)
        session = replace(query.session(server, request), postponed=request.state.postponed)
        session.access.require(self.role, "this")
        given = {"memory": view_of(session), "query": query, **request.path_params}
        if "body" in self.types:
            given["body"] = self.read(request, body)
        arguments = {name: value for name, value in given.items() if name in self.types}

        def run() -> str:
            return to_json(self.handler(**arguments))

        if not (self.keyed and (key := request.headers.get(KEY_HEADER))):
            return run()
        if len(key) > MAX_KEY_CHARACTERS:
            raise InputError(f"an {KEY_HEADER} has at most {MAX_KEY_CHARACTERS} characters")
        asked = to_json([self.path, request.path_params, query.subject, given.get("body")])
        return receiving.once(session, key, asked, run)

    def response(self, request: Request, answer: str) -> Response:
        headers = {"Cache-Control": "no-store"}
        return Response(answer, media_type="application/json", headers=headers)

    def read(self, request: Request, body: bytes) -> object:
        if not body:
            raise InputError("the body is empty; send a JSON object, if only {}")
        data: Any = from_json(cast("type[Any]", Any), body, "the body")
        limits.measure(data, depth=-_DEPTH_OF_A_STEP)
        if self.read_body:
            return self.read_body(data)
        return from_data(self.types["body"], data, "the body")
