"""OTLP over HTTP, by which any instrumented agent sends its traces."""

import zlib
from base64 import b64decode
from typing import Any

from msgspec import Struct
from starlette.requests import Request
from starlette.responses import Response

from wellworn.api.memory import Memory, session_of
from wellworn.errors import InputError, MissingExtraError
from wellworn.formats import limits
from wellworn.formats.decoding import decode
from wellworn.interfaces.web.server.operation import Operation
from wellworn.model.codec import from_data
from wellworn.team.server import spans

try:
    from google.protobuf.json_format import MessageToDict, Parse
    from google.protobuf.message import DecodeError
    from opentelemetry.proto.collector.trace.v1 import trace_service_pb2 as protocol
except ImportError as missing:
    raise MissingExtraError("the server", "server") from missing

PATH = "/v1/traces"
MAX_BYTES = 32_000_000
"""A batch has up to 512 spans, each with a whole history, and one that is refused is lost."""
_PROTOBUF = "application/x-protobuf"


class TraceExport(Struct, rename="camel"):
    """OTLP's ExportTraceServiceRequest. It may also be sent as protobuf, and as gzip."""

    resource_spans: list[dict[str, Any]] = []


class TracesTaken(Struct, rename="camel", omit_defaults=True):
    """OTLP's ExportTraceServiceResponse. Its `errorMessage` tells of spans that taught nothing."""

    partial_success: dict[str, str] = {}


def take_traces(memory: Memory, body: TraceExport) -> TracesTaken:
    """Learn from OpenTelemetry's spans. A trace may come in parts, in any order, and again."""
    warning = spans.take(session_of(memory), {"resourceSpans": body.resource_spans})
    return TracesTaken({"errorMessage": warning} if warning else {})


class _Export(Operation):
    def read(self, request: Request, body: bytes) -> object:
        if request.headers.get("content-encoding", "identity") != "identity":
            body = _unpacked(body)
        data = _from_protobuf(body) if _is_protobuf(request) else decode(body)
        limits.measure(data)
        if not isinstance(data, dict) or (data and "resourceSpans" not in data):
            raise InputError('the body is not OTLP: it has no "resourceSpans"')
        return from_data(TraceExport, data, "the body")

    def response(self, request: Request, answer: str) -> Response:
        if not _is_protobuf(request):
            return super().response(request, answer)
        message = Parse(answer, protocol.ExportTraceServiceResponse())
        return Response(message.SerializeToString(), media_type=_PROTOBUF)


def _is_protobuf(request: Request) -> bool:
    return request.headers.get("content-type", "").startswith(_PROTOBUF)


def _unpacked(body: bytes) -> bytes:
    stream = zlib.decompressobj(wbits=zlib.MAX_WBITS | 32)  # gzip or deflate
    try:
        data = stream.decompress(body, MAX_BYTES)
    except zlib.error as error:
        raise InputError("the body is neither gzip nor deflate") from error
    if not stream.eof:
        raise InputError(f"the body is cut short, or unpacks to over {MAX_BYTES:,} bytes")
    return data


def _from_protobuf(body: bytes) -> object:
    try:
        data = MessageToDict(protocol.ExportTraceServiceRequest.FromString(body))
    except DecodeError as error:
        raise InputError("the body is not an OTLP trace export in protobuf") from error
    for resource in data.get("resourceSpans", []):
        for span in (
            each for scope in resource.get("scopeSpans", []) for each in scope.get("spans", [])
        ):
            # OTLP's own JSON has them in hex, where protobuf's has base64.
            span |= {key: b64decode(span.get(key, "")).hex() for key in ("traceId", "spanId")}
    return data


OPERATION = _Export("POST", PATH, take_traces, "write")
