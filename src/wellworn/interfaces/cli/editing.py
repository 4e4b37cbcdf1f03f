"""`wellworn add`, `edit`, `restore` and `retire`"""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

import click

from wellworn.errors import WellwornError
from wellworn.interfaces.cli.app import App
from wellworn.interfaces.cli.options import json_option, note_option, step_option
from wellworn.interfaces.cli.terminal import answer
from wellworn.model.ids import short_id

if TYPE_CHECKING:
    from wellworn.api.memory import Memory
    from wellworn.api.protocols import AnyMemory
    from wellworn.model.fix import Fix
    from wellworn.model.procedure import Procedure

    Draft = tuple[str, Callable[[str], Procedure | Fix]]
    """A text to edit, and the call that saves the result."""

_FIX_HEADING = "# The next line is the error, and all that follows is the remedy.\n"
_GRAPH_HEADING = """\
# Its steps are read from its graph, and cannot be changed here. Edit the graph instead:
#   wellworn graph export {id} -o graph.yaml
#   wellworn graph save graph.yaml --to {id}
"""


def say_done(verb: str, lesson: Procedure | Fix, as_json: bool) -> None:
    from wellworn.model.fix import Fix

    if isinstance(lesson, Fix):
        what = f"fix {short_id(lesson.id)}: {lesson.error}"
    else:
        what = f"{short_id(lesson.id)} (version {lesson.version}): {lesson.goal}"
    if lesson.status == "held":
        what += f"\nIt is held, and not offered until a person releases it: {lesson.hold}"
    answer(as_json, lesson, f"{verb} {what}")


@click.command()
@click.argument("goal")
@step_option("What to do; repeat for each step.", required=True)
@click.option("-w", "--warning", "warnings", multiple=True, help="Repeat for each warning.")
@click.option("--situation", default="", help="When it applies.")
@click.option("--name", default="", help="A name to fetch and refine it by.")
@click.option("--language", help="Of the work that it is for.")
@click.option("--framework", help="Likewise.")
@click.option("--tag", "tags", multiple=True, help="Repeat for each tag.")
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
    given: dict[str, object] = {
        "goal": goal,
        "steps": steps,
        "warnings": warnings,
        "situation": situation,
    }
    context = {"language": language, "framework": framework, "tags": tags}
    new = [given | {"name": name, "context": context, "kind": "caution" if caution else "method"}]
    if everywhere:
        procedures = app.memory.procedures
        procedure = procedures.make_global(procedures.add_many(new)[0].id)
    else:
        [procedure] = app.any_memory.procedures.add_many(new)
    say_done("Strengthened" if procedure.standing.saved_again else "Added", procedure, as_json)


@click.command()
@click.argument("id")
@note_option
@json_option
@click.pass_obj
def edit(app: App, id: str, note: str, as_json: bool) -> None:
    """Edit a procedure or a fix in $EDITOR.

    It gets a new version. Learning leaves what you have edited alone.
    """
    from wellworn.api import lookup
    from wellworn.model.fix import Fix

    lesson = lookup.lesson(app.any_memory, id)
    if not (sys.stdin.isatty() or os.environ.get("VISUAL") or os.environ.get("EDITOR")):
        raise click.UsageError("there is no terminal for an editor; name one in $EDITOR")
    if isinstance(lesson, Fix):
        before, save = _fix_as_text(app.any_memory, lesson, note)
    else:
        before, save = _procedure_as_text(app.memory, lesson, note)
    after = click.edit(before, extension=".yaml", require_save=False)
    if after is None or after.strip() == before.strip():
        say_done("Unchanged", lesson, as_json)
        return
    try:
        say_done("Saved", save(after), as_json)
    except WellwornError as error:
        raise WellwornError(f"{error}\nYour text is kept in {_set_aside(after)}") from error


def _procedure_as_text(memory: Memory, procedure: Procedure, note: str) -> Draft:
    from wellworn.formats import procedure_text

    def save(text: str) -> Procedure:
        changes = procedure_text.read(text)
        return memory.procedures.edit(
            procedure.id, note=note, if_version=procedure.version, **changes
        )

    text = procedure_text.write(memory.procedures.history(procedure.id)[-1].content)
    return (
        _GRAPH_HEADING.format(id=short_id(procedure.id)) if procedure.graph else ""
    ) + text, save


def _fix_as_text(memory: AnyMemory, fix: Fix, note: str) -> Draft:
    from wellworn.lessons.fixes.wording import remedy_text

    before = {"error": fix.error, "remedy": remedy_text(fix)}

    def save(text: str) -> Fix:
        error, _, remedy = text.removeprefix(_FIX_HEADING).strip().partition("\n")
        after = {"error": error.strip(), "remedy": remedy.strip()}
        # A remedy that is left alone keeps its structure, by which it is seen to be followed.
        changes = {part: new for part, new in after.items() if new != before[part]}
        if not changes:
            return fix
        return memory.fixes.edit(fix.id, note=note, if_version=fix.version, **changes)

    return _FIX_HEADING + "\n\n".join(before.values()) + "\n", save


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
    """Bring back an earlier version of a procedure or a fix."""
    from wellworn.api import lookup

    lesson = lookup.lesson(app.memory, id)
    restored = lookup.group_of(app.memory, lesson).restore(lesson.id, version)
    say_done("Restored", restored, as_json)


@click.command()
@click.argument("id")
@click.option("--undo", is_flag=True, help="Offer it again.")
@json_option
@click.pass_obj
def retire(app: App, id: str, undo: bool, as_json: bool) -> None:
    """Stop offering a procedure or a fix, and keep it."""
    from wellworn.api import lookup

    lesson = lookup.lesson(app.any_memory, id)
    group = lookup.group_of(app.any_memory, lesson)
    changed = group.revive(lesson.id) if undo else group.retire(lesson.id)
    say_done("Revived" if undo else "Retired", changed, as_json)
