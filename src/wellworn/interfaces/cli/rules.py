"""`wellworn rule`"""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from wellworn.interfaces.cli.app import App
from wellworn.interfaces.cli.options import json_option, note_option, yes_option
from wellworn.interfaces.cli.terminal import (
    answer,
    answer_list,
    confirm_erasing,
    day_and_time,
    is_an_agents_shell,
    require_a_person,
    say,
    say_erased,
    say_json,
    say_table,
)
from wellworn.lessons.rule_wording import effect_text, source_text
from wellworn.model.ids import short_id
from wellworn.model.selection import Erased

if TYPE_CHECKING:
    from wellworn.api.protocols import AnyRules
    from wellworn.model.rule import Rule

_command_option = click.option(
    "-c", "--command", metavar="COMMAND", help="A command that it forbids, which is then stopped."
)


@click.group()
def rule() -> None:
    """Say what you want done, or never done."""


@rule.command()
@click.argument("text")
@_command_option
@click.option("--global", "everywhere", is_flag=True, help="In all of your projects.")
@click.option("--shared", is_flag=True, help="For the whole team, on a server.")
@json_option
@click.pass_obj
def add(
    app: App, text: str, command: str | None, everywhere: bool, shared: bool, as_json: bool
) -> None:
    """Write down a rule. Agents read it at the start of each conversation.

    \b
    wellworn rule add "Update the changelog with each commit"
    wellworn rule add "Never push to main; open a PR" -c "git push origin main"
    """
    rules = _for_a_person(app) if everywhere or shared else app.any_memory.rules
    options = {"shared": shared, "everywhere": everywhere, "by_agent": is_an_agents_shell()}
    added = rules.add(text, command, **options)
    _say_done("Added" if added.status == "live" else "Left retired", added, as_json)


@rule.command("list")
@click.option("--retired", is_flag=True, help="The retired ones instead.")
@json_option
@click.pass_obj
def list_(app: App, retired: bool, as_json: bool) -> None:
    """List the rules: the written ones, then those mined from what you keep saying."""
    answer_list(
        as_json,
        app.any_memory.rules.list(retired=retired),
        ["id", "source", "command", "rule"],
        lambda each: [short_id(each.id), source_text(each), effect_text(each), each.text],
        "None is retired." if retired else "No rules yet. Write one with `wellworn rule add`.",
    )


@rule.command()
@click.argument("id")
@json_option
@click.pass_obj
def show(app: App, id: str, as_json: bool) -> None:
    """Show a rule, with its versions and the episodes in which it was said."""
    found = app.any_memory.rules.get(id)
    history = app.any_memory.rules.history(found.id)
    if as_json:
        say_json({"rule": found, "versions": history})
        return
    _say_done("Retired" if found.status == "retired" else "Live", found, as_json=False)
    if found.source_episodes:
        say(f"Said in the episodes {', '.join(map(short_id, found.source_episodes))}")
    say()
    rows = (
        [v.number, day_and_time(v.at), v.note, v.content.command, v.content.text] for v in history
    )
    say_table(["version", "when", "note", "command", "rule"], rows)


@rule.command()
@click.argument("line")
@json_option
@click.pass_obj
def check(app: App, line: str, as_json: bool) -> None:
    """Say which rules a command line would break. It is not run."""
    found = app.any_memory.rules.against(line)
    lines = (f"Rule {short_id(each.id)} {effect_text(each)}: {each.text}" for each in found)
    answer(as_json, found, "\n".join(lines) or "No rule forbids it.")


@rule.command()
@click.argument("id")
@click.argument("text", required=False)
@_command_option
@note_option
@json_option
@click.pass_obj
def edit(
    app: App, id: str, text: str | None, command: str | None, note: str, as_json: bool
) -> None:
    """Give a rule other words, or another command; -c "" forbids none."""
    _say_done("Saved", _for_a_person(app).edit(id, text=text, command=command, note=note), as_json)


@rule.command()
@click.argument("id")
@json_option
@click.pass_obj
def confirm(app: App, id: str, as_json: bool) -> None:
    """Make a mined rule your own, so that its command is stopped."""
    _say_done("Confirmed", _for_a_person(app).confirm(id), as_json)


@rule.command()
@click.argument("id")
@click.option("--undo", is_flag=True, help="For you alone again.")
@json_option
@click.pass_obj
def share(app: App, id: str, undo: bool, as_json: bool) -> None:
    """Make a rule hold for the whole team, on a server."""
    _say_done("Saved", _for_a_person(app).share(id, not undo), as_json)


@rule.command("global")
@click.argument("id")
@click.option("--undo", is_flag=True, help="In this project alone.")
@json_option
@click.pass_obj
def global_(app: App, id: str, undo: bool, as_json: bool) -> None:
    """Make a rule hold in all of your projects."""
    _say_done("Saved", _for_a_person(app).make_global(id, not undo), as_json)


@rule.command()
@click.argument("id")
@click.option("--undo", is_flag=True, help="Put it in force again.")
@json_option
@click.pass_obj
def retire(app: App, id: str, undo: bool, as_json: bool) -> None:
    """Stop applying a rule, and keep it."""
    rules = _for_a_person(app)
    changed = rules.revive(id) if undo else rules.retire(id)
    _say_done("Revived" if undo else "Retired", changed, as_json)


@rule.command()
@click.argument("id")
@yes_option
@json_option
@click.pass_obj
def forget(app: App, id: str, yes: bool, as_json: bool) -> None:
    """Erase a rule for good. It is not mined again."""
    found = (rules := _for_a_person(app)).get(id)
    confirm_erasing(f"the rule {found.text!r}", yes, one_item=True)
    rules.forget(found.id)
    say_erased([Erased("rule", found.id, found.text)], as_json)


def _for_a_person(app: App) -> AnyRules:
    require_a_person()
    return app.any_memory.rules


def _say_done(verb: str, rule: Rule, as_json: bool) -> None:
    details = "; ".join(filter(None, [source_text(rule), effect_text(rule)]))
    answer(as_json, rule, f"{verb} rule {short_id(rule.id)}: {rule.text}\n({details})")
