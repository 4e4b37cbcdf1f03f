"""The forms in which a graph can be written out."""

from collections.abc import Callable

from wellworn.errors import InputError
from wellworn.formats.graph.drawing import to_dot, to_mermaid
from wellworn.formats.graph.writing import to_json, to_yaml
from wellworn.model.graph import Graph
from wellworn.model.graph.validation import require_usable

STYLES: dict[str, Callable[[Graph], str]] = {
    "yaml": to_yaml,
    "json": to_json,
    "mermaid": to_mermaid,
    "dot": to_dot,
}
ENDINGS = {
    ".yaml": "yaml",
    ".yml": "yaml",
    ".json": "json",
    ".mmd": "mermaid",
    ".mermaid": "mermaid",
    ".dot": "dot",
    ".gv": "dot",
}


def export_graph(graph: Graph, format: str = "yaml") -> str:
    """The graph as "yaml", "json", "mermaid" or "dot"."""
    if format not in STYLES:
        raise InputError(f"a graph is written as {', '.join(STYLES)}, not as {format!r}")
    if not isinstance(graph, Graph):
        raise InputError(f"expected a Graph, not {type(graph).__name__}")
    return STYLES[format](require_usable(graph))
