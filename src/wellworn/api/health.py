"""Whether the store and the model are fit for use."""

from pathlib import Path
from typing import NamedTuple

from wellworn.session import Session
from wellworn.store import disks, projects
from wellworn.store.search import shelves


class ModelStatus(NamedTuple):
    name: str
    """Empty when search goes by words alone."""
    problem: str = ""
    is_behind: bool = False


def checked_store(session: Session) -> list[tuple[str, int]]:
    """How many items of each kind the project has. Raises if the store cannot be written to."""
    session.clean("the settings' patterns are compiled on first use")
    with session.append_only_write() as tx:
        projects.try_writing(tx, session.project)
        return projects.item_counts(tx, session.project)


def model(session: Session) -> ModelStatus:
    if (embedder := session.index.embedder()) is None:
        return ModelStatus("", session.index.problem)
    with session.read() as tx:
        return ModelStatus(
            embedder.name, "", bool(shelves.behind(tx, session.project, embedder.space))
        )


def shared_disk(session: Session) -> str:
    """How other machines may reach the store's file; empty if they cannot."""
    dialect = session.store.dialect
    return disks.shared_by(Path(dialect.location)) if dialect.engine == "sqlite" else ""
