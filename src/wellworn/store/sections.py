"""Export and import: each section of a project's memory as plain values.

Left out are what is derived (sightings, the search index) and what is of use in one place only
(how far files were read, a server's receipts and tokens).
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, fields, replace
from typing import Any, Generic, TypeVar
from uuid import UUID

from wellworn.lessons.content import Content, FixVersion, Version
from wellworn.lessons.forbidding import checked_command
from wellworn.lessons.upgrading import upgraded, upgraded_version
from wellworn.model.episode import Episode
from wellworn.model.fact import Fact
from wellworn.model.fix import Fix
from wellworn.model.injection import Conversation, Injection, ItemRole, Occasion
from wellworn.model.instant import Instant
from wellworn.model.lesson import Lesson
from wellworn.model.offer import OfferRecord
from wellworn.model.procedure import Procedure
from wellworn.model.report import Retirement
from wellworn.model.rule import Rule, RuleVersion
from wellworn.model.scope import Scope
from wellworn.model.standing import Standing
from wellworn.model.task import WholeTask
from wellworn.store import (
    episodes,
    facts,
    fixes,
    forgotten,
    former_ids,
    injections,
    lessons,
    offers,
    procedures,
    rules,
    silent,
    standings,
    tasks,
    upkeep,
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
class WholeFix(Fix):
    """Flat, since the first format had a fix's fields at the top."""

    versions: tuple[FixVersion, ...] = ()


@dataclass(frozen=True, slots=True)
class WholeRule:
    rule: Rule
    versions: list[RuleVersion]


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
class Tombstone:
    id: UUID


@dataclass(frozen=True, slots=True, kw_only=True)
class WholeInjection:
    id: UUID
    at: Instant
    client: str
    conversation: str = ""
    agent: str = ""
    occasion: Occasion
    text: str
    shadow: bool = False
    in_view: bool = True
    items: dict[UUID, ItemRole] = field(default_factory=dict)
    sources: dict[UUID, list[UUID]] = field(default_factory=dict)
    person: str = ""


@dataclass(frozen=True, slots=True)
class Tidying:
    at: Instant
    changes: list[Retirement]


@dataclass(frozen=True, slots=True)
class SeenFile:
    reference: UUID


def _every_forgotten(tx: Transaction, scope: Scope) -> Iterator[Tombstone]:
    ids = forgotten.every(tx, scope.project)
    return (Tombstone(id) for id in ids if not forgotten.is_stored(tx, scope.project, id))


def _restore_forgotten(tx: Transaction, scope: Scope, value: Tombstone) -> bool:
    project = scope.project
    if forgotten.contains(tx, project, value.id) or forgotten.is_stored(tx, project, value.id):
        return False
    forgotten.add(tx, project, [value.id])
    return True


def _every_procedure(tx: Transaction, scope: Scope) -> Iterator[WholeProcedure]:
    for procedure_id in procedures.goals(tx, scope.project):
        procedure = procedures.find(tx, scope.project, procedure_id)
        yield WholeProcedure(procedure, versions.stored(tx, scope.project, procedure))


def _restore_procedure(tx: Transaction, scope: Scope, value: WholeProcedure) -> bool:
    Content.of(value.procedure).checked("the procedure")
    return _restore_lesson(tx, scope, value.procedure, map(upgraded_version, value.versions))


def _every_fix(tx: Transaction, scope: Scope) -> Iterator[WholeFix]:
    for fix in fixes.every(tx, scope.project):
        own = _fields_of_fix(replace(fix, standing=Standing()))
        yield WholeFix(**own, versions=tuple(versions.stored(tx, scope.project, fix)))


def _restore_fix(tx: Transaction, scope: Scope, value: WholeFix) -> bool:
    return _restore_lesson(tx, scope, Fix(**_fields_of_fix(value)), value.versions)


def _fields_of_fix(fix: Fix) -> dict[str, Any]:
    return {each.name: getattr(fix, each.name) for each in fields(Fix)}


def _restore_lesson(
    tx: Transaction, scope: Scope, lesson: Lesson, history: Iterable[Version | FixVersion]
) -> bool:
    project, kind = scope.project, lessons.kind_of(lesson)
    if forgotten.covers_lesson(tx, project, lesson) or lessons.stored(tx, project, kind, lesson.id):
        return False
    lessons.put(tx, project, lesson := upgraded(lesson))
    for version in [*history, versions.current_version(lesson, "imported")]:
        versions.put(tx, project, lesson, version)
    return True


def _every_rule(tx: Transaction, scope: Scope) -> Iterator[WholeRule]:
    own = (rule for rule in rules.every(tx, scope.project) if rule.subject == scope.subject)
    return (WholeRule(rule, versions.stored(tx, scope.project, rule)) for rule in own)


def _restore_rule(tx: Transaction, scope: Scope, value: WholeRule) -> bool:
    project, rule = scope.project, replace(value.rule, subject=scope.subject)
    if forgotten.covers_lesson(tx, project, rule) or rules.exists(tx, project, rule.id):
        return False
    if rule.command:
        checked_command(rule.command)
    rules.put(tx, project, rule)
    for version in [*value.versions, versions.current_version(rule, "imported")]:
        versions.put(tx, project, rule, version)
    return True


def _every_standing(tx: Transaction, scope: Scope) -> Iterator[WholeStanding]:
    known = standings.get_many(tx, scope.project, standings.ids(tx, scope.project))
    for item_id, standing in sorted(known.items()):
        since = standings.judged_from_version(tx, scope.project, item_id)
        yield WholeStanding(item_id, standing, since)


def _restore_standing(tx: Transaction, scope: Scope, value: WholeStanding) -> bool:
    project, item_id = scope.project, value.item_id
    if forgotten.contains(tx, project, item_id) or standings.get_many(tx, project, [item_id]):
        return False
    standings.put(tx, project, item_id, value.standing)
    standings.assign(tx, project, item_id, judged_from_version=value.judged_from_version)
    return True


def _every_episode(tx: Transaction, scope: Scope) -> Iterator[WholeEpisode]:
    for episode in episodes.every(tx, scope):
        set_later = episodes.outcome_was_set_later(tx, scope, episode.uuid)
        yield WholeEpisode(episode, set_later, episodes.added_by(tx, scope.project, episode.uuid))


def _restore_episode(tx: Transaction, scope: Scope, value: WholeEpisode) -> bool:
    project, episode_id = scope.project, value.episode.uuid
    if forgotten.contains(tx, project, episode_id) or episodes.exists(tx, project, episode_id):
        return False
    adder = replace(scope, actor=value.added_by)
    episodes.put(tx, adder, value.episode, outcome_set_later=value.outcome_set_later)
    return True


def _every_injection(tx: Transaction, scope: Scope) -> Iterator[WholeInjection]:
    dropped = injections.out_of_view(tx, scope.project)
    people = injections.people(tx, scope.project)
    for each in reversed(injections.latest(tx, scope.project)):
        yield WholeInjection(
            id=each.id,
            at=each.at,
            client=each.conversation.client,
            conversation=each.conversation.id,
            agent=each.conversation.agent,
            occasion=each.occasion,
            text=each.text,
            shadow=each.shadow,
            in_view=each.id not in dropped,
            items=injections.items_of(tx, scope.project, each.id),
            sources=injections.sources_of(tx, scope.project, each.id),
            person=people.get(each.id, ""),
        )


def _restore_injection(tx: Transaction, scope: Scope, value: WholeInjection) -> bool:
    if forgotten.among(tx, scope.project, set(value.items).union(*value.sources.values())):
        return False
    whose = Conversation(value.client, value.conversation, value.agent)
    entry = Injection(value.id, value.at, whose, value.occasion, value.text, value.shadow)
    added = injections.add(
        tx, scope.project, entry, value.items, is_in_view=value.in_view, person=value.person
    )
    if added:
        injections.add_sources(tx, scope.project, value.at, value.sources)
    return added


def _every_tidying(tx: Transaction, scope: Scope) -> Iterator[Tidying]:
    return (Tidying(*each) for each in reversed(upkeep.tidyings(tx, scope.project)))


def _restore_tidying(tx: Transaction, scope: Scope, value: Tidying) -> bool:
    return upkeep.push_tidying(tx, scope.project, value.changes, value.at)


def _every_file(tx: Transaction, scope: Scope) -> Iterator[SeenFile]:
    return map(SeenFile, upkeep.files(tx, scope.project))


def _restore_file(tx: Transaction, scope: Scope, value: SeenFile) -> bool:
    new = not upkeep.had_file(tx, scope.project, value.reference)
    upkeep.note_files(tx, scope.project, [value.reference])
    return new


# The names and the values' fields are the export format, which every later release must read.
SECTIONS: dict[str, Section[Any]] = {
    "forgotten": Section(Tombstone, _every_forgotten, _restore_forgotten),
    "procedure": Section(WholeProcedure, _every_procedure, _restore_procedure),
    "fix": Section(WholeFix, _every_fix, _restore_fix),
    "rule": Section(WholeRule, _every_rule, _restore_rule, private=True),
    "silent": Section(silent.Source, silent.every, silent.restore),
    "former_id": Section(former_ids.FormerId, former_ids.every, former_ids.add),
    "standing": Section(WholeStanding, _every_standing, _restore_standing),
    "episode": Section(WholeEpisode, _every_episode, _restore_episode, private=True),
    "fact": Section(Fact, facts.every, facts.restore, private=True),
    "task": Section(WholeTask, tasks.every, tasks.restore, private=True),
    "offer": Section(OfferRecord, offers.of_subject, offers.restore, private=True),
    "injection": Section(WholeInjection, _every_injection, _restore_injection),
    "tidying": Section(Tidying, _every_tidying, _restore_tidying),
    "file": Section(SeenFile, _every_file, _restore_file),
}
