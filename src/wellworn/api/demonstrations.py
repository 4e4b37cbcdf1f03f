"""Compiling into a graph's file, and adding demonstrations to a graph that was edited since."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from wellworn.api.compiling import AnyReader, compile_graph
from wellworn.errors import InputError
from wellworn.formats.episodes import read_episodes
from wellworn.formats.files import read_text
from wellworn.formats.graph.files import (
    FileProblem,
    check_graph_file,
    format_of,
    load_graph,
    save_graph,
)
from wellworn.formats.graph.sources import Sources, load_sources, save_sources, sources_path
from wellworn.formats.limits import MAX_GRAPH_BYTES
from wellworn.graph.compile.reading.protocol import INSTRUCTIONS, numbered
from wellworn.graph.compile.replay import replay
from wellworn.graph.model import Graph
from wellworn.graph.model.merge import Merged, merge_graphs
from wellworn.model.arguments import checked_kind, checked_list
from wellworn.model.codec import from_data, from_json, to_builtins, to_json
from wellworn.model.episode import Episode, checked_episode
from wellworn.session import local_redactor
from wellworn.text.plain import counted


def add_demonstrations(graph: Graph, episodes: Iterable[Episode]) -> Merged:
    """Recompile a graph, keeping what a person changed in it.

    `episodes` holds the new demonstrations and those that the graph was compiled from.
    """
    given = [checked_episode(episode) for episode in checked_list(episodes, "episodes")]
    return _recompiled(checked_kind(graph, "graph", Graph), given, None)[0]


def read_demonstrations(paths: Sequence[Path]) -> list[Episode]:
    """Without their secrets, since graph files get shared."""
    episodes = read_episodes(paths)
    if not episodes:
        raise InputError(
            f"no demonstration was found in {', '.join(map(str, paths))}; "
            'a text file in a folder must begin with "Goal:"'
        )
    cleaned = local_redactor().data(to_builtins(episodes))
    return from_data(list[Episode], cleaned, "a demonstration")


def compile_to_file(
    episodes: Sequence[Episode], file: Path, *, overwrite: bool, reader: AnyReader = None
) -> Graph:
    is_drawing = format_of(file) not in ("yaml", "json")
    if file.exists() and not (overwrite or is_drawing):
        raise InputError(
            f"{file} exists: `wellworn graph add` keeps the edits in it, and --force replaces it"
        )
    graph = compile_graph(episodes, reader=reader)
    save_graph(graph, file)
    if not is_drawing:
        save_sources(Sources(graph, tuple(episodes)), file)
    return graph


def add_to_file(
    episodes: Sequence[Episode], file: Path, reader: AnyReader = None
) -> tuple[Graph, Merged]:
    """The graph as it was, and as it now is."""
    graph, sources = load_graph(file), load_sources(file)
    earlier = sources.demonstrations if sources else ()
    unique = tuple({episode.uuid: episode for episode in (*earlier, *episodes)}.values())
    if sources is None and (missing := _missing(graph, unique)):
        raise InputError(f"{sources_path(file)} is not there, and {missing}")
    merged, compiled = _recompiled(graph, unique, sources.compiled if sources else None, reader)
    # The very same graph comes back when nothing could be taken over.
    if merged.graph is not graph:
        save_graph(merged.graph, file)
        save_sources(Sources(compiled, unique), file)
    return graph, merged


def load_reading(file: Path) -> dict[str, Any]:
    return from_json(dict[str, Any], read_text(file, MAX_GRAPH_BYTES).encode(), str(file))


def reading_request(episodes: Sequence[Episode]) -> str:
    """What to ask of any model, whose answer is a reading."""
    return f"{INSTRUCTIONS}\n\n" + "\n".join(map(to_json, numbered(episodes)))


def check_file(file: Path) -> tuple[Graph | None, list[FileProblem]]:
    """A graph's problems, among them each demonstration in its sources that it fails."""
    graph, problems = check_graph_file(file)
    if graph and (sources := load_sources(file)):
        missteps = replay(
            replace(graph, provenance=graph.provenance or sources.compiled.provenance),
            sources.demonstrations,
        )
        problems += [FileProblem(str(file), 1, 1, str(each), False) for each in missteps]
    return graph, problems


def _recompiled(
    graph: Graph, episodes: Sequence[Episode], base: Graph | None, reader: AnyReader = None
) -> tuple[Merged, Graph]:
    if base is None:
        if missing := _missing(graph, episodes):
            raise InputError(missing)
        by_id = {str(episode.uuid): episode for episode in episodes}
        known = graph.provenance.demonstrations if graph.provenance else ()
        base = compile_graph([by_id[each.episode] for each in known]) if known else None
    compiled = compile_graph(episodes, reader=reader)
    if graph == base:
        return Merged(compiled, ()), compiled
    return merge_graphs(graph, compiled, base=base), compiled


def _missing(graph: Graph, episodes: Sequence[Episode]) -> str:
    given = {str(episode.uuid) for episode in episodes}
    known = graph.provenance.demonstrations if graph.provenance else ()
    absent = [each.id for each in known if each.episode not in given]
    if not absent:
        return ""
    return (
        f"the graph rests on {counted(len(absent), 'demonstration')} not given here, such as "
        f"{absent[0]!r}: give the earlier ones together with the new"
    )
