"""Traces of instrumented agents.

`otel`, `langfuse` and `langsmith` turn their records into `span`s. `trace` joins the spans of one
trace, which may come in any order and more than once. `episodes` turns traces into episodes.
"""
