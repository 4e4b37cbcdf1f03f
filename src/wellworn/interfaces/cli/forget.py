"""`wellworn forget`"""

from __future__ import annotations

import sys
from collections import Counter
from typing import TYPE_CHECKING, Any

import click

from wellworn.errors import InputError
from wellworn.interfaces.cli.private import yes_option
from wellworn.interfaces.cli.shared import App, first_found, json_option, say, say_json, say_table
from wellworn.model.ids import short
from wellworn.text.plain import counted

if TYPE_CHECKING:
    from wellworn.api.memory import Memory
    from wellworn.model.selection import Erased


@click.command()
@click.argument("id", required=False)
@click.option("--text", help="Whatever holds this text, in any case.")
@click.option("--conversation", metavar="ID", help="What came from this conversation.")
@click.option("--since", metavar="DATE", help="The work done on or after this day or time.")
@click.option("--until", metavar="DATE", help="The work done before this day or time.")
@click.option("--all", "everything", is_flag=True, help="The whole project.")
@click.option("--dry-run", is_flag=True, help="List what would go, and erase nothing.")
@yes_option
@json_option
@click.pass_obj
def forget(
    app: App, /, id: str | None, dry_run: bool, yes: bool, as_json: bool, **which: Any
) -> None:
    """Erase for good, with all that was derived.

    Give the ID of a procedure, fix, episode or task, or options that must all hold. What is
    forgotten is not learned again. To stop offering something and keep it, use `retire`.
    """
    memory = app.memory
    if (id is None) == all(value in (None, False) for value in which.values()):
        raise InputError("give an ID, or else --text, --conversation, --since, --until or --all")
    if id is not None:
        erased = [_forget_one(memory, id, dry_run)]
    else:
        if not (dry_run or yes) and (doomed := memory.forget(**which, dry_run=True)):
            _confirm(doomed)
        erased = memory.forget(**which, dry_run=dry_run)
    if as_json:
        say_json({"dry_run": dry_run, "erased": erased})
        return
    if listed := [each for each in erased if each.kind not in ("offer", "injection")]:
        say_table(["KIND", "ID", "WHAT"], ([e.kind, short(e.id), e.title] for e in listed))
    say(f"{'Would forget' if dry_run else 'Forgot'} {_summary(erased)}.")


def _forget_one(memory: Memory, id: str, dry_run: bool) -> Erased:
    from wellworn.model.selection import Erased

    procedures, fixes, episodes, tasks = (
        memory.procedures,
        memory.fixes,
        memory.episodes,
        memory.tasks,
    )
    item, erase = first_found(
        f"no procedure, fix, episode or task has the id {id}",
        lambda: (Erased("procedure", (p := procedures.get(id)).id, p.goal), procedures.forget),
        lambda: (Erased("fix", (f := fixes.get(id)).id, f.error), fixes.forget),
        lambda: (Erased("episode", (e := episodes.get(id)).uuid, e.goal), episodes.forget),
        lambda: (Erased("task", (t := tasks.get(id)).id, t.goal), tasks.forget),
    )
    if not dry_run:
        erase(item.id)
    return item


def _confirm(doomed: list[Erased]) -> None:
    if not sys.stdin.isatty():
        raise InputError(f"this would erase {_summary(doomed)} for good; add --yes, or --dry-run")
    click.confirm(f"Erase {_summary(doomed)} for good?", abort=True, err=True)


def _summary(erased: list[Erased]) -> str:
    counts = Counter(each.kind for each in erased)
    parts = [counted(n, kind, "fixes" if kind == "fix" else None) for kind, n in counts.items()]
    return ", ".join(parts) or "nothing"
