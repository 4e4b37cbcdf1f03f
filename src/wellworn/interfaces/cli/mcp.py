"""`wellworn mcp`"""

import sys

import click

from wellworn.interfaces.cli.shared import App, complain


@click.command()
@click.pass_obj
def mcp(app: App) -> None:
    """Serve the memory to an MCP client, on stdin and stdout.

    The client starts this command; `wellworn setup` tells it how.
    """
    from wellworn.interfaces.mcp.stdio import LocalMemory, serve

    if sys.stdin.isatty():
        complain("Waiting for an MCP client on stdin; Ctrl-D ends. `wellworn setup` connects one.")
    serve(LocalMemory(app.store, app.project, app.subject, complain))
