"""A project's memory as plain values, and back. Indexes and sightings are derived, and left out."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar
from uuid import UUID

from wellworn.model.content import Content, Version
from wellworn.model.episode import Episode
from wellworn.model.fact import Fact
from wellworn.model.fix import Fix
from wellworn.model.lesson import Standing
from wellworn.model.offer import OfferRecord
from wellworn.model.procedure import Procedure
from wellworn.model.scope import Scope
from wellworn.model.task import WholeTask
from wellworn.store import (
    episodes,
    facts,
    fixes,
    forgotten,
    offers,
    procedures,
    standings,
    tasks,
    versions,
)
from wellworn.store.dialect import Transaction

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Section(Generic[T]):
    kind: type[T]
    every: Callable[[Transaction, Scope], Iterable[T]]
    restore: Callable[[Transaction, Scope, T], bool]
    """Adds a value, and says whether it was new. What the store already holds stays as it is."""
    private: bool = False


@dataclass(frozen=True, slots=True)
class WholeProcedure:
    procedure: Procedure
    versions: list[Version]


@dataclass(frozen=True, slots=True)
class WholeStanding:
    item_id: UUID
    standing: Standing
    judged_from_version: int = 0


@dataclass(frozen=True, slots=True)
class WholeEpisode:
    episode: Episode
    outcome_set_later: bool = False
    added_by: str = ""


@dataclass(frozen=True, slots=True)
class Forgotten:
    id: UUID


def _every_forgotten(tx: Transaction, scope: Scope) -> Iterator[Forgotten]:
    return map(Forgotten, forgotten.every(tx, scope.project))


def _restore_forgotten(tx: Transaction, scope: Scope, value: Forgotten) -> bool:
    new = not forgotten.holds(tx, scope.project, value.id)
    forgotten.add(tx, scope.project, [value.id])
    return new


def _every_procedure(tx: Transaction, scope: Scope) -> Iterator[WholeProcedure]:
    for procedure_id in procedures.goals(tx, scope.project):
        procedure = procedures.find(tx, scope.project, procedure_id)
        home = procedures.home_of(scope.project, procedure)
        yield WholeProcedure(procedure, versions.stored(tx, home, procedure_id))


def _restore_procedure(tx: Transaction, scope: Scope, value: WholeProcedure) -> bool:
    project, procedure = scope.project, value.procedure
    if forgotten.holds(tx, project, procedure.id) or procedures.stored(tx, project, procedure.id):
        return False
    present = Version(procedure.version, Content.of(procedure).checked("the procedure"), "imported")
    procedures.put(tx, project, procedure)
    for version in [*value.versions, present]:
        versions.put(tx, procedures.home_of(project, procedure), procedure.id, version)
    return True


def _every_standing(tx: Transaction, scope: Scope) -> Iterator[WholeStanding]:
    known = standings.get_many(tx, scope.project, standings.ids(tx, scope.project))
    for item_id, standing in sorted(known.items()):
        since = standings.judged_from_version(tx, scope.project, item_id)
        yield WholeStanding(item_id, standing, since)


def _restore_standing(tx: Transaction, scope: Scope, value: WholeStanding) -> bool:
    project, item_id = scope.project, value.item_id
    if forgotten.holds(tx, project, item_id) or standings.get_many(tx, project, [item_id]):
        return False
    standings.put(tx, project, item_id, value.standing)
    standings.assign(tx, project, item_id, judged_from_version=value.judged_from_version)
    return True


def _every_episode(tx: Transaction, scope: Scope) -> Iterator[WholeEpisode]:
    for episode in episodes.every(tx, scope):
        set_later = episodes.outcome_was_set_later(tx, scope, episode.uuid)
        yield WholeEpisode(episode, set_later, episodes.added_by(tx, scope.project, episode.uuid))


def _restore_episode(tx: Transaction, scope: Scope, value: WholeEpisode) -> bool:
    episode_id = value.episode.uuid
    if forgotten.holds(tx, scope.project, episode_id) or episodes.holds(
        tx, scope.project, episode_id
    ):
        return False
    adder = replace(scope, actor=value.added_by)
    episodes.put(tx, adder, value.episode, outcome_set_later=value.outcome_set_later)
    return True


# The names and the values' fields are the export format, which every later release must read.
SECTIONS: dict[str, Section[Any]] = {
    "forgotten": Section(Forgotten, _every_forgotten, _restore_forgotten),
    "procedure": Section(WholeProcedure, _every_procedure, _restore_procedure),
    "fix": Section(Fix, fixes.every, fixes.restore),
    "standing": Section(WholeStanding, _every_standing, _restore_standing),
    "episode": Section(WholeEpisode, _every_episode, _restore_episode, private=True),
    "fact": Section(Fact, facts.every, facts.restore, private=True),
    "task": Section(WholeTask, tasks.every, tasks.restore, private=True),
    "offer": Section(OfferRecord, offers.of_subject, offers.restore, private=True),
}
