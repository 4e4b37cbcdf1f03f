"""The MCP server of a machine that uses a team's server: it redacts each call, and passes it on.

A client could reach the server's /mcp itself, but would then need the token in its own settings.
"""

from pathlib import Path
from typing import Any, NoReturn

from anyio import to_thread
from mcp import types
from mcp.server.lowlevel import Server
from mcp.shared.exceptions import MCPError

from wellworn.errors import WellwornError
from wellworn.interfaces.mcp.definitions import SwitchedOffError
from wellworn.interfaces.mcp.server import Context, build_server
from wellworn.team.client.link import Link

_TIMEOUT_SECONDS = 30.0


def build_relay(address: str, project: str | None, subject: str | None) -> Server[Any]:
    """The relaying server. It lists the tools itself, so a client starts if the team's is down."""
    relay, server = _Relay(address, project, subject), build_server(_no_memory)
    server.add_request_handler("tools/call", types.CallToolRequestParams, relay.call_tool)
    server.add_request_handler("resources/list", types.PaginatedRequestParams, relay.list_resources)
    server.add_request_handler("resources/read", types.ReadResourceRequestParams, relay.read)
    return server


def _no_memory(context: Context) -> NoReturn:
    raise WellwornError("this cannot be done through a server")


class _Relay:
    def __init__(self, address: str, project: str | None, subject: str | None) -> None:
        self._address, self._project, self._subject = address, project, subject

    async def call_tool(
        self, context: Context, params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        try:
            result = await self._ask("tools/call", name=params.name, arguments=params.arguments)
        except WellwornError as error:
            return types.CallToolResult(content=[types.TextContent(text=str(error))], is_error=True)
        return types.CallToolResult.model_validate(result)

    async def list_resources(
        self, context: Context, params: types.PaginatedRequestParams | None
    ) -> types.ListResourcesResult:
        try:
            result = await self._ask("resources/list", cursor=params.cursor if params else None)
        except WellwornError:  # clients ask as they start; the first tool call will say why
            return types.ListResourcesResult(resources=[])
        return types.ListResourcesResult.model_validate(result)

    async def read(
        self, context: Context, params: types.ReadResourceRequestParams
    ) -> types.ReadResourceResult:
        try:
            result = await self._ask("resources/read", uri=params.uri)
        except WellwornError as error:
            raise MCPError(types.INTERNAL_ERROR, str(error)) from error
        return types.ReadResourceResult.model_validate(result)

    async def _ask(self, method: str, **params: object) -> Any:
        given = {name: value for name, value in params.items() if value is not None}
        answer = await to_thread.run_sync(self._send, method, given)
        if error := answer.get("error"):
            raise MCPError(error["code"], error["message"])
        return answer["result"]

    def _send(self, method: str, params: dict[str, Any]) -> dict[str, Any]:
        """The server's reply. Settings are read each time, since a client keeps us for days."""
        link = Link.of(self._address, self._project, Path()).for_subject(self._subject)
        if reason := link.settings.why_not_watched(link.checkout, link.scope.project):
            raise SwitchedOffError(f"wellworn is off in this project: {reason}. Go on without it.")
        request = {
            "jsonrpc": "2.0",
            "id": 1,
            "method": method,
            "params": link.redactor.data(params),
        }
        # No retry: a tool call has no idempotency key.
        client = link.client(timeout=_TIMEOUT_SECONDS, retry=False)
        return client.call("POST", "/mcp", dict[str, Any], request)
