"""Prometheus metrics. Labels come from fixed sets, so they hold no project, token or text."""

import time
from http import HTTPMethod

from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from wellworn.errors import MissingExtraError

try:
    import prometheus_client as prometheus
except ImportError as missing:
    raise MissingExtraError("the server", "server") from missing

_NO_ROUTE = "other"
_FAULT = 500


class Metrics:
    def __init__(self) -> None:
        self._registry = registry = prometheus.CollectorRegistry()
        prometheus.ProcessCollector(registry=registry)
        self.requests = prometheus.Counter(
            "wellworn_requests",
            "Requests answered.",
            ["method", "route", "status"],
            registry=registry,
        )
        self.seconds = prometheus.Histogram(
            "wellworn_request_duration_seconds",
            "Time to answer.",
            ["method", "route"],
            registry=registry,
        )
        self.in_progress = prometheus.Gauge(
            "wellworn_requests_in_progress", "Requests being answered.", registry=registry
        )

    def exposition(self, request: Request) -> Response:
        text = prometheus.generate_latest(self._registry)
        return Response(text, media_type="text/plain; version=0.0.4")


class Measured:
    def __init__(self, app: ASGIApp, metrics: Metrics) -> None:
        self._app, self._metrics = app, metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        status, started = _FAULT, time.perf_counter()

        async def send_noting_status(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            with self._metrics.in_progress.track_inprogress():
                await self._app(scope, receive, send_noting_status)
        finally:
            method = scope["method"] if scope["method"] in HTTPMethod.__members__ else _NO_ROUTE
            route = getattr(scope.get("route"), "path_format", _NO_ROUTE)
            self._metrics.requests.labels(method, route, status).inc()
            self._metrics.seconds.labels(method, route).observe(time.perf_counter() - started)
