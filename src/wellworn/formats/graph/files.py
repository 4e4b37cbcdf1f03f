"""Loads, checks and saves a graph's file."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from msgspec.structs import replace

from wellworn.errors import FormatError, InputError
from wellworn.formats import gc_pause
from wellworn.formats.files import PathLike, read_text, write_whole
from wellworn.formats.graph.comments import comments_in
from wellworn.formats.graph.drawing import to_dot, to_mermaid
from wellworn.formats.graph.fields import type_errors
from wellworn.formats.graph.located import Located, TextError, read_json, read_yaml
from wellworn.formats.graph.writing import to_json, to_yaml
from wellworn.formats.limits import MAX_GRAPH_BYTES
from wellworn.graph.model import FORMAT, Graph
from wellworn.graph.model.validation import Flaw, flaws, require_usable
from wellworn.model.arguments import checked_choice, checked_kind, checked_path

MAX_PROBLEMS = 50
_SIGN_OF_A_GRAPH = re.compile(
    r'(?m)^milestones:|"milestones" ?:|\Aflowchart TD|\Adigraph procedure'
)


STYLES: dict[str, Callable[[Graph], str]] = {
    "yaml": to_yaml,
    "json": to_json,
    "mermaid": to_mermaid,
    "dot": to_dot,
}
ENDINGS = {
    ".yaml": "yaml",
    ".yml": "yaml",
    ".json": "json",
    ".mmd": "mermaid",
    ".mermaid": "mermaid",
    ".dot": "dot",
    ".gv": "dot",
}


@dataclass(frozen=True, slots=True)
class FileProblem:
    path: str
    line: int
    column: int
    message: str
    fatal: bool = True

    def __str__(self) -> str:
        level = "" if self.fatal else "warning: "
        return f"{self.path}:{self.line}:{self.column}: {level}{self.message}"


def load_graph(path: PathLike) -> Graph:
    """Read a graph from YAML or JSON. A FormatError lists what is wrong, by line and column."""
    graph, problems = check_graph_file(path)
    if graph is None:
        raise FormatError("\n".join(str(problem) for problem in problems if problem.fatal))
    return graph


def check_graph_file(path: PathLike) -> tuple[Graph | None, list[FileProblem]]:
    """The graph if it can be used, and its problems in the order of the file."""
    file = checked_path(path, "path")
    return check_graph_text(
        read_text(file, MAX_GRAPH_BYTES), str(file), as_json=file.suffix.lower() == ".json"
    )


@gc_pause.paused()
def check_graph_text(
    text: str, name: str = "", *, as_json: bool = False
) -> tuple[Graph | None, list[FileProblem]]:
    text = text.encode(errors="replace").decode()  # half a surrogate pair would stop the parser
    try:
        located = read_json(text) if as_json else read_yaml(text)
    except TextError as error:
        return None, [FileProblem(name, *error.position, str(error))]
    graph, found = _graph_in(located)
    if graph is not None and not as_json:
        graph = replace(graph, comments=(*graph.comments, *comments_in(text, located)))
    found = sorted(found, key=lambda flaw: not flaw.fatal)[:MAX_PROBLEMS]
    problems = [
        FileProblem(name, *located.position(flaw.place), flaw.message, flaw.fatal) for flaw in found
    ]
    usable = None if any(flaw.fatal for flaw in found) else graph
    return usable, sorted(problems, key=lambda problem: (problem.line, problem.column))


def save_graph(graph: Graph, path: PathLike, *, format: str | None = None) -> None:
    """Write a graph in the format that the path's ending names. A YAML file keeps its comments."""
    file = checked_path(path, "path")
    format = format_of(file) if format is None else format
    text = export_graph(graph, format)
    if format == "yaml" and file.is_file():
        text = export_graph(_with_comments_of(read_text(file, MAX_GRAPH_BYTES), graph))
    write_whole(file, text)


def holds_no_graph(file: Path) -> bool:
    """Whether it is a file with other content than a graph in one of our formats."""
    text = read_text(file, MAX_GRAPH_BYTES) if os.path.isfile(file) else ""  # noqa: PTH113
    return bool(text.strip()) and not _SIGN_OF_A_GRAPH.search(text)


def format_of(file: Path) -> str:
    if file.suffix.lower() not in ENDINGS:
        raise InputError(f"{file}: a graph's file name ends in one of {', '.join(ENDINGS)}")
    return ENDINGS[file.suffix.lower()]


def _with_comments_of(text: str, graph: Graph) -> Graph:
    """The graph with those of a YAML text's comments that it does not have."""
    try:
        found = comments_in(text, read_yaml(text)) if "#" in text else ()
    except TextError:
        return graph
    known = {comment.text for comment in graph.comments}
    return replace(graph, comments=(*graph.comments, *(c for c in found if c.text not in known)))


def _graph_in(located: Located) -> tuple[Graph | None, list[Flaw]]:
    document = located.data
    if not isinstance(document, dict) or "milestones" not in document:
        return None, [Flaw((), "not a graph: a graph is a mapping with `goal` and `milestones`")]
    version = document.get("format")
    if isinstance(version, int) and not 1 <= version <= FORMAT:
        problem = f"the graph has format {version}; this release reads up to {FORMAT}"
        return None, [Flaw(("format",), problem)]
    if found := list(islice(type_errors(Graph, document), MAX_PROBLEMS)):
        return None, found
    graph = Graph.from_document(document)
    return graph, flaws(graph)


def export_graph(graph: Graph, format: str = "yaml") -> str:
    """The graph as "yaml", "json", "mermaid" or "dot"."""
    write = STYLES[checked_choice(format, "format", tuple(STYLES))]
    return write(require_usable(checked_kind(graph, "graph", Graph)))
