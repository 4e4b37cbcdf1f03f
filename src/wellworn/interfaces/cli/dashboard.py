"""`wellworn dashboard`"""

from __future__ import annotations

import sys
from contextlib import suppress
from typing import TYPE_CHECKING

import click

from wellworn.errors import WellwornError
from wellworn.interfaces.cli.app import App
from wellworn.interfaces.cli.terminal import complain, say

if TYPE_CHECKING:
    from wellworn.api.memory import Memory
    from wellworn.interfaces.web.dashboard.local import LocalDashboard

USUAL_PORT, ANY_PORT = 7468, 0


@click.command()
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    help=f"Default: {USUAL_PORT}, or any free one if that is taken.",
)
@click.option("--open/--no-open", "browse", default=None, help="Default: open it from a terminal.")
@click.pass_obj
def dashboard(app: App, port: int | None, browse: bool | None) -> None:
    """See and correct the memory in a browser.

    Prints the address to open. Only this machine can reach it, and only with the token in it.
    """
    from wellworn.interfaces.web.listening import log_to_stderr

    log_to_stderr()
    server = _bind(app.memory, port)
    say(server.address)
    complain("The dashboard is at that address until you press Ctrl+C.")
    if browse or (browse is None and sys.stdout.isatty()):
        click.launch(server.address)
    with suppress(KeyboardInterrupt):
        server.serve()


def _bind(memory: Memory, port: int | None) -> LocalDashboard:
    """The dashboard on `port`; with none, on the usual port or else any free one."""
    from wellworn.interfaces.web.dashboard.local import LocalDashboard

    try:
        return LocalDashboard(memory, USUAL_PORT if port is None else port)
    except WellwornError:
        if port is not None:
            raise
        return LocalDashboard(memory, ANY_PORT)
