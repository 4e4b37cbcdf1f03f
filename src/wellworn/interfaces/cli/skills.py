"""`wellworn skills`"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from wellworn.interfaces.cli.app import App
from wellworn.interfaces.cli.options import dry_run_option, json_option
from wellworn.interfaces.cli.terminal import complain, say, say_json
from wellworn.project import find_project
from wellworn.text.plain import counted, one_line

if TYPE_CHECKING:
    from wellworn.api.skills.exports import Exported
    from wellworn.api.skills.imports import Imported

_PATH = click.Path(path_type=Path)
_DRY_RUN = "That was a dry run: nothing has changed."


@click.group()
def skills() -> None:
    """Export procedures as skills; import skills and runbooks."""


@skills.command()
@click.argument("path", type=_PATH, required=False)
@click.option("--id", "ids", multiple=True, metavar="ID", help="This procedure, proven or not.")
@click.option("--all", "everything", is_flag=True, help="Every live method, proven or not.")
@click.option("--prune", is_flag=True, help="Remove earlier exports that are not chosen now.")
@dry_run_option
@json_option
@click.pass_obj
def export(
    app: App,
    path: Path | None,
    ids: tuple[str, ...],
    everything: bool,
    prune: bool,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Write the proven procedures where agents read them.

    PATH is a folder of Agent Skills: by default the project's .agents/skills, which Codex and
    Gemini CLI read; Claude Code reads .claude/skills. A PATH that ends in .md, such as AGENTS.md,
    gets a marked section. A procedure is proven when it has worked twice.
    """
    if ids and everything:
        raise click.UsageError("give --id or --all, not both")
    if everything:
        live = (each for each in app.memory.procedures.list() if each.status == "live")
        ids = tuple(str(procedure.id) for procedure in live if procedure.steps)
    target = path or find_project().root / ".agents" / "skills"
    chosen = ids if ids or everything else None
    report = app.memory.skills.export(target, ids=chosen, prune=prune, dry_run=dry_run)
    if as_json:
        say_json([{**_fields(each), "procedure_id": each.procedure_id} for each in report])
        return
    for each in report:
        is_section = each.path == target and each.change != "removed"
        goal = app.memory.procedures.get(str(each.procedure_id)).goal if is_section else ""
        _say_line(each, one_line(goal, 80))
    if not report:
        complain(
            "Nothing to export."
            if everything
            else "No procedure is proven yet; see --id and --all."
        )
    elif dry_run:
        say(_DRY_RUN, dim=True)


@skills.command(name="import")
@click.argument("paths", type=_PATH, nargs=-1, required=True)
@dry_run_option
@json_option
@click.pass_obj
def import_(app: App, paths: tuple[Path, ...], dry_run: bool, as_json: bool) -> None:
    """Save SKILL.md files and Markdown runbooks as procedures.

    PATHS are files or folders. Importing a changed file again makes a new version.
    """
    report = app.memory.skills.load(paths, dry_run=dry_run)
    if as_json:
        say_json([{**_fields(x), "procedure": x.procedure, "left_out": x.left_out} for x in report])
    else:
        for each in report:
            found = each.procedure
            about = found and f"{one_line(found.goal, 80)} ({counted(len(found.steps), 'step')})"
            _say_line(each, about or "")
            for part in each.left_out:
                say(f"{'left out':<9}  {one_line(part)}")
        if dry_run:
            say(_DRY_RUN, dim=True)
    if any(each.change == "failed" for each in report):
        raise click.exceptions.Exit(1)


def _fields(item: Exported | Imported) -> dict[str, str]:
    return {"path": str(item.path), "change": item.change, "reason": item.reason}


def _say_line(item: Exported | Imported, about: str) -> None:
    here = Path.cwd()
    path = item.path.relative_to(here) if item.path.is_relative_to(here) else item.path
    line = ": ".join(filter(None, [f"{item.change:<9}  {path}", about, item.reason]))
    complain(line) if item.change == "failed" else say(line)
