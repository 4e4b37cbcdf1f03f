"""`wellworn graph`"""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING

import click

from wellworn.errors import FormatError, NotFoundError
from wellworn.interfaces.cli.app import App
from wellworn.interfaces.cli.editing import say_done
from wellworn.interfaces.cli.options import FILE, json_option
from wellworn.interfaces.cli.terminal import answer, complain, say, say_json
from wellworn.text.plain import counted

if TYPE_CHECKING:
    from wellworn.graph.model import Graph
    from wellworn.graph.model.merge import Merged
    from wellworn.llm.reader import LLMReader

_GRAPH_ENDINGS = (".yaml", ".yml", ".json")

demonstrations_argument = click.argument(
    "demonstrations", nargs=-1, required=True, type=click.Path(path_type=Path)
)
output_option = click.option("-o", "--output", type=FILE, help="Write to this file.")
llm_option = click.option(
    "--llm", metavar="MODEL", help="Let a model read the demonstrations.  [env: OPENAI_BASE_URL]"
)


def find_graph(app: App, name: str) -> Graph:
    """The graph in a file, or that of a stored procedure."""
    from wellworn.formats.graph import load_graph

    if name.lower().endswith(_GRAPH_ENDINGS) or os.path.isfile(name):  # noqa: PTH113 (never raises)
        return load_graph(name)
    from wellworn.api import lookup

    try:
        return app.memory.graphs.get(lookup.procedure(app.memory, name).id)
    except NotFoundError as error:
        raise NotFoundError(f"{name!r} is neither a file nor a procedure's id or name") from error


@click.group()
def graph() -> None:
    """Compile demonstrations into a graph, and work with it.

    GRAPH is a YAML or JSON file, or the id or name of a stored procedure.
    """


@graph.command("compile")
@demonstrations_argument
@output_option
@click.option("--force", is_flag=True, help="Replace the output file, with any edits in it.")
@llm_option
@click.option("--reading", type=FILE, help="Take this reading of them; see `graph ask`.")
@json_option
def compile_(
    demonstrations: tuple[Path, ...],
    output: Path | None,
    force: bool,
    llm: str | None,
    reading: Path | None,
    as_json: bool,
) -> None:
    """Compile episodes, CSV timelines, text or captions, from files or folders.

    With -o, FILE.sources is written too, so that more demonstrations can be added later.
    """
    from wellworn.api.compiling import compile_graph
    from wellworn.api.demonstrations import compile_to_file, load_reading, read_demonstrations
    from wellworn.graph.model.tracing import left_out

    if llm and reading:
        raise click.UsageError("give --llm or --reading, not both")
    episodes = read_demonstrations(demonstrations)
    reader = load_reading(reading) if reading else _llm_reader(llm)
    if output:
        compiled = compile_to_file(episodes, output, overwrite=force, reader=reader)
    else:
        compiled = compile_graph(episodes, reader=reader)
    if as_json:
        say_json(compiled.to_document())
    elif output:
        _say_outline(compiled)
        say("\n".join([*left_out(compiled), f"Wrote {output}."]))
    else:
        _write(compiled, None)
        for line in left_out(compiled):
            complain(line)


@graph.command()
@demonstrations_argument
def ask(demonstrations: tuple[Path, ...]) -> None:
    """Print what to ask of any model, whose answer is a reading for `compile --reading`."""
    from wellworn.api.demonstrations import read_demonstrations, reading_request

    say(reading_request(read_demonstrations(demonstrations)))


@graph.command()
@click.argument("file", type=FILE)
@demonstrations_argument
@llm_option
@json_option
def add(file: Path, demonstrations: tuple[Path, ...], llm: str | None, as_json: bool) -> None:
    """Add demonstrations to a graph's file, keeping your edits."""
    from wellworn.api.demonstrations import add_to_file, read_demonstrations
    from wellworn.graph.model.diff import compare_graphs

    before, merged = add_to_file(read_demonstrations(demonstrations), file, _llm_reader(llm))
    changes = compare_graphs(before, merged.graph)
    if as_json:
        say_json(_merge_json(merged) | {"changes": changes})
    elif changes:
        say("\n".join(map(str, changes)))
    _report_conflicts(merged, before)
    if not as_json:
        say(f"{file} has {_size(merged.graph)}.")


@graph.command()
@click.argument("files", nargs=-1, required=True, type=FILE)
@json_option
def check(files: tuple[Path, ...], as_json: bool) -> None:
    """Name each problem of a file, by line. Exits 1 if there is one."""
    from wellworn.api.demonstrations import check_file

    results = {file: check_file(file) for file in files}
    problems = [problem for _, found in results.values() for problem in found]
    if as_json:
        say_json(problems)
    else:
        for file, (checked, found) in results.items():
            if checked and not found:
                say(f"{file}: no problem; {_size(checked)}")
            else:
                say("\n".join(map(str, found)))
    if problems:
        raise click.exceptions.Exit(1)


@graph.command()
@click.argument("name", metavar="GRAPH")
@json_option
@click.pass_obj
def show(app: App, name: str, as_json: bool) -> None:
    """List a graph's milestones, actions and exits."""
    found = find_graph(app, name)
    if as_json:
        say_json(found.to_document())
    else:
        _say_outline(found, detailed=True)


@graph.command()
@click.argument("name", metavar="GRAPH")
@output_option
@click.option(
    "--format",
    type=click.Choice(["yaml", "json", "mermaid", "dot"]),
    help="Default: by the file's ending, else yaml.",
)
@click.pass_obj
def export(app: App, name: str, output: Path | None, format: str | None) -> None:
    """Write a graph as YAML, JSON, Mermaid or DOT."""
    from wellworn.formats.graph.files import holds_no_graph

    if output and holds_no_graph(output):
        raise FormatError(f"{output} exists and holds no graph; name another file")
    _write(find_graph(app, name), output, format)


@graph.command()
@click.argument("name", metavar="GRAPH")
@click.option("-o", "--output", type=FILE, default="graph.html", show_default=True)
@click.pass_obj
def view(app: App, name: str, output: Path) -> None:
    """Write a graph as one HTML page, to explore in a browser."""
    from wellworn.formats.files import write_whole
    from wellworn.interfaces.web.dashboard.viewer import viewer_page

    if output.suffix.lower() not in (".html", ".htm"):
        raise click.UsageError(f"the page's name must end in .html, not be {output}")
    write_whole(output, viewer_page(find_graph(app, name)))
    say(f"Wrote {output}.")


@graph.command()
@click.argument("old", metavar="GRAPH")
@click.argument("new", metavar="OTHER")
@json_option
@click.pass_obj
def diff(app: App, old: str, new: str, as_json: bool) -> None:
    """Say how two graphs differ."""
    from wellworn.graph.model.diff import compare_graphs

    changes = compare_graphs(find_graph(app, old), find_graph(app, new))
    answer(as_json, changes, "\n".join(map(str, changes)) or "The two graphs ask for the same.")


@graph.command()
@click.argument("ours", metavar="GRAPH")
@click.argument("theirs", metavar="OTHER")
@click.option("--base", metavar="GRAPH", help="The graph that both came from.")
@output_option
@json_option
@click.pass_obj
def merge(
    app: App, ours: str, theirs: str, base: str | None, output: Path | None, as_json: bool
) -> None:
    """Join two graphs. In a conflict the first one stands."""
    from wellworn.formats.graph import save_graph
    from wellworn.graph.model.merge import merge_graphs

    first, common = find_graph(app, ours), find_graph(app, base) if base else None
    merged = merge_graphs(first, find_graph(app, theirs), base=common)
    if as_json:
        say_json(_merge_json(merged))
    _report_conflicts(merged, first)
    if not as_json:
        _write(merged.graph, output)
    elif output:
        save_graph(merged.graph, output)


@graph.command()
@click.argument("name", metavar="GRAPH")
@click.argument("node", required=False)
@click.option("--dropped", is_flag=True, help="List the steps that were left out, and why.")
@json_option
@click.pass_obj
def trace(app: App, name: str, node: str | None, dropped: bool, as_json: bool) -> None:
    """Show the demonstrated steps behind each action.

    NODE narrows it to one milestone, state or action.
    """
    from wellworn.graph.model.tracing import dropped_steps, traced_steps

    if node and dropped:
        raise click.UsageError("give a NODE or --dropped, not both")
    found = find_graph(app, name)
    traces = dropped_steps(found) if dropped else traced_steps(found, node)
    if as_json:
        say_json(traces)
    elif not traces:
        complain("No step was dropped." if dropped else "No demonstration is recorded for this.")
    for entry in () if as_json else traces:
        say(entry.action, bold=True)
        say(f"  {entry.reason or entry.id}", dim=True)
        for demonstration, steps in entry.moments.items():
            say(f"  {demonstration}: step{'s' * (len(steps) > 1)} {', '.join(map(str, steps))}")


@graph.command()
@click.argument("file", type=FILE)
@click.option("--name", default="", help="A name for the new procedure.")
@click.option("--to", metavar="ID", help="Make it a new version of this procedure instead.")
@json_option
@click.pass_obj
def save(app: App, file: Path, name: str, to: str | None, as_json: bool) -> None:
    """Store a graph as a procedure, to be recalled and rated."""
    from wellworn.formats.graph import load_graph

    if name and to:
        raise click.UsageError("give --name or --to, not both")
    loaded, graphs = load_graph(file), app.memory.graphs
    procedure = graphs.set(to, loaded) if to else graphs.add(loaded, name=name)
    say_done("Saved", procedure, as_json)


@graph.command()
def schema() -> None:
    """Print the JSON Schema of a graph's file."""
    from wellworn.formats.graph.schema import schema_text

    click.echo(schema_text(), nl=False)


def _llm_reader(model: str | None) -> LLMReader | None:
    from wellworn.llm.reader import LLMReader

    return LLMReader(model) if model else None


def _write(written: Graph, output: Path | None, format: str | None = None) -> None:
    from wellworn.formats.graph import export_graph, save_graph

    if output:
        save_graph(written, output, format=format)
        say(f"Wrote {output}.")
    else:
        click.echo(export_graph(written, format or "yaml"), nl=False)


def _merge_json(merged: Merged) -> dict[str, object]:
    return {"graph": merged.graph.to_document(), "conflicts": merged.conflicts}


def _report_conflicts(merged: Merged, first: Graph) -> None:
    for conflict in merged.conflicts:
        complain(f"conflict in {conflict}")
    if merged.graph is first:
        raise click.exceptions.Exit(1)


def _size(measured: Graph) -> str:
    shown = len(measured.provenance.demonstrations) if measured.provenance else 0
    size = f"{counted(len(measured.milestones), 'milestone')} and "
    size += counted(len(measured.actions()), "action")
    return f"{size}, from {counted(shown, 'demonstration')}" if shown else size


def _say_outline(outlined: Graph, *, detailed: bool = False) -> None:
    from wellworn.graph.model.retelling import exit_in_words

    say(f"{outlined.goal}: {_size(outlined)}", bold=True)
    for number, milestone in enumerate(outlined.milestones, 1):
        say(f"{number}. {milestone.name or milestone.id}", bold=detailed)
        for state in milestone.states if detailed else ():
            holds = f" ({' and '.join(map(str, state.conditions))})" if state.conditions else ""
            say(f"   {state.id}{holds}", dim=True)
            for action in state.actions():
                say(
                    f"     - {action.phrase()}"
                    + (f", until {action.until}" if action.until else "")
                )
            for way in state.exits:
                ahead = f" -> {way.to}" if way.to else ""
                say(f"     {exit_in_words(way) or 'then'}{ahead}", dim=True)
