"""`wellworn add`, `edit`, `restore` and `retire`"""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from wellworn.errors import WellwornError
from wellworn.interfaces.cli.shared import App, json_option, say, say_json
from wellworn.model.ids import short

if TYPE_CHECKING:
    from wellworn.model.procedure import Procedure


def say_done(verb: str, procedure: Procedure, as_json: bool) -> None:
    if as_json:
        say_json(procedure)
    else:
        say(f"{verb} {short(procedure.id)} (version {procedure.version}): {procedure.goal}")


@click.command()
@click.argument("goal")
@click.option("-s", "--step", "steps", multiple=True, required=True, help="Repeat for each step.")
@click.option("-w", "--warning", "warnings", multiple=True, help="Repeat for each warning.")
@click.option("--situation", default="", help="When it applies.")
@click.option("--name", default="", help="A name to fetch and refine it by.")
@click.option("--language")
@click.option("--framework")
@click.option("--tag", "tags", multiple=True)
@click.option("--caution", is_flag=True, help="This is a way that fails.")
@click.option("--global", "everywhere", is_flag=True, help="Offer it in every project.")
@json_option
@click.pass_obj
def add(
    app: App,
    goal: str,
    steps: tuple[str, ...],
    warnings: tuple[str, ...],
    situation: str,
    name: str,
    language: str | None,
    framework: str | None,
    tags: tuple[str, ...],
    caution: bool,
    everywhere: bool,
    as_json: bool,
) -> None:
    """Write down a procedure.

    \b
    wellworn add "Ship a hotfix" -s "Branch from the release tag" -s "Cherry-pick the fix"
    """
    procedure = app.memory.procedures.add(
        goal,
        steps,
        warnings,
        situation=situation,
        name=name,
        context={"language": language, "framework": framework, "tags": tags},
        kind="caution" if caution else "method",
    )
    if everywhere:
        procedure = app.memory.procedures.make_global(procedure.id)
    say_done("Strengthened" if procedure.standing.saved_again else "Added", procedure, as_json)


@click.command()
@click.argument("id")
@click.option("--note", default="", help="Why, for the history.")
@json_option
@click.pass_obj
def edit(app: App, id: str, note: str, as_json: bool) -> None:
    """Edit a procedure in $EDITOR, as a new version."""
    from wellworn.formats import procedure_text

    procedure = app.memory.procedures.get(id)
    before = procedure_text.write(app.memory.procedures.history(procedure.id)[-1].content)
    after = click.edit(before, extension=".yaml", require_save=False)
    if after is None or after.strip() == before.strip():
        say_done("Unchanged", procedure, as_json)
        return
    try:
        edited = app.memory.procedures.edit(
            procedure.id, note=note, if_version=procedure.version, **procedure_text.read(after)
        )
    except WellwornError as error:
        raise click.ClickException(f"{error}\nYour text is kept in {_set_aside(after)}") from error
    say_done("Saved", edited, as_json)


def _set_aside(text: str) -> str:
    from tempfile import NamedTemporaryFile

    with NamedTemporaryFile(
        "w", encoding="utf-8", prefix="wellworn-", suffix=".yaml", delete=False
    ) as file:
        file.write(text)
    return file.name


@click.command()
@click.argument("id")
@click.argument("version", type=int)
@json_option
@click.pass_obj
def restore(app: App, id: str, version: int, as_json: bool) -> None:
    """Bring back an earlier version of a procedure."""
    say_done("Restored", app.memory.procedures.restore(id, version), as_json)


@click.command()
@click.argument("id")
@click.option("--undo", is_flag=True, help="Offer it again.")
@json_option
@click.pass_obj
def retire(app: App, id: str, undo: bool, as_json: bool) -> None:
    """Stop offering a procedure, and keep it."""
    procedures = app.memory.procedures
    changed = procedures.revive(id) if undo else procedures.retire(id)
    say_done("Revived" if undo else "Retired", changed, as_json)
