"""Graphs in files: YAML and JSON to read and edit, Mermaid and DOT to look at."""

from wellworn.formats.graph.files import check_graph_file, load_graph, save_graph
from wellworn.formats.graph.styles import STYLES, export_graph

__all__ = ["STYLES", "check_graph_file", "export_graph", "load_graph", "save_graph"]
