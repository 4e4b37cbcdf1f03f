"""`wellworn export` and `import`"""

import click

from wellworn.interfaces.cli.shared import App, json_option, say, say_json
from wellworn.text.plain import counted

_SHOWN = {
    "procedure": None,
    "fix": "fixes",
    "episode": None,
    "fact": None,
    "task": None,
    "offer": None,
}


def summary(counts: dict[str, int]) -> str:
    parts = [
        counted(counts[noun], noun, plural) for noun, plural in _SHOWN.items() if noun in counts
    ]
    return ", ".join(parts) or "nothing"


@click.command()
@click.argument("path", default="-")
@json_option
@click.pass_obj
def export(app: App, path: str, as_json: bool) -> None:
    """Write the project's whole memory to a file.

    The file is JSON Lines, compressed if PATH ends in .gz. With no PATH, it is printed.
    """
    if path == "-":
        from wellworn.api.transfer import records
        from wellworn.formats.archive import lines_of

        with app.session.read() as tx:
            for line in lines_of(app.memory.project, records(app.session, tx)):
                click.echo(line, nl=False)
        return
    counts = app.memory.export(path)
    if as_json:
        say_json(counts)
    else:
        say(f"Exported {summary(counts)} to {path}")


@click.command("import")
@click.argument("path")
@json_option
@click.pass_obj
def import_(app: App, path: str, as_json: bool) -> None:
    """Add an export to this project's memory.

    PATH may also hold do-memory-core's ProceduralMemory JSON: one document, or a list.
    What the memory already holds stays as it is.
    """
    counts = app.memory.load(path)
    if as_json:
        say_json(counts)
    else:
        say(f"Imported {summary(counts)}{'' if counts else ' new'}")
