"""`wellworn forget`"""

from __future__ import annotations

from typing import Any

import click

from wellworn.interfaces.cli.app import App
from wellworn.interfaces.cli.options import (
    dry_run_option,
    json_option,
    since_option,
    until_option,
    yes_option,
)
from wellworn.interfaces.cli.terminal import (
    confirm_erasing,
    erased_summary,
    is_an_agents_shell,
    require_a_person,
    say_erased,
)
from wellworn.text.plain import one_line


@click.command()
@click.argument("id", required=False)
@click.option("--text", help="Whatever holds this text, in any case.")
@click.option("--conversation", metavar="ID", help="What came from this conversation.")
@since_option
@until_option
@click.option("--all", "everything", is_flag=True, help="The whole project.")
@dry_run_option
@yes_option
@json_option
@click.pass_obj
def forget(
    app: App, /, id: str | None, dry_run: bool, yes: bool, as_json: bool, **which: Any
) -> None:
    """Erase for good, with all that was derived.

    Give the ID of a procedure, fix, rule, episode or task, or options that must all hold. What is
    forgotten is not learned again. To stop offering something and keep it, use `retire`.
    """
    if (id is None) == all(value in (None, False) for value in which.values()):
        raise click.UsageError(
            "give an ID, or else --text, --conversation, --since, --until or --all"
        )
    memory = app.any_memory
    if id and is_an_agents_shell() and memory.forget(id=id, dry_run=True)[0].kind == "rule":
        require_a_person()
    if id is not None:
        item, *others = erased = memory.forget(id=id, dry_run=dry_run or not yes)
        if not (dry_run or yes):
            named = f"the {item.kind} {one_line(item.title, 60)!r}"
            confirm_erasing(
                f"{named}, with {erased_summary(others)}," if others else named, yes, one_item=True
            )
            erased = memory.forget(id=str(item.id), dry_run=False)
    else:
        erased = memory.forget(**which, dry_run=dry_run or not yes)
        if erased and not (dry_run or yes):
            confirm_erasing(erased_summary(erased), yes)
            erased = memory.forget(**which)
    say_erased(erased, as_json, dry_run=dry_run)
