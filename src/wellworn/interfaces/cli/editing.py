"""`wellworn add`, `edit`, `restore`, `retire`, `rate`, `refine` and `release`"""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

import click

from wellworn.errors import InputError, WellwornError
from wellworn.interfaces.cli.app import App
from wellworn.interfaces.cli.browsing import say_lesson
from wellworn.interfaces.cli.options import json_option, note_option, step_option
from wellworn.interfaces.cli.terminal import answer, is_an_agents_shell, read_input, say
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
        raise WellwornError(f"{error}\nYour text is kept in {_save_to_temp_file(after)}") from error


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


def _save_to_temp_file(text: str) -> str:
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


@click.command()
@click.argument("id")
@click.argument("verdict", type=click.Choice(["helped", "failed"]))
@click.option("--reason", default="", help="Why. Shown if the procedure becomes a caution.")
@click.option("--reward", default=0.0, help="A number of your own, kept as a mean.")
@json_option
@click.pass_obj
def rate(app: App, id: str, verdict: str, reason: str, reward: float, as_json: bool) -> None:
    """Say whether advice helped.

    ID is that of an offer, as the advice shows it, or that of a procedure or a fix.
    """
    from wellworn.api import lookup

    helped = verdict == "helped"
    lookup.rate(app.any_memory, id, helped, reason, reward)
    in_words = f"Noted: it {'helped' if helped else 'did not help'}."
    answer(as_json, {"id": id, "helped": helped}, in_words)


@click.command()
@click.argument("name")
@click.argument("instructions", required=False)
@click.option("--goal", help="What the instructions are for. Default: the name, in words.")
@note_option
@click.option("--pin/--unpin", "pinned", default=None, help="Offer them with every recall.")
@json_option
@click.pass_obj
def refine(
    app: App,
    name: str,
    instructions: str | None,
    goal: str | None,
    note: str,
    pinned: bool | None,
    as_json: bool,
) -> None:
    """Give named instructions a new version, or print them.

    With no INSTRUCTIONS, print the current text. With "-", read them from standard input.
    """
    if instructions is None:
        if goal or note or pinned is not None:
            raise click.UsageError("--goal, --note and --pin go with new instructions")
        text = app.memory.instructions(name)
        answer(as_json, app.memory.procedures.get(name), text)
        return
    text = read_input().strip() if instructions == "-" else instructions
    refined = app.memory.refine_procedure(name, text, goal=goal, note=note, pinned=pinned)
    answer(as_json, refined, f"{refined.name} is at version {refined.version}.")


@click.command()
@click.argument("id")
@click.pass_obj
def release(app: App, id: str) -> None:
    """Let a held procedure or fix be offered.

    A lesson is held when a step of it could do harm. This shows it and asks, so it needs a person
    at a terminal. The release covers exactly the commands shown.
    """
    from wellworn.api import lookup

    if not (sys.stdin.isatty() and sys.stdout.isatty()) or is_an_agents_shell():
        raise InputError(
            "only a person can release a held lesson, and this is an agent's shell or no terminal"
        )
    lesson = lookup.lesson(app.any_memory, id)
    if lesson.status == "held":  # of any other, releasing says what is wrong
        say_lesson(lesson)
        say()
        click.confirm("Offer exactly this to agents from now on?", abort=True)
    group = lookup.group_of(app.any_memory, lesson)
    say_done("Released", group.release(lesson.id, if_version=lesson.version), as_json=False)
