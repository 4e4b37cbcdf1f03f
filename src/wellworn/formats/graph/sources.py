"""The file beside a compiled graph that holds its demonstrations and its first compilation.

With it, demonstrations can be added later, and a person's edits can be recognised.
"""

from dataclasses import dataclass
from pathlib import Path

from wellworn.errors import FormatError, InputError
from wellworn.formats.files import read_bytes, write_whole
from wellworn.formats.limits import MAX_SOURCES_BYTES
from wellworn.graph.model import Graph
from wellworn.model.codec import from_json, to_json
from wellworn.model.episode import Episode


@dataclass(frozen=True, slots=True)
class Sources:
    compiled: Graph
    demonstrations: tuple[Episode, ...]


def sources_path(graph_file: Path) -> Path:
    return graph_file.with_name(f"{graph_file.name}.sources")


def load_sources(graph_file: Path) -> Sources | None:
    file = sources_path(graph_file)
    if not file.is_file():
        return None
    data = read_bytes(file, MAX_SOURCES_BYTES)
    try:
        return from_json(Sources, data, f"{file} is damaged")
    except InputError as error:
        raise FormatError(str(error)) from error


def save_sources(sources: Sources, graph_file: Path) -> None:
    write_whole(sources_path(graph_file), to_json(sources) + "\n")
