"""Each operation once, with its transaction. The interfaces only translate for it.

- `memory`, `asynchronous` and a module for each group (`procedures`, `facts`, …) are public.
- `session` is what every operation is given: the open store, the scope, and redaction.
- Learning runs through `intake`, `exclusions`, `learning`, `lessons` and `feedback`.
- Recall runs through `recalling`, over the vectors that `indexing` keeps up to date.
- `companion` serves the hooks, `browsing` the dashboard, `serving` and `remote` a server's two
  ends, `agent_runs` the adapters, `guiding` and `opening` the MCP tools.
"""
