"""What the interfaces ask about the store and the model themselves, and do to them."""

from pathlib import Path
from typing import Any, NamedTuple

from wellworn.api.memory import Memory, session_of
from wellworn.model.injection import Injection
from wellworn.store import disks, injections, projects
from wellworn.store.search import partitions


class ModelStatus(NamedTuple):
    name: str
    """Empty when search goes by words alone."""
    problem: str = ""
    is_behind: bool = False


def checked_store(memory: Memory) -> list[tuple[str, int]]:
    """How many items of each kind the project has. Raises if the store cannot be written to."""
    session = session_of(memory)
    session.clean("the settings' patterns are compiled on first use")
    with session.append_only_write() as tx:
        projects.try_writing(tx, session.project)
        return projects.item_counts(tx, session.project)


def model(memory: Memory) -> ModelStatus:
    session = session_of(memory)
    if (embedder := session.index.embedder()) is None:
        return ModelStatus("", session.index.problem)
    with session.read() as tx:
        return ModelStatus(
            embedder.name, "", bool(partitions.behind(tx, session.project, embedder.space))
        )


def shared_disk(memory: Memory) -> str:
    """How other machines may reach the store's file; empty if they cannot."""
    dialect = session_of(memory).store.dialect
    return disks.shared_by(Path(dialect.location)) if dialect.engine == "sqlite" else ""


def logged(memory: Memory, *, conversation: str = "", limit: int) -> list[Injection]:
    """The latest, oldest first. `conversation` may be the start of an id."""
    session = session_of(memory)
    with session.read() as tx:
        return injections.latest(tx, session.project, conversation, limit, session.scope.person)[
            ::-1
        ]


def store_label(memory: Memory) -> str:
    """The store's path, or its address without the password."""
    return session_of(memory).store.dialect.label


def reindex(memory: Memory) -> str:
    """Embed what lacks a vector, and return the model's name; "" if search goes by words."""
    embedder = session_of(memory).index.rebuild(memory.project)
    return embedder.name if embedder else ""


def backup(memory: Memory, path: Path) -> None:
    session_of(memory).store.dialect.backup(path)


def redacted(memory: Memory, data: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The data as the memory would store it, without its secrets."""
    return session_of(memory).clean_value(data)


def prepare_to_serve(memory: Memory) -> None:
    session = session_of(memory)
    session.index.embedder()  # now, or the first caller would wait for it
    session.store.dialect.label = "of this server"  # callers need not know where it is
