"""The JSON Schema of a graph's document, for editors and for other languages."""

import ast
import inspect
import json
from collections.abc import Iterator
from itertools import pairwise

import msgspec

from wellworn.graph.model import Graph
from wellworn.graph.model.node import Node


def schema_text() -> str:
    """The schema as JSON. The docstring of each field is its description."""
    header = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": "wellworn graph"}
    schema = msgspec.json.schema(Graph)
    for node in Node.__subclasses__():
        if node.__name__ in schema["$defs"]:
            for key, description in _field_docstrings(node):
                schema["$defs"][node.__name__]["properties"][key]["description"] = description
    return json.dumps(header | schema, indent=2, ensure_ascii=False) + "\n"


def _field_docstrings(node: type[Node]) -> Iterator[tuple[str, str]]:
    # Python keeps no docstring of a field, so they are read from the source.
    keys = {field.name: field.encode_name for field in msgspec.structs.fields(node)}
    [definition] = ast.parse(inspect.getsource(node)).body
    for statements in pairwise(ast.iter_child_nodes(definition)):
        match statements:
            case ast.AnnAssign(target=ast.Name(id=name)), ast.Expr(ast.Constant(str(text))):
                yield keys[name], " ".join(text.split())
