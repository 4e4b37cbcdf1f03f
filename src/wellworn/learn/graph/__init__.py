"""Compiles demonstrations of a task into its graph. `compiler` shows the passes in order."""

from wellworn.learn.graph.compiler import compile_graph

__all__ = ["compile_graph"]
