"""An MCP server on stdio whose one tool always fails."""

import json
import sys

ERROR = "Error: the ledger is closed for the night"
TOOL = {
    "name": "get_order",
    "description": "Look up an order.",
    "inputSchema": {"type": "object", "properties": {"order": {"type": "string"}}},
    "annotations": {"readOnlyHint": True},
}


def result_of(method, params):
    return {
        "initialize": {
            "protocolVersion": params.get("protocolVersion"),
            "capabilities": {"tools": {}},
            "serverInfo": {"name": "orders", "version": "1"},
        },
        "tools/list": {"tools": [TOOL]},
        "tools/call": {"content": [{"type": "text", "text": ERROR}], "isError": True},
    }.get(method)


if __name__ == "__main__":
    for request in map(json.loads, sys.stdin):
        if "id" in request:
            result = result_of(request["method"], request.get("params") or {})
            unknown = {"error": {"code": -32601, "message": "no such method"}}
            answer = {"result": result} if result else unknown
            print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **answer}), flush=True)
