"""A guided run in files: kept while it lasts, and recorded as an episode when it ends.

Both hold what a person typed, so both are redacted.
"""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wellworn.api.guide import Guide
from wellworn.errors import FormatError, InputError
from wellworn.formats.episode_lines import episode_line
from wellworn.formats.files import read_bytes, write_whole
from wellworn.formats.limits import MAX_GRAPH_BYTES
from wellworn.graph.guide import Decision, Reasoner
from wellworn.graph.model import Graph
from wellworn.model.codec import from_data, from_json, to_builtins, to_json
from wellworn.model.episode import Episode
from wellworn.session import local_redactor


@dataclass(frozen=True, slots=True)
class _SavedRun:
    run: dict[str, Any]
    decision: Decision
    """The step that was last asked for, to be shown again."""


def keep_run(file: Path, guide: Guide, decision: Decision) -> None:
    kept = local_redactor().data(to_builtins(_SavedRun(guide.save(), decision)))
    write_whole(file, to_json(kept) + "\n")


def resumed_run(
    file: Path, graph: Graph, reasoner: Reasoner | None
) -> tuple[Guide, Decision] | None:
    """None if no run has been kept in the file yet."""
    if not os.path.lexists(file):
        return None
    content = read_bytes(file, MAX_GRAPH_BYTES)
    try:
        kept = from_json(_SavedRun, content, "not a saved run")
        return Guide.resume(graph, kept.run, reasoner=reasoner), kept.decision
    except InputError as error:
        raise FormatError(f"{file}: {error}") from error


def record_run(file: Path, guide: Guide) -> None:
    episode = from_data(Episode, local_redactor().data(to_builtins(guide.episode())), "the run")
    try:
        with file.open("a", encoding="utf-8", newline="\n") as episodes:
            episodes.write(episode_line(episode) + "\n")
    except OSError as error:
        raise FormatError(f"{file}: cannot be written: {error.strerror}") from error
