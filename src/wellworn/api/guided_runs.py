"""A guided run in files: kept while it lasts, and recorded as an episode when it ends."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wellworn.errors import FormatError, InputError
from wellworn.formats.episode_lines import episode_line
from wellworn.formats.graph.files import write_whole
from wellworn.guide import Decision, Guide, Reasoner
from wellworn.model.codec import from_json, to_json
from wellworn.model.graph import Graph


@dataclass(frozen=True, slots=True)
class _Kept:
    run: dict[str, Any]
    decision: Decision
    """The step that was last asked for, to be shown again."""


def keep_run(file: Path, guide: Guide, decision: Decision) -> None:
    write_whole(file, to_json(_Kept(guide.save(), decision)) + "\n")


def resumed_run(
    file: Path, graph: Graph, reasoner: Reasoner | None
) -> tuple[Guide, Decision] | None:
    """None if no run has been kept in the file yet."""
    if not file.exists():
        return None
    try:
        kept = from_json(_Kept, file.read_bytes(), "not a saved run")
        return Guide.resume(graph, kept.run, reasoner=reasoner), kept.decision
    except InputError as error:
        raise FormatError(f"{file}: {error}") from error


def record_run(file: Path, guide: Guide) -> None:
    with file.open("a", encoding="utf-8", newline="\n") as episodes:
        episodes.write(episode_line(guide.episode()) + "\n")
