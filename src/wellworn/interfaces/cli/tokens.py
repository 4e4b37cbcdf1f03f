"""`wellworn token`"""

from __future__ import annotations

from typing import get_args

import click

from wellworn.interfaces.cli.app import App
from wellworn.interfaces.cli.options import dry_run_option, json_option
from wellworn.interfaces.cli.terminal import (
    answer,
    answer_list,
    complain,
    day_and_time,
    say,
    say_json,
    tally,
)
from wellworn.model.access import Role
from wellworn.model.codec import to_builtins
from wellworn.model.token import Token
from wellworn.settings import data_folder


@click.group()
def token() -> None:
    """Make, list and revoke a server's tokens.

    These commands work on the store itself, so run them where the server runs.
    """


@token.command()
@click.argument("name")
@click.option("--project", "projects", multiple=True, metavar="NAME", help="May be repeated.")
@click.option("--all-projects", is_flag=True, help="Those to come too.")
@click.option("--role", type=click.Choice(get_args(Role)), default="write", show_default=True)
@click.option("--days", type=click.IntRange(1, 36_500), metavar="N", help="Default: no expiry.")
@json_option
@click.pass_obj
def create(
    app: App,
    name: str,
    projects: tuple[str, ...],
    all_projects: bool,
    role: Role,
    days: int | None,
    as_json: bool,
) -> None:
    """Make a token, and show it this once.

    NAME is recorded with all that the token adds. Give each person and each agent their own.
    """
    from wellworn.team.server import tokens

    if bool(projects) == all_projects:
        raise click.UsageError("say what the token is for: --project NAME, or --all-projects")
    made, secret = tokens.create(app.memory, name, role, projects or None, days)
    if as_json:
        say_json({**to_builtins(made), "secret": secret})
    else:
        say(secret)
        access = f"{role} access to {reach_of(made)}"
        complain(f"That is {name}'s token, with {access}. Only its hash is kept.")


@token.command("list")
@json_option
@click.pass_obj
def list_(app: App, as_json: bool) -> None:
    """List the tokens, revoked ones too."""
    from wellworn.team.server import tokens

    answer_list(
        as_json,
        tokens.listed(app.memory),
        ["name", "role", "status", "made", "projects"],
        lambda t: [t.name, t.role, t.status, day_and_time(t.created_at), reach_of(t)],
        "There are none. `wellworn token create` makes one.",
    )


@token.command()
@click.argument("name")
@json_option
@click.pass_obj
def revoke(app: App, name: str, as_json: bool) -> None:
    """Refuse a token from now on, on every server. What it added stays."""
    from wellworn.team.server import tokens

    answer(as_json, tokens.revoke(app.memory, name), f"Revoked {name}.")


@token.command()
@click.argument("name")
@dry_run_option
@json_option
@click.pass_obj
def retire(app: App, name: str, dry_run: bool, as_json: bool) -> None:
    """Revoke a token, and take all that it added out of use.

    Its procedures and fixes are retired, and its edits and ratings taken back. Its episodes, facts
    and tasks move to a file that `wellworn import` reads. Lessons are learned again without them.
    """
    from wellworn.team.server import retiring

    done = retiring.retire(app.memory, name, data_folder() / "retired", dry_run=dry_run)
    if as_json:
        say_json(done)
        return
    say(f"{'Would revoke' if dry_run else 'Revoked'} {name}.")
    for each in done:
        say(f"{'Would retire' if dry_run else 'Retired'} in {each.project}: {tally(each.counts)}.")
        if each.file:
            say(f"  Its episodes, facts and tasks are in {each.file}")
    if not done:
        say("Nothing that it added is in use.")


def reach_of(token: Token) -> str:
    return "every project" if token.projects is None else ", ".join(token.projects)
