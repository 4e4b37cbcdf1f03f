"""`wellworn task`"""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any

import click

from wellworn.errors import InputError
from wellworn.interfaces.cli.app import App
from wellworn.interfaces.cli.options import (
    OUTCOMES,
    budget_option,
    json_option,
    limit_option,
    step_option,
)
from wellworn.interfaces.cli.terminal import (
    answer,
    complain,
    day_and_time,
    say,
    say_json,
    say_table,
)
from wellworn.model.ids import short_id
from wellworn.text.plain import counted, one_line

if TYPE_CHECKING:
    from wellworn.api.tasks import Task
    from wellworn.model.episode import Outcome
    from wellworn.model.working import WorkingMemory

_NOTES = ("state", "finding", "decision", "blocker", "next", "question", "resource")


@click.group()
def task() -> None:
    """Keep the work in hand, and pick it up where it was left.

    `wellworn forget ID` erases a task.
    """


@task.command("open")
@click.argument("goal")
@click.option("--key", default="", help="Your own name for it; an open task with it is resumed.")
@json_option
@click.pass_obj
def open_(app: App, goal: str, key: str, as_json: bool) -> None:
    """Start a task, and print its id and the advice for it."""
    opened = app.memory.tasks.open(goal, key=key)
    in_words = f"Task {short_id(opened.id)} is open.\n{opened.advice.text}".strip()
    answer(as_json, _as_json(opened) | {"advice": opened.advice}, in_words)


@task.command()
@click.argument("id")
@click.argument("kind", type=click.Choice(_NOTES), metavar="KIND")
@click.argument("text")
@click.argument("detail", required=False)
@json_option
@click.pass_obj
def note(app: App, id: str, kind: str, text: str, detail: str | None, as_json: bool) -> None:
    """Add to a task's working memory.

    KIND is state, finding, decision, blocker, next, question or resource. DETAIL is a finding's
    evidence, a decision's reason, a blocker's detail or what a resource holds.
    """
    if not text.strip():
        raise InputError("the note is empty")
    if detail and kind in ("next", "question"):
        raise InputError(f"a note of the kind {kind!r} takes one text and no detail")
    found = app.memory.tasks.get(id)
    _note(found.working, kind, text, detail)
    answer(as_json, _as_json(found), "Noted.")


def _note(working: WorkingMemory, kind: str, text: str, detail: str | None) -> None:
    match kind:
        case "state":
            working.remember_assistant_summary(text, detail)
        case "finding":
            working.remember_finding(text, detail)
        case "decision":
            working.remember_decision(text, detail)
        case "blocker":
            working.remember_blocker(text, detail)
        case "next":
            working.add_next_action(text)
        case "question":
            working.add_open_question(text)
        case "resource":
            working.remember_resource("other", text, detail or "")


@task.command()
@click.argument("id")
@click.argument("text")
@click.option("--answer", "reply", help="For a question: its answer, kept as a finding.")
@json_option
@click.pass_obj
def done(app: App, id: str, text: str, reply: str | None, as_json: bool) -> None:
    """Mark a blocker, a next action or a question as done, by its TEXT."""
    from wellworn.interfaces.notes import mark_done

    found = app.memory.tasks.get(id)
    mark_done(found.working, text, reply)
    answer(as_json, _as_json(found), "Done.")


@task.command()
@click.argument("id")
@budget_option("550")
@json_option
@click.pass_obj
def handoff(app: App, id: str, budget: int | None, as_json: bool) -> None:
    """Print a brief from which to carry on."""
    found = app.memory.tasks.get(id)
    brief = found.handoff() if budget is None else found.handoff(budget=budget)
    answer(as_json, _as_json(found) | {"handoff": brief}, brief)


@task.command()
@click.argument("id")
@click.argument("question", default="")
@limit_option(None, "The most lines. Default: 5 for a question, else all.")
@json_option
@click.pass_obj
def show(app: App, id: str, question: str, limit: int | None, as_json: bool) -> None:
    """Show a task's working memory, or the lines of it that answer a QUESTION."""
    found = app.memory.tasks.get(id)
    lines = found.working.relevant_sections(question, limit or (5 if question else sys.maxsize))
    if as_json:
        say_json(_as_json(found) | {"lines": lines, "working": found.working.to_wire()})
        return
    say(f"{one_line(found.goal)} ({found.status})", bold=True)
    for line in lines:
        say(one_line(line))


@task.command("list")
@click.option("--all", "everything", is_flag=True, help="Closed tasks too.")
@click.option("--abandoned", is_flag=True, help="Only open tasks unchanged for an hour.")
@json_option
@click.pass_obj
def list_(app: App, everything: bool, abandoned: bool, as_json: bool) -> None:
    """List the open tasks. Resume one with `wellworn task handoff ID`."""
    if everything and abandoned:
        raise click.UsageError("give --all or --abandoned, not both")
    tasks = app.memory.tasks
    found = tasks.abandoned() if abandoned else tasks.list(status=None if everything else "open")
    if as_json:
        say_json([_as_json(each) for each in found])
    elif found:
        say_table(["id", "changed", "state", "goal"], map(_row, found))
    else:
        complain("No tasks.")


def _row(found: Task) -> list[object]:
    state = "open" if found.status == "open" else found.outcome
    return [short_id(found.id), day_and_time(found.updated_at), state, found.goal]


@task.command()
@click.argument("id")
@click.argument("outcome", type=OUTCOMES)
@click.option("--result", default="", help="How it ended, in words.")
@step_option("A step of the method to save; repeat for each step.")
@click.option("--goal", help="The method's goal. Default: the task's.")
@click.option("--helped", metavar="OFFER", multiple=True, help="An offer that helped.")
@click.option("--failed", metavar="OFFER", multiple=True, help="An offer that did not.")
@json_option
@click.pass_obj
def close(app: App, /, id: str, outcome: Outcome, result: str, as_json: bool, **given: Any) -> None:
    """Close a task, and keep what it taught."""
    if given["goal"] and not given["steps"]:
        raise click.UsageError("--goal names a method; give its steps with --step")
    method = {name: given[name] for name in ("goal", "steps") if given[name]}
    ratings = dict.fromkeys(given["helped"], True) | dict.fromkeys(given["failed"], False)
    left = app.memory.tasks.get(id).close(outcome, result=result, ratings=ratings, method=method)
    saved = f", a {left.procedure.kind}" if left.procedure else ""
    answer(as_json, left, f"Closed. Kept an episode{saved} and {counted(len(left.facts), 'fact')}.")


def _as_json(found: Task) -> dict[str, object]:
    names = ("id", "goal", "key", "status", "outcome", "offer_ids", "opened_at", "updated_at")
    return {name: getattr(found, name) for name in names}
