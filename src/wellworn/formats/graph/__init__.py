"""Graphs in files: YAML and JSON to read and edit, Mermaid and DOT to look at."""

from wellworn.formats.graph.files import (
    STYLES,
    check_graph_file,
    export_graph,
    load_graph,
    save_graph,
)

__all__ = ["STYLES", "check_graph_file", "export_graph", "load_graph", "save_graph"]
