"""`wellworn token`"""

from __future__ import annotations

from typing import get_args

import click

from wellworn.interfaces.cli.shared import App, complain, json_option, say, say_json, say_table
from wellworn.model.access import Role
from wellworn.model.token import Token
from wellworn.text.plain import counted


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def token(ctx: click.Context, as_json: bool) -> None:
    """Make, list and revoke a server's tokens.

    These commands work on the store itself, so run them where the server runs.
    """
    if ctx.invoked_subcommand is None:
        ctx.invoke(list_tokens, as_json=as_json)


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
    from wellworn.api.serving import tokens
    from wellworn.model.codec import to_builtins

    if bool(projects) == all_projects:
        raise click.UsageError("Say what the token is for: --project NAME, or --all-projects.")
    made, secret = tokens.create(app.session, name, role, projects or None, days)
    if as_json:
        say_json({**to_builtins(made), "secret": secret})
    else:
        say(secret)
        complain(
            f"That is {name}'s token, with {role} access to {_reach(made)}. Only its hash is kept."
        )


@token.command("list")
@json_option
@click.pass_obj
def list_tokens(app: App, as_json: bool) -> None:
    """List the tokens, revoked ones too."""
    from wellworn.api.serving import tokens

    found = tokens.listed(app.session)
    if as_json:
        say_json(found)
    elif found:
        say_table(
            ["NAME", "ROLE", "STATUS", "MADE", "PROJECTS"],
            ([t.name, t.role, t.status, f"{t.created_at:%Y-%m-%d}", _reach(t)] for t in found),
        )
    else:
        say("There are none. `wellworn token create` makes one.")


@token.command()
@click.argument("name")
@json_option
@click.pass_obj
def revoke(app: App, name: str, as_json: bool) -> None:
    """Refuse a token from now on, on every server. What it added stays."""
    from wellworn.api.serving import tokens

    revoked = tokens.revoke(app.session, name)
    if as_json:
        say_json(revoked)
    else:
        say(f"Revoked {name}.")


@token.command()
@click.argument("name")
@click.option("--dry-run", is_flag=True, help="Only count what would go.")
@json_option
@click.pass_obj
def retire(app: App, name: str, dry_run: bool, as_json: bool) -> None:
    """Revoke a token, and take all that it added out of use.

    Its procedures and fixes are retired, and its edits and ratings taken back. Its episodes, facts
    and tasks move to a file that `wellworn import` reads. Lessons are learned again without them.
    """
    from wellworn.api.serving import retiring
    from wellworn.settings import data_folder

    done = retiring.retire(app.session, name, data_folder() / "retired", dry_run=dry_run)
    if as_json:
        say_json(done)
        return
    say(f"{'Would revoke' if dry_run else 'Revoked'} {name}.")
    for each in done:
        counts = (
            counted(n, kind, "fixes" if kind == "fix" else None) for kind, n in each.counts.items()
        )
        say(f"{'Would retire' if dry_run else 'Retired'} in {each.project}: {', '.join(counts)}.")
        if each.file:
            say(f"  Its episodes, facts and tasks are in {each.file}")
    if not done:
        say("Nothing that it added is in use.")


def _reach(token: Token) -> str:
    return "every project" if token.projects is None else ", ".join(token.projects)
