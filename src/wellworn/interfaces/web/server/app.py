"""The server as an ASGI app. All that it knows is in the store, so any number can share one."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial
from http import HTTPMethod
from typing import Any

from anyio import create_task_group, sleep, to_thread
from mcp.server.streamable_http_manager import StreamableHTTPASGIApp, StreamableHTTPSessionManager
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Mount, Route

from wellworn.api.memory import Memory, session_of, view_of
from wellworn.errors import InputError, StoreError, WellwornError
from wellworn.interfaces.mcp.server import build_server
from wellworn.interfaces.web.dashboard.app import create_app as create_dashboard
from wellworn.interfaces.web.dashboard.visit import Host
from wellworn.interfaces.web.server import openapi, sign_in
from wellworn.interfaces.web.server.catching_up import CatchingUp
from wellworn.interfaces.web.server.gate import Gate
from wellworn.interfaces.web.server.metrics import Measured, Metrics
from wellworn.interfaces.web.server.operation import Operation, Query, named_project
from wellworn.interfaces.web.server.problems import problem, refusal
from wellworn.interfaces.web.server.rates import Rates
from wellworn.interfaces.web.server.v1 import OPERATIONS
from wellworn.interfaces.web.server.write_queue import WriteQueue
from wellworn.session import Session
from wellworn.team.server import spans, tokens
from wellworn.text import patterns

# Together no more than a store has connections. Writers queue for their project's lock, and with
# threads of their own they cannot hold up a recall.
READING_THREADS, WRITING_THREADS, EMBEDDING_THREADS = 7, 3, 2
_EMPTY_STORE_PROJECT = "default"
_SWEEP_SECONDS = 60
_METHODS = [*HTTPMethod.__members__, "QUERY"]


def create_app(memory: Memory, *, rate: int) -> Starlette:
    """`rate` is the requests that a token may make in a minute."""
    server, metrics = session_of(memory), Metrics()
    if not any(token.status == "live" for token in tokens.listed(memory)):
        raise InputError(
            "the store has no token, and the server answers nobody without one; "
            "make one with `wellworn token create`"
        )
    server.index.is_serving = True
    patterns.compile_all()
    tools = StreamableHTTPSessionManager(
        build_server(lambda context: _tools_memory(context.request, server)),
        json_response=True,
        stateless=True,
    )

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[dict[str, Any]]:
        to_thread.current_default_thread_limiter().total_tokens = READING_THREADS
        async with tools.run(), create_task_group() as chores:
            chores.start_soon(_sweep, server)
            yield {
                "writers": WriteQueue(WRITING_THREADS),
                "catching_up": CatchingUp(EMBEDDING_THREADS),
            }
            chores.cancel_scope.cancel()

    document = openapi.document(OPERATIONS)
    host = Host(lambda request, name: _pages_memory(request, server, name), sign_out="/sign-out")
    app = Starlette(
        routes=[
            Route("/health", _health),
            Route("/metrics", metrics.exposition),
            Route("/openapi.json", lambda _: JSONResponse(document)),
            Route("/sign-in", sign_in.sign_in, methods=["GET", "POST"]),
            Route("/sign-out", sign_in.sign_out, methods=["POST"]),
            Route("/mcp", StreamableHTTPASGIApp(tools)),
            *(_route(server, path) for path in dict.fromkeys(each.path for each in OPERATIONS)),
            Route("/v1/{unknown:path}", _no_such_operation, methods=_METHODS),
            Mount("/", create_dashboard(host)),
        ],
        middleware=[Middleware(Measured, metrics), Middleware(Gate, server, Rates(rate))],
        exception_handlers={WellwornError: _refused, Exception: _fault},
        lifespan=lifespan,
    )
    app.state.server = server
    return app


async def _sweep(server: Session) -> None:
    while True:
        await sleep(_SWEEP_SECONDS)
        with suppress(StoreError):
            await to_thread.run_sync(spans.expire, server)


def _route(server: Session, path: str) -> Route:
    """It takes every method, or a wrong one would go on to the dashboard and get a page."""
    by_method: dict[str, Operation] = {
        each.method: each for each in OPERATIONS if each.path == path
    }

    async def endpoint(request: Request) -> Response:
        if (operation := by_method.get(request.method)) is None:
            allowed = ", ".join(by_method)
            return problem(405, f"this takes {allowed}", {"Allow": allowed})
        body, request.state.postponed = await request.body(), []
        call = partial(operation.answer, server, request, body)
        if operation.role == "read":
            answer = await to_thread.run_sync(call)
        else:
            answer = await request.state.writers.run(named_project(request), call)
        for session in {each.project: each for each in request.state.postponed}.values():
            await request.state.catching_up.after_write(session)
        return operation.response(request, answer)

    return Route(path, endpoint, methods=_METHODS)


def _health(request: Request) -> Response:
    with request.app.state.server.read():
        return JSONResponse({"status": "ok"})


def _no_such_operation(request: Request) -> Response:
    return problem(404, "there is no such operation; /openapi.json lists them")


def _refused(request: Request, error: Exception) -> Response:
    assert isinstance(error, WellwornError)
    return refusal(error)


def _fault(request: Request, error: Exception) -> Response:
    """Starlette raises it again after this answer, and so it is logged."""
    return problem(500, "the server failed; its log says why")


def _tools_memory(request: Any, server: Session) -> Memory:
    return view_of(Query.of(request).session(server, request))


def _pages_memory(request: Request, server: Session, project: str | None) -> Memory:
    token = request.state.token
    if project is None:
        names = token.projects or tokens.projects_held(server) or [_EMPTY_STORE_PROJECT]
        project = names[0]
    return view_of(tokens.session_for(server, token, project))
