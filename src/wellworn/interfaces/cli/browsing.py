"""`wellworn list`, `show` and `history`"""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from wellworn.interfaces.cli.app import App
from wellworn.interfaces.cli.options import json_option
from wellworn.interfaces.cli.terminal import answer, answer_list, day_and_time, say, say_json
from wellworn.model.ids import short_id
from wellworn.text.plain import counted

if TYPE_CHECKING:
    from collections.abc import Sequence

    from wellworn.lessons.content import FixVersion, Version
    from wellworn.model.fix import Fix
    from wellworn.model.procedure import Kind, Procedure


@click.command("list")
@click.option("--cautions", is_flag=True, help="List what failed, instead of what works.")
@click.option("--fixes", is_flag=True, help="List the fixes for errors instead.")
@click.option("--retired", is_flag=True, help="List the retired ones.")
@json_option
@click.pass_obj
def list_(app: App, cautions: bool, fixes: bool, retired: bool, as_json: bool) -> None:
    """List the procedures or the fixes, best supported first, and then those that are held."""
    from wellworn.lessons.routines import COMMON

    if cautions and fixes:
        raise click.UsageError("give --cautions or --fixes, not both")
    memory = app.any_memory
    if_none = "There are none."
    if not (cautions or retired):
        what, how = ("fixes", "fix --add") if fixes else ("procedures", "add")
        if_none = f"No {what} in {memory.project} yet. Try `wellworn learn` or `wellworn {how}`."
    header = ["id", "runs", "helped", "failed", "fix" if fixes else "goal"]
    if fixes:
        known = memory.fixes.list(retired=retired) + (
            [] if retired else memory.fixes.list(held=True)
        )
        answer_list(as_json, known, header, _fix_row, if_none)
        return
    kind: Kind | None = "caution" if cautions else None if retired else "method"
    found = memory.procedures.list(kind=kind, retired=retired)
    found.sort(key=lambda p: (COMMON in p.context.tags, -(p.support.runs + p.standing.successes)))
    found += [] if retired else memory.procedures.list(kind=kind, held=True)
    answer_list(as_json, found, header, _procedure_row, if_none)


def _procedure_row(procedure: Procedure) -> list[object]:
    return _row(procedure, _marks(procedure), procedure.goal)


def _fix_row(fix: Fix) -> list[object]:
    from wellworn.lessons.fixes.wording import fix_line

    return _row(fix, [fix.status] * (fix.status != "live"), fix_line(fix))


def _row(lesson: Procedure | Fix, marks: list[str], text: str) -> list[object]:
    standing, runs = lesson.standing, lesson.support.runs or "-"
    marks = [f"held: {lesson.hold}" if mark == "held" else mark for mark in marks]
    marked = f"[{', '.join(marks)}] {text}" if marks else text
    return [short_id(lesson.id), runs, standing.successes, standing.failures, marked]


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
    from wellworn.api import lookup

    if wire:
        say_json(lookup.procedure(app.any_memory, id).to_wire())
        return
    lesson = lookup.lesson(app.any_memory, id, opening=True)
    if as_json:
        say_json(lesson)
    else:
        say_lesson(lesson)


def say_lesson(lesson: Procedure | Fix) -> None:
    from wellworn.model.fix import Fix

    if isinstance(lesson, Fix):
        _say_fix(lesson)
    else:
        _say_procedure(lesson)


def _say_hold(lesson: Procedure | Fix) -> None:
    if lesson.released:
        say(f"Released by a person, after it was held: {lesson.hold}")
    elif lesson.hold:
        say(f"Held: {lesson.hold}", bold=True)
        say("Do not follow it. It is not offered until a person releases it.")


def _say_fix(fix: Fix) -> None:
    from wellworn.lessons.fixes.wording import fix_text

    say(f"Fix {short_id(fix.id)} (version {fix.version}, {fix.origin}, {fix.status})", bold=True)
    _say_hold(fix)
    if fix.reason and fix.reason != fix.hold:
        say(f"Why: {fix.reason}")
    say(fix_text(fix))
    _say_sources(fix)


def _say_procedure(procedure: Procedure) -> None:
    say(procedure.goal, bold=True)
    about = [
        short_id(procedure.id),
        procedure.name,
        f"version {procedure.version}",
        procedure.origin,
    ]
    say(
        " · ".join(filter(None, [*about, *_marks(procedure), procedure.support.describe()])),
        dim=True,
    )
    _say_hold(procedure)
    context = procedure.context
    labels = ", ".join(filter(None, [context.language, context.framework, *context.tags]))
    for label, text in (("Why", procedure.reason), ("When", procedure.situation), ("For", labels)):
        if text and text != procedure.hold:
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
    _say_sources(procedure)
    if procedure.graph:
        say(f"It has a graph: wellworn graph show {short_id(procedure.id)}", dim=True)


def _say_sources(lesson: Procedure | Fix) -> None:
    if sources := lesson.source_episodes:
        more = f" and {len(sources) - 5} more" if len(sources) > 5 else ""
        say(f"From episodes {', '.join(map(short_id, sources[:5]))}{more}.", dim=True)


@click.command()
@click.argument("id")
@click.option("--diff", nargs=2, type=int, metavar="OLD NEW", help="Compare two versions.")
@json_option
@click.pass_obj
def history(app: App, id: str, diff: tuple[int, int] | None, as_json: bool) -> None:
    """List the versions of a procedure or a fix, or compare two."""
    from wellworn.api import lookup

    found = lookup.lesson(app.memory, id)
    group = lookup.group_of(app.memory, found)
    if diff:
        changes = group.diff(found.id, *diff)
        answer(as_json, {"diff": changes}, changes or "The two versions say the same.")
        return
    versions: Sequence[Version | FixVersion] = group.history(found.id)
    answer_list(
        as_json,
        versions,
        ["version", "when", "helped", "failed", "why"],
        lambda v: [v.number, day_and_time(v.at), v.helped, v.failed, v.note],
        "There are none.",
    )
