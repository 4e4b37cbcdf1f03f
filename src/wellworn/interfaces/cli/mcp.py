"""`wellworn mcp`"""

import sys

import click

from wellworn.interfaces.cli.app import App
from wellworn.interfaces.cli.terminal import complain


@click.command()
@click.pass_obj
def mcp(app: App) -> None:
    """Serve the memory to an MCP client, on stdin and stdout.

    The client starts this command; `wellworn setup` tells it how.
    """
    from wellworn.interfaces.mcp.stdio import serve_locally, serve_relay
    from wellworn.team.client import server_in_use

    if sys.stdin.isatty():
        complain("Waiting for an MCP client on stdin; Ctrl-D ends. `wellworn setup` connects one.")
    if address := server_in_use(app.store):
        serve_relay(address, app.project, app.subject)
    else:
        serve_locally(app.store, app.project, app.subject, complain)
