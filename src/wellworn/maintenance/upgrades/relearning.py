"""Hand the lessons of release 0.1.0 to today's learners, with all that people did to them."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple
from uuid import UUID

from wellworn.curation import actions
from wellworn.ingest import updating
from wellworn.learn.fixes.identity import OUTDATED, sighted_id
from wellworn.lessons.fixes.commands import split_template
from wellworn.lessons.holding import held_if_harmful
from wellworn.lessons.lifecycle import retired
from wellworn.lessons.protests import with_bans_applied
from wellworn.maintenance.tidying import add_record
from wellworn.model.fix import Change, Fix
from wellworn.model.ids import derived_id
from wellworn.model.procedure import Procedure
from wellworn.session import Session
from wellworn.shell import name
from wellworn.steps.errors import signature
from wellworn.store import episodes, fixes, forgotten, procedures, sightings, silent, versions
from wellworn.store.bans import banned_commands
from wellworn.store.dialect import Transaction
from wellworn.text.sets import dice

_PREFIX = "fix:"
"""Of the keys of that release's sightings."""
_SAME_RUNS = 0.6


class Former(NamedTuple):
    episodes: list[UUID]
    procedure: Procedure | None
    """None if it was forgotten."""


def in_store(session: Session, tx: Transaction) -> None:
    """Learn again from the stored episodes. A fix that is found again keeps its id."""
    project, evidence = session.project, sightings.StoredEvidence(tx, session.project)
    old = {key for key in sightings.keys(tx, project) if key.startswith(_PREFIX)}
    for key, count in evidence.counts(old).items():
        if forgotten.contains(tx, project, derived_id("fix", key)):
            seen = evidence.sightings(key, dict, count)
            forgotten.add(tx, project, (sighted_id(s.episode, s.detail["error"]) for s in seen))
    former = _former_procedures(session, tx)
    sightings.relink(tx, project, dict.fromkeys(old, ()))
    keys = {
        key
        for subject in episodes.subjects(tx, project)
        for episode in episodes.every(tx, session.for_subject(subject).scope)
        for key in updating.record_observations(session.for_subject(subject), tx, episode)
    }
    with keeping_procedures(session, tx):
        updating.conclude(session, tx, keys)
        _pass_on(session, tx, former)
    _set_aside(session, tx)


@contextmanager
def keeping_procedures(session: Session, tx: Transaction) -> Iterator[None]:
    """Leave the procedures as they read now, whatever is learned meanwhile.

    An upgrade rewrites none of them: each changes with its next run, or with `relearn`.
    """
    project = session.project
    before = {
        each.id: (each, versions.stored(tx, project, each), sightings.keys_of(tx, project, each.id))
        for each in _own_procedures(tx, project)
    }
    yield
    for each in _own_procedures(tx, project):
        if each.id in before or each.status != "retired":  # an heir keeps its retirement
            versions.delete(tx, project, each)
    bans = banned_commands(tx, project)
    for procedure, history, keys in before.values():
        held = (
            held_if_harmful(with_bans_applied(procedure, bans))
            if procedure.origin == "learned"
            else procedure
        )
        procedures.put(tx, project, held)
        for version in history:
            versions.put(tx, project, procedure, version)
        sightings.link(tx, project, {key: [("procedure", procedure.id)] for key in keys})


def _own_procedures(tx: Transaction, project: str) -> list[Procedure]:
    found = procedures.every(tx, project)
    return [each for each in found if each.origin != "written" and not each.is_global]


def after_import(session: Session, tx: Transaction) -> None:
    """Apply an old export's forgotten fixes, which it names by their former ids alone."""
    for fix in fixes.listed(tx, session.project):
        if fix.origin == "learned" and forgotten.among(tx, session.project, {*_former_ids(fix)}):
            actions.forget(session, tx, fix)
    _set_aside(session, tx)


def _former_procedures(session: Session, tx: Transaction) -> dict[UUID, Former]:
    project, evidence = session.project, sightings.StoredEvidence(tx, session.project)
    stored = procedures.get_many(tx, project, procedures.goals(tx, project))
    former = {id: Former(each.source_episodes, each) for id, each in stored.items()}
    for key, count in evidence.counts(sightings.keys(tx, project)).items():
        for id in forgotten.among(
            tx, project, {derived_id(k, key) for k in ("procedure", "caution")}
        ):
            former[id] = Former(
                [each.episode for each in evidence.sightings(key, dict, count)], None
            )
    return former


def _pass_on(session: Session, tx: Transaction, former: dict[UUID, Former]) -> None:
    """Pass ratings, retirement and forgetting on to each routine that has a new id.

    A routine's id derives from its command's name, so the two are matched by their runs.
    """
    project = session.project
    gone = [each for id, each in former.items() if not sightings.keys_of(tx, project, id)]
    new = procedures.get_many(tx, project, procedures.goals(tx, project).keys() - former.keys())
    for heir in new.values():
        for runs, known in gone:
            if dice(runs, heir.source_episodes) < _SAME_RUNS:
                continue
            if known is None:
                actions.forget(session, tx, heir)
                break
            if known.status == "retired" or known.origin != "learned":
                actions.retire(session, tx, heir)
            add_record(tx, project, known.id, heir.id, 1)


def _set_aside(session: Session, tx: Transaction) -> None:
    """Retire what was not found again, unless it held twice or a person has had a say."""
    for fix in fixes.listed(tx, session.project):
        if (
            fix.origin == "written"
            or fix.triggers
            or sightings.keys_of(tx, session.project, fix.id)
        ):
            continue
        for episode in fix.source_episodes:  # so that erasing one still reaches it
            silent.add(tx, session.project, silent.Source("fix", fix.id, episode))
        is_rated = fix.standing.successes or fix.standing.failures
        is_chance = fix.origin == "learned" and fix.support.verified < 2 and not is_rated
        if is_chance and fix.status in ("live", "stale"):
            fixes.put(tx, session.project, retired(fix, OUTDATED))


def _former_ids(fix: Fix) -> Iterator[UUID]:
    """The ids that 0.1.0 derived for such a fix: from its error's words and its remedy's gist."""
    for error in map(signature, (trigger.error or fix.error for trigger in fix.triggers)):
        wording = " ".join(word.removesuffix("s") for word in error.words[:6]) or error.exception
        for left_out in ((), signature(fix.error).values):
            remedy = [f"{change.kind} {_gist(change, left_out)}" for change in fix.changes]
            key = "\n".join([fix.tool, wording, *remedy])
            yield derived_id("fix", _PREFIX + derived_id(key).hex)


def _gist(change: Change, slotted: tuple[str, ...]) -> str:
    match change.kind:
        case "edit" | "wait":
            return change.target
        case "set":
            return " ".join(sorted(re.findall(r"(\w+)=", change.new)))
        case "run":
            words = re.findall(r"[A-Za-z_]\w{2,}", change.new)
            return " ".join(sorted({"name" if word in slotted else word for word in words}))
        case "replace":
            return " > ".join(
                name(c) for text in (change.old, change.new) for c in split_template(text)[:1]
            )
        case _:
            return f"{change.target} {change.new}"
