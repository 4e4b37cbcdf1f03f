"""A person's protest against a command reaches the lessons of every other episode.

It is a sighting like any other, so it holds in whatever order episodes are learned, and goes when
its episode is forgotten.
"""

from typing import Any

from wellworn.lessons.protests import is_affected_by_bans
from wellworn.model.episode import Episode
from wellworn.model.fix import Fix
from wellworn.model.procedure import Procedure
from wellworn.steps.objections.protests import bans
from wellworn.store import fixes, procedures, sightings
from wellworn.store.bans import PROTESTS_KEY, banned_commands
from wellworn.store.dialect import Transaction


def observed(episode: Episode) -> dict[str, dict[str, Any]]:
    """The episode's sighting, if it has a protest."""
    return {PROTESTS_KEY: {"commands": found}} if (found := bans(episode)) else {}


def keys_concerned(tx: Transaction, project: str) -> set[str]:
    """The keys whose lessons must be concluded again, now that a protest has come or gone."""
    commands = banned_commands(tx, project)
    own = [each for each in procedures.every(tx, project, only_taught=True) if not each.is_global]
    lessons: list[Procedure | Fix] = [*own, *fixes.every(tx, project)]
    concerned = (each for each in lessons if is_affected_by_bans(each, commands))
    return {key for each in concerned for key in sightings.keys_of(tx, project, each.id)}
