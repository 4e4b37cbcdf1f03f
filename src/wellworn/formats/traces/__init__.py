"""Traces of instrumented agents.

`otel`, `langfuse` and `langsmith` each turn their records into a `span`. The spans of one `trace`
are joined in any order, and any number of times, and `episodes` gives its episodes.
"""
