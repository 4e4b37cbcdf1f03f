"""`wellworn login` and `wellworn logout`"""

import os
import sys

import click

from wellworn.errors import InputError
from wellworn.interfaces.cli.shared import App, complain, say


@click.command()
@click.argument("address")
@click.pass_obj
def login(app: App, address: str) -> None:
    """Use a team's server in place of this machine's store.

    Asks for your token, or reads it from stdin, and keeps it in a file that only you can read.
    From then on hooks, the MCP server and commands use that server.
    """
    from wellworn.api.remote import is_server
    from wellworn.interfaces.setup.checks import home_short
    from wellworn.model.token import Token
    from wellworn.project import find_project
    from wellworn.remote import credentials, outbox
    from wellworn.remote.client import Client
    from wellworn.settings import load_settings, user_file

    address = credentials.checked_address(address)
    given = click.prompt("Token", hide_input=True) if sys.stdin.isatty() else sys.stdin.readline()
    secret = credentials.checked_token(given)
    token = Client(address, {}, token=secret, retry=False).call("GET", "/v1/token", Token)
    credentials.save(address, secret)
    outbox.start_over(address)
    reach = "every project" if token.projects is None else ", ".join(token.projects)
    say(f"Signed in to {address} as {token.name}, with {token.role} access to {reach}.")
    if (chosen := _store_in_file()) and not is_server(chosen):
        say(f"{home_short(user_file())} names another store, which stays the default.")
        say(f"Reach the server with: wellworn --store {address} COMMAND")
    else:
        _choose_store(address)
        say("Hooks and commands now use it. `wellworn logout` undoes this.")
    if os.environ.get("WELLWORN_STORE", address) != address:
        complain("WELLWORN_STORE names another store, and comes first while it is set.")
    if not token.access.reaches(
        here := app.project or load_settings().project or find_project().name
    ):
        complain(f"The project here is {here}, and the token is not for that one.")


@click.command()
@click.argument("address", required=False)
def logout(address: str | None) -> None:
    """Delete a server's token from this machine.

    The token itself stays valid until it is revoked.
    """
    from wellworn.api.remote import server_in_use
    from wellworn.remote import credentials

    if not (address := address or server_in_use(None)):
        raise InputError("no server is in use; name the one to sign out of")
    address = credentials.checked_address(address)
    credentials.token_file(address).unlink(missing_ok=True)
    if _store_in_file() == address:
        _choose_store("")
    say(f"Signed out of {address}.")


def _store_in_file() -> str:
    from wellworn.interfaces.setup.documents import Document
    from wellworn.settings import user_file

    return str(Document.read(user_file()).data.get("store", ""))


def _choose_store(address: str) -> None:
    from wellworn.interfaces.setup.documents import Document, write_atomically
    from wellworn.settings import user_file

    document = Document.read(user_file())
    document.put(["store"], address)
    write_atomically(user_file(), document.content or b"")
