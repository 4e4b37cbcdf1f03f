"""The embedding model, for compiling and guiding graphs."""

from functools import cache, partial
from pathlib import Path

from wellworn.errors import EmbeddingError
from wellworn.graph.model.meaning import Meaning, Model
from wellworn.log import log
from wellworn.project import find_project
from wellworn.settings import load_settings

_loaded: list[Model] = []


def local_meaning(*, download: bool, choice: str = "") -> Meaning:
    """The default model, for which the probes were fitted; words alone if `embedder` is none."""
    return Meaning(partial(_model, download, choice))


def _model(download: bool, choice: str) -> Model | None:
    choice = choice or load_settings(find_project(Path()).root).embedder
    if choice == "none":
        return None
    if not _loaded:
        from wellworn.text.embedding.embedder import load

        try:
            # Who chose another model may have done so to stay off the network.
            fetch = download and choice == "default"
            _loaded.append(load("default", download=fetch, notify=log.warning))
        except EmbeddingError as error:
            _say_once(f"graphs are read by their words alone: {error}")
            return None
    return _loaded[0]


@cache
def _say_once(problem: str) -> None:
    log.warning(problem)
