"""`wellworn serve` and `mcp`"""

import gc
import sys
from contextlib import suppress
from pathlib import Path

import click

from wellworn.interfaces.cli.app import App
from wellworn.interfaces.cli.terminal import complain, say

USUAL_PORT = 7469
USUAL_RATE = 1_200

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="0.0.0.0 for every address.")
@click.option("--port", default=USUAL_PORT, type=click.IntRange(0, 65535), show_default=True)
@click.option(
    "--rate",
    default=USUAL_RATE,
    type=click.IntRange(1),
    metavar="N",
    show_default=True,
    help="The requests a minute that this server takes from each token.",
)
@click.option("--tls", type=(_FILE, _FILE), metavar="CERTIFICATE KEY", help="Serve HTTPS.")
@click.pass_obj
def serve(app: App, host: str, port: int, rate: int, tls: tuple[Path, Path] | None) -> None:
    """Share the store with a team.

    Serves the JSON API under /v1, the MCP tools at /mcp and the dashboard at /, each only to a
    caller with a token: see `wellworn token`. Prints its address once it is ready.
    """
    from wellworn.api import admin
    from wellworn.interfaces.web.listening import Listening, log_to_stderr
    from wellworn.interfaces.web.server.app import create_app

    log_to_stderr()
    server = Listening(create_app(app.memory, rate=rate), host, port, tls)
    admin.prepare_to_serve(app.memory)
    # A writer needs the interpreter back after each statement, while it holds up all the others.
    sys.setswitchinterval(0.001)
    gc.freeze()  # what has been loaded stays, so no collection need look at it
    gc.set_threshold(20_000)
    say(server.address)
    with suppress(KeyboardInterrupt):
        server.serve()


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
