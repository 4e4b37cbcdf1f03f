"""Answers a client's first requests, the handshake and the lists, without the SDK.

The SDK takes a second to import. Codex waits no longer than that for a server's tools, and most
conversations never call one. Whatever is not plainly one of these requests is left to the SDK.
"""

from collections.abc import Callable
from typing import Any

from wellworn import __version__
from wellworn.errors import WellwornError
from wellworn.interfaces.clients.client import nested, text
from wellworn.interfaces.mcp import resources
from wellworn.interfaces.mcp.definitions import INSTRUCTIONS, NAME, error_code, tool_list

Message = dict[str, Any]
Deferred = Callable[[], Message]

HANDSHAKE_VERSIONS = ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25")
STATELESS_VERSION = "2026-07-28"
_META = "io.modelcontextprotocol/"
_SERVER = {"name": NAME, "version": __version__}
_INTRODUCTION = {
    "capabilities": {
        "resources": {"listChanged": False, "subscribe": False},
        "tools": {"listChanged": False},
    },
    "instructions": INSTRUCTIONS,
}
_STATELESS = {
    "resultType": "complete",
    "cacheScope": "private",
    "ttlMs": 0,
    "_meta": {f"{_META}serverInfo": _SERVER},
}


class Startup:
    """The start of one connection. Without `list_resources`, the SDK lists the resources."""

    def __init__(self, list_resources: Deferred | None) -> None:
        self.first: Message | None = None
        """The request that decided the protocol's version."""
        self._lists: dict[str, Deferred | None] = {
            "tools/list": tool_list,
            "resources/list": list_resources,
            "resources/templates/list": lambda: {"resourceTemplates": resources.TEMPLATES},
        }

    def reply_to(self, request: Any) -> Deferred | None:
        """A function that makes the reply; None if the request needs the SDK."""
        if text(request, "jsonrpc") != "2.0" or type(request.get("id")) not in (int, str):
            return None
        method, params = text(request, "method"), request.get("params", {})
        if not isinstance(params, dict) or (result := self._result(method, params)) is None:
            return None
        self.first = self.first or request
        return lambda: {"jsonrpc": "2.0", "id": request["id"], **_outcome(result)}

    def _result(self, method: str, params: Message) -> Deferred | None:
        if method == "initialize":
            if self.first or not _is_handshake(params):
                return None
            version = {"protocolVersion": params["protocolVersion"], "serverInfo": _SERVER}
            return lambda: _INTRODUCTION | version
        if any(value is not None for key, value in params.items() if key != "_meta"):
            return None
        version_asked = nested(params, "_meta", f"{_META}protocolVersion")
        if self.first and self.first["method"] == "initialize":
            return None if version_asked else (self._lists | {"ping": dict}).get(method)
        has_capabilities = isinstance(nested(params, "_meta", f"{_META}clientCapabilities"), dict)
        if version_asked != STATELESS_VERSION or not has_capabilities:
            return None
        discovery = _INTRODUCTION | {"supportedVersions": [STATELESS_VERSION]}
        listed = discovery.copy if method == "server/discover" else self._lists.get(method)
        return listed and (lambda: listed() | _STATELESS)


def _is_handshake(params: Message) -> bool:
    return (
        text(params, "protocolVersion") in HANDSHAKE_VERSIONS
        and isinstance(params.get("capabilities"), dict)
        and all(isinstance(nested(params, "clientInfo", key), str) for key in ("name", "version"))
    )


def _outcome(result: Deferred) -> Message:
    try:
        return {"result": result()}
    except Exception as error:  # noqa: BLE001 (the outer edge: the client waits for a reply)
        from wellworn.interfaces.faults import described

        known = error if isinstance(error, WellwornError) else WellwornError(described(error))
        return {"error": {"code": error_code(known), "message": str(known)}}
