"""`wellworn-hook`: the program that a coding client runs at each event.

`process` reads the event, and `responding` makes calls of `HookAdvisor` from it. `asking` sends
those over the `channel` to a running MCP server (`answering`), or else `opening` opens the memory.
Two quick ways need no advisor: `screening` passes most commands, and `ready` gives a stored brief.
`background_learning` runs after a turn, and `journal` keeps a line for each event.
"""
