"""Procedures and their graphs, for a user to attach to a conversation."""

import json
import re
from collections.abc import Callable
from typing import Any
from urllib.parse import unquote

from wellworn.api import opening
from wellworn.api.memory import Memory
from wellworn.errors import InputError, NotFoundError
from wellworn.interfaces.mcp.definitions import SwitchedOffError
from wellworn.model.ids import short_id
from wellworn.text.plain import one_line

PAGE = 100
_ROOT = "wellworn://procedures"
_ADDRESS = re.compile(rf"{_ROOT}/([^/]+)(/graph)?")
_TEXT, _JSON = "text/plain", "application/json"

TEMPLATES = [
    {"name": "procedure", "uriTemplate": f"{_ROOT}/{{id}}", "mimeType": _TEXT},
    {"name": "graph", "uriTemplate": f"{_ROOT}/{{id}}/graph", "mimeType": _JSON},
]


def listed(memory: Callable[[], Memory], cursor: str | None = None) -> dict[str, Any]:
    """The result of `resources/list`; empty where wellworn is switched off."""
    if cursor and not re.fullmatch(r"[0-9]{1,9}", cursor):
        raise InputError("the cursor is not one that this server gave")
    offset = int(cursor or 0)
    try:
        found = memory().procedures.list(limit=PAGE + 1, offset=offset)
    except SwitchedOffError:
        found = []
    page = []
    for procedure in found[:PAGE]:
        uri, title = f"{_ROOT}/{procedure.id}", one_line(procedure.goal, 200)
        name = procedure.name or short_id(procedure.id)
        page.append({"uri": uri, "name": name, "title": title, "mimeType": _TEXT})
        if procedure.graph:
            page.append(
                {"uri": f"{uri}/graph", "name": f"{name}/graph", "title": title, "mimeType": _JSON}
            )
    return {"resources": page} | ({"nextCursor": str(offset + PAGE)} if len(found) > PAGE else {})


def read(memory: Memory, uri: str) -> dict[str, Any]:
    """The result of `resources/read`."""
    if not (address := _ADDRESS.fullmatch(uri)):
        raise NotFoundError(f"a resource is {_ROOT}/ID, or {_ROOT}/ID/graph")
    wanted = unquote(address[1])
    if address[2]:
        document = memory.graphs.get(opening.find(memory, wanted).id).to_document()
        text, kind = json.dumps(document, ensure_ascii=False), _JSON
    else:
        text, kind = opening.in_full(opening.open_offer(memory, wanted)), _TEXT
    return {"contents": [{"uri": uri, "text": text, "mimeType": kind}]}
