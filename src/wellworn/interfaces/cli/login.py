"""`wellworn login` and `wellworn logout`"""

import os
import sys
from pathlib import Path

import click

from wellworn.errors import InputError
from wellworn.interfaces.cli.app import App
from wellworn.interfaces.cli.options import json_option
from wellworn.interfaces.cli.terminal import answer, complain
from wellworn.interfaces.cli.tokens import reach_of
from wellworn.model.token import Token
from wellworn.settings import user_file

_LONGEST_LINE = 1_000


@click.command()
@click.argument("address")
@json_option
@click.pass_obj
def login(app: App, address: str, as_json: bool) -> None:
    """Use a team's server in place of this machine's store.

    Asks for your token, or reads it from stdin, and keeps it in a file that only you can read.
    From then on hooks, the MCP server and commands use that server.
    """
    from wellworn.interfaces.setup import user_settings
    from wellworn.interfaces.setup.checks import with_tilde
    from wellworn.team.client import credentials, is_server, outbox
    from wellworn.team.client.http import HttpClient
    from wellworn.team.client.link import Link

    address = credentials.checked_address(address)
    given = (
        click.prompt("Token", hide_input=True, err=True)
        if sys.stdin.isatty()
        else sys.stdin.readline(_LONGEST_LINE)
    )
    secret = credentials.checked_token(given)
    token = HttpClient(address, {}, token=secret, retry=False).call("GET", "/v1/token", Token)
    credentials.save(address, secret)
    outbox.start_over(address)
    access = f"{token.role} access to {reach_of(token)}"
    answer(
        as_json,
        {"address": address, "token": token},
        f"Signed in to {address} as {token.name}, with {access}.",
    )
    if (chosen := user_settings.read("store")) and not is_server(str(chosen)):
        complain(f"{with_tilde(user_file())} names another store, which stays the default.")
        complain(f"Reach the server with: wellworn --store {address} COMMAND")
    else:
        user_settings.write("store", address)
        complain("Hooks and commands now use it. `wellworn logout` undoes this.")
    if os.environ.get("WELLWORN_STORE", address) != address:
        complain("WELLWORN_STORE names another store, and comes first while it is set.")
    if not (here := Link.of(address, app.project, Path())).is_reached_by(token):
        complain(f"The project here is {here.scope.project}, and the token is not for that one.")


@click.command()
@click.argument("address", required=False)
@json_option
@click.pass_obj
def logout(app: App, address: str | None, as_json: bool) -> None:
    """Delete a server's token from this machine.

    The token itself stays valid until it is revoked.
    """
    from wellworn.interfaces.setup import user_settings
    from wellworn.team.client import credentials, server_in_use

    if not (address := address or server_in_use(app.store)):
        raise InputError("no server is in use; name the one to sign out of")
    address = credentials.checked_address(address)
    credentials.token_file(address).unlink(missing_ok=True)
    if user_settings.read("store") == address:
        user_settings.write("store", "")
    answer(as_json, {"address": address}, f"Signed out of {address}.")
