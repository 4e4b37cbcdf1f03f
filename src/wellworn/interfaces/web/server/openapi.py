"""The OpenAPI document, derived from the same types that check requests and write answers."""

import re
from collections.abc import Sequence
from typing import Any

import msgspec

from wellworn import __version__
from wellworn.interfaces.web.server.operation import (
    KEY_HEADER,
    MAX_KEY_CHARACTERS,
    Operation,
    Query,
)
from wellworn.model.instant import Instant
from wellworn.team.server.receiving import RECEIPT_DAYS
from wellworn.team.wire.lessons import MAX_BODY_BYTES, Problem

Schema = dict[str, Any]

_REFUSALS = {
    400: "The request is not valid.",
    401: "The token is missing, unknown, expired or revoked.",
    403: "The token is not for this project, or its role does not allow this.",
    404: "Nothing in this project has that id.",
    409: "The item was changed first, or the name or the key is taken.",
    413: f"The body has more than {MAX_BODY_BYTES:,} bytes.",
    429: "Too many requests with this token. Retry-After says when to try again.",
    500: "A fault of the server's own, which its log describes.",
    503: "The store cannot be used at present. Try again.",
}
_KEY = {
    "name": KEY_HEADER,
    "in": "header",
    "description": f"A write sent again with the same key within {RECEIPT_DAYS} days lands once.",
    "schema": {"type": "string", "maxLength": MAX_KEY_CHARACTERS},
}
_IN_PATH = {"in": "path", "required": True, "schema": {"type": "string", "minLength": 1}}


def document(operations: Sequence[Operation]) -> Schema:
    kinds = [op.types[part] for op in operations for part in ("body", "return") if part in op.types]
    references, components = msgspec.json.schema_components(
        [Problem, *kinds], schema_hook=_schema_of, ref_template="#/components/schemas/{name}"
    )
    schemas = dict(zip([Problem, *kinds], references, strict=True))
    paths: dict[str, Schema] = {}
    for each in operations:
        paths.setdefault(each.template, {})[each.method.lower()] = _described(each, schemas)
    refusals = {
        str(status): {"description": meaning, **_json(schemas[Problem])}
        for status, meaning in _REFUSALS.items()
    }
    return {
        "openapi": "3.1.0",
        "info": {"title": "wellworn", "version": __version__},
        "paths": paths,
        "security": [{"token": []}],
        "components": {
            "schemas": components,
            "responses": refusals,
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _described(operation: Operation, schemas: dict[Any, Schema]) -> Schema:
    types = operation.types
    described: Schema = {
        "operationId": operation.handler.__name__,
        "summary": operation.handler.__doc__,
        "description": f"Needs {operation.role} access.",
        "parameters": [
            *({"name": name, **_IN_PATH} for name in re.findall(r"{(\w+)", operation.path)),
            *(_parameters(types.get("query", Query)) if "memory" in types else []),
            *([_KEY] if operation.keyed else []),
        ],
        "responses": {
            "200": {"description": "Done.", **_json(schemas[types["return"]])},
            **{str(status): {"$ref": f"#/components/responses/{status}"} for status in _REFUSALS},
        },
    }
    if "body" in types:
        described["requestBody"] = {"required": True, **_json(schemas[types["body"]])}
    return described


def _parameters(query: type[Query]) -> list[Schema]:
    fields = msgspec.json.schema(query)["$defs"][query.__name__]["properties"]
    # An address has no null: such a parameter is left out.
    plain = {name: schema.get("anyOf", [schema])[0] for name, schema in fields.items()}
    for schema in plain.values():
        if schema.get("default") == "":
            del schema["default"]  # stands for "left out", and may not be sent
    return [{"name": name, "in": "query", "schema": schema} for name, schema in plain.items()]


def _json(schema: Schema) -> Schema:
    return {"content": {"application/json": {"schema": schema}}}


def _schema_of(kind: type) -> Schema:
    if kind is not Instant:
        raise NotImplementedError
    return {"type": "string", "format": "date-time"}
