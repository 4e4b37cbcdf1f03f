"""`wellworn task`"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from wellworn.errors import InputError, NotFoundError
from wellworn.interfaces.cli.private import OUTCOMES, confirm_erasing, day_and_time, yes_option
from wellworn.interfaces.cli.shared import App, json_option, say, say_json, say_table
from wellworn.model.ids import short
from wellworn.text.plain import counted, one_line

if TYPE_CHECKING:
    from wellworn.api.tasks import Task
    from wellworn.model.episode import Outcome
    from wellworn.model.working import WorkingMemory

_NOTES = ("state", "finding", "decision", "blocker", "next", "question", "resource")


@click.group()
def task() -> None:
    """Keep the work in hand, and pick it up where it was left."""


@task.command("open")
@click.argument("goal")
@click.option("--key", default="", help="Your own name for it; an open task with it is resumed.")
@json_option
@click.pass_obj
def open_(app: App, goal: str, key: str, as_json: bool) -> None:
    """Start a task, and print its id and the advice for it."""
    opened = app.memory.tasks.open(goal, key=key)
    if as_json:
        say_json(_described(opened) | {"advice": opened.advice.text})
    else:
        say("\n".join(filter(None, [f"Task {short(opened.id)} is open.", opened.advice.text])))


@task.command()
@click.argument("id")
@click.argument("kind", type=click.Choice(_NOTES), metavar="KIND")
@click.argument("text")
@click.argument("detail", required=False)
@click.pass_obj
def note(app: App, id: str, kind: str, text: str, detail: str | None) -> None:
    """Add to a task's working memory.

    KIND is state, finding, decision, blocker, next, question or resource. DETAIL is a finding's
    evidence, a decision's reason, a blocker's detail or what a resource holds.
    """
    if not text.strip():
        raise InputError("the note is empty")
    if detail and kind in ("next", "question"):
        raise InputError(f"a note of the kind {kind!r} takes one text and no detail")
    _note(app.memory.tasks.get(id).working, kind, text, detail)
    say("Noted.")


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
@click.option("--answer", help="For a question: its answer, kept as a finding.")
@click.pass_obj
def done(app: App, id: str, text: str, answer: str | None) -> None:
    """Mark a blocker, a next action or a question as done, by its TEXT."""
    working = app.memory.tasks.get(id).working
    if not (
        working.resolve_open_question(text, answer)
        or working.complete_next_action(text)
        or working.resolve_blocker(text)
    ):
        raise NotFoundError(f"the task has no open blocker, next action or question {text!r}")
    say("Done.")


@task.command()
@click.argument("id")
@click.option("--budget", type=int, help="The most tokens that it may take.  [default: 550]")
@json_option
@click.pass_obj
def handoff(app: App, id: str, budget: int | None, as_json: bool) -> None:
    """Print a brief from which to carry on."""
    found = app.memory.tasks.get(id)
    brief = found.handoff() if budget is None else found.handoff(budget=budget)
    say_json(_described(found) | {"handoff": brief}) if as_json else say(brief)


@task.command()
@click.argument("id")
@click.argument("question", default="")
@click.option("--limit", type=click.IntRange(1), help="Default: 5 lines for a question, else all.")
@json_option
@click.pass_obj
def show(app: App, id: str, question: str, limit: int | None, as_json: bool) -> None:
    """Show a task's working memory, or the lines of it that answer a QUESTION."""
    import sys

    found = app.memory.tasks.get(id)
    lines = found.working.relevant_sections(question, limit or (5 if question else sys.maxsize))
    if as_json:
        shown = {"sections": lines} if question else {"working": found.working.to_wire()}
        say_json(_described(found) | shown)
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
    tasks = app.memory.tasks
    found = tasks.abandoned() if abandoned else tasks.list(status=None if everything else "open")
    if as_json:
        say_json([_described(each) for each in found])
    elif found:
        rows = [
            (
                short(t.id),
                day_and_time(t.updated_at),
                "open" if t.status == "open" else t.outcome,
                t.goal,
            )
            for t in found
        ]
        say_table(["id", "changed", "state", "goal"], rows)
    else:
        say("No tasks.")


@task.command()
@click.argument("id")
@click.argument("outcome", type=OUTCOMES)
@click.option("--result", default="", help="How it ended, in words.")
@click.option("--step", "steps", multiple=True, help="A step of the method to save; repeat it.")
@click.option("--goal", help="The method's goal. Default: the task's.")
@click.option("--helped", metavar="OFFER", multiple=True, help="An offer that helped.")
@click.option("--failed", metavar="OFFER", multiple=True, help="An offer that did not.")
@json_option
@click.pass_obj
def close(app: App, /, id: str, outcome: Outcome, result: str, as_json: bool, **given: Any) -> None:
    """Close a task, and keep what it taught."""
    if given["goal"] and not given["steps"]:
        raise InputError("--goal names a method; give its steps with --step")
    method = {name: given[name] for name in ("goal", "steps") if given[name]}
    ratings = dict.fromkeys(given["helped"], True) | dict.fromkeys(given["failed"], False)
    left = app.memory.tasks.get(id).close(outcome, result=result, ratings=ratings, method=method)
    if as_json:
        say_json(left)
        return
    saved = f", a {left.procedure.kind}" if left.procedure else ""
    say(f"Closed. Kept an episode{saved} and {counted(len(left.facts), 'fact')}.")


@task.command()
@click.argument("id")
@yes_option
@click.pass_obj
def forget(app: App, id: str, yes: bool) -> None:
    """Erase a task for good, with its episode and the facts promoted from it."""
    found = app.memory.tasks.get(id)
    confirm_erasing(f"the task {one_line(found.goal, 60)!r}", yes)
    app.memory.tasks.forget(found.id)
    say("Forgotten.")


def _described(found: Task) -> dict[str, object]:
    names = ("id", "goal", "key", "status", "outcome", "offers", "opened_at", "updated_at")
    return {name: getattr(found, name) for name in names}
