"""`wellworn list`, `show` and `history`"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import click

from wellworn.interfaces.cli.fixes import say_fix
from wellworn.interfaces.cli.shared import App, first_found, json_option, say, say_json, say_table
from wellworn.model.ids import short
from wellworn.text.plain import counted

if TYPE_CHECKING:
    from wellworn.model.procedure import Kind, Procedure


@click.command("list")
@click.option("--cautions", is_flag=True, help="List what failed, instead of what works.")
@click.option("--retired", is_flag=True, help="List the retired ones.")
@json_option
@click.pass_obj
def list_procedures(app: App, cautions: bool, retired: bool, as_json: bool) -> None:
    """List the procedures, best supported first."""
    kind: Kind | None = "caution" if cautions else None if retired else "method"
    found = app.memory.procedures.list(kind=kind, retired=retired)
    found.sort(key=lambda each: -(each.support.runs + each.standing.successes))
    if as_json:
        say_json(found)
    elif found:
        say_table(["ID", "RUNS", "HELPED", "FAILED", "GOAL"], map(_row, found))
    elif cautions or retired:
        say("There are none.")
    else:
        say(f"No procedures in {app.memory.project} yet. Try `wellworn learn` or `wellworn add`.")


def _row(procedure: Procedure) -> list[object]:
    standing, marks = procedure.standing, _marks(procedure)
    goal = f"[{', '.join(marks)}] {procedure.goal}" if marks else procedure.goal
    runs = procedure.support.runs or "-"
    return [short(procedure.id), runs, standing.successes, standing.failures, goal]


def _marks(procedure: Procedure) -> list[str]:
    marks = {
        "caution": procedure.kind == "caution",
        procedure.status: procedure.status != "live",
        "pinned": procedure.pinned,
        "global": procedure.is_global,
    }
    return [mark for mark, applies in marks.items() if applies]


@click.command()
@click.argument("id")
@click.option("--wire", is_flag=True, help="Print do-memory-core's ProceduralMemory JSON.")
@json_option
@click.pass_obj
def show(app: App, id: str, wire: bool, as_json: bool) -> None:
    """Show a procedure or a fix in full.

    ID is its name, the start of its id, or the id of an offer or hint that named it.
    """
    from wellworn.model.fix import Fix

    memory = app.memory
    lookups: list[Callable[[], Procedure | Fix]] = [
        lambda: memory.procedures.get(id),
        lambda: memory.open_hint(id),
        lambda: memory.fixes.get(id),
    ]
    procedure = first_found(f"no procedure, fix or hint has the id {id}", *lookups)
    if isinstance(procedure, Fix):
        say_fix(procedure, as_json)
    elif wire or as_json:
        say_json(procedure.to_wire() if wire else procedure)
    else:
        say_procedure(procedure)


def say_procedure(procedure: Procedure) -> None:
    say(procedure.goal, bold=True)
    about = [short(procedure.id), procedure.name, f"version {procedure.version}", procedure.origin]
    say(
        " · ".join(filter(None, [*about, *_marks(procedure), procedure.support.describe()])),
        dim=True,
    )
    context = procedure.context
    labels = ", ".join(filter(None, [context.language, context.framework, *context.tags]))
    for label, text in (("Why", procedure.reason), ("When", procedure.situation), ("For", labels)):
        if text:
            say(f"{label}: {text}")
    say()
    for number, step in enumerate(procedure.steps, 1):
        action = step.action.replace("\n", "\n    ")
        say(f"{number:>2}. {action}{' (optional)' if step.optional else ''}")
        if step.expected_result:
            say(f"    expect: {step.expected_result}", dim=True)
    for warning in procedure.warnings:
        say(f" !  {warning}")
    say()
    used = procedure.effectiveness
    say(
        f"Offered {counted(used.times_retrieved, 'time')}: "
        f"helped {used.success_when_applied}, failed {used.failure_when_applied}.",
        dim=True,
    )
    if sources := procedure.source_episodes:
        more = f" and {len(sources) - 5} more" if len(sources) > 5 else ""
        say(f"From episodes {', '.join(map(short, sources[:5]))}{more}.", dim=True)


@click.command()
@click.argument("id")
@click.option("--diff", nargs=2, type=int, metavar="OLD NEW", help="Compare two versions.")
@json_option
@click.pass_obj
def history(app: App, id: str, diff: tuple[int, int] | None, as_json: bool) -> None:
    """List a procedure's versions, or compare two."""
    if diff:
        changes = app.memory.procedures.diff(id, *diff)
        if as_json:
            say_json({"diff": changes})
        else:
            say(changes or "The two versions say the same.")
        return
    versions = app.memory.procedures.history(id)
    if as_json:
        say_json(versions)
        return
    say_table(
        ["VERSION", "WHEN (UTC)", "HELPED", "FAILED", "WHY"],
        ([v.number, f"{v.at:%Y-%m-%d %H:%M}", v.helped, v.failed, v.note] for v in versions),
    )
