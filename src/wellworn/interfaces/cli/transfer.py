"""`wellworn export`, `import`, `backup` and `copy`"""

import os
from pathlib import Path

import click

from wellworn.errors import StoreError
from wellworn.interfaces.cli.app import App
from wellworn.interfaces.cli.options import json_option
from wellworn.interfaces.cli.terminal import answer, complain, tally
from wellworn.settings import load_settings

_KINDS = ("procedure", "fix", "rule", "episode", "fact", "task", "offer")


def _require_store(named: str | None) -> None:
    """Raise if the store's file is missing: opening a mistyped path would make an empty one."""
    if address := named or load_settings().store:
        file = Path(os.path.expanduser(address))  # noqa: PTH111 (Path's raises for a bad ~name)
        if "://" not in address and not file.exists():
            raise StoreError(f"there is no store at {address}")


def _say_counts(verb: str, counts: dict[str, int], as_json: bool, if_none: str) -> None:
    """Print the counts of the kinds that users know; other records are bookkeeping."""
    known = {kind: counts.get(kind, 0) for kind in _KINDS}
    some = {kind: count for kind, count in known.items() if count}
    told = tally(some) if some else "only bookkeeping" if any(counts.values()) else if_none
    answer(as_json, known, f"{verb} {told}.")


@click.command()
@click.argument("path", default="-")
@json_option
@click.pass_obj
def export(app: App, path: str, as_json: bool) -> None:
    """Write the project's whole memory to a file.

    The file is JSON Lines, compressed if PATH ends in .gz. With no PATH, it is printed.
    """
    _require_store(app.store)
    if path == "-":
        from wellworn.api.transfer import export_lines

        for line in export_lines(app.memory):
            click.echo(line, nl=False)
        return
    _say_counts("Exported", app.memory.export(path), as_json, "an empty memory")


@click.command("import")
@click.argument("path")
@json_option
@click.pass_obj
def import_(app: App, path: str, as_json: bool) -> None:
    """Add an export to this project's memory.

    PATH may also hold do-memory-core's ProceduralMemory JSON: one document, or a list.
    What the memory already holds stays as it is.
    """
    _say_counts("Imported", app.memory.load(path), as_json, "nothing new")


@click.command()
@click.argument("path", type=click.Path(path_type=Path))
@json_option
@click.pass_obj
def backup(app: App, path: Path, as_json: bool) -> None:
    """Copy the store's file, safely while others write.

    The backup holds every project, and is itself a store: open it with --store.
    """
    from wellworn.api import admin

    _require_store(app.store)
    admin.backup(app.memory, path)
    answer(as_json, {"path": str(path)}, f"Backed up to {path}")


@click.command()
@click.argument("source", metavar="FROM")
@click.argument("target", metavar="TO")
@click.option("--only", multiple=True, metavar="PROJECT", help="Default: every project.")
@json_option
def copy(source: str, target: str, only: tuple[str, ...], as_json: bool) -> None:
    """Copy a memory from one store to another.

    FROM and TO are files or postgresql:// addresses. What TO already holds stays as it is, so
    an interrupted copy can be run again, and several memories can be gathered in one.
    """
    from wellworn.api import transfer
    from wellworn.api.memory import Memory

    _require_store(source)
    with Memory(source) as old, Memory(target, on_notice=complain) as new:
        counts = transfer.copy(old, new, only, lambda name: complain(f"Copying {name}"))
    _say_counts("Copied", counts, as_json, "nothing new")
