"""The commands that no lesson may advise in a project."""

from wellworn.lessons.protests import Bans
from wellworn.model.scope import Scope
from wellworn.store import rules, sightings
from wellworn.store.dialect import Transaction

PROTESTS_KEY = "protest:"
MAX_EPISODES = 2000
"""Objections are read from this many of the latest episodes."""


def banned_commands(tx: Transaction, project: str) -> Bans:
    """The commands that a person objected to, or that a project-wide rule stops."""
    found = sightings.StoredEvidence(tx, project).sightings(PROTESTS_KEY, dict, MAX_EPISODES)
    ruled = (r for r in rules.applying_to(tx, Scope(project)) if r.stops and "*" not in r.command)
    return {
        *(tuple(words) for each in found for words in each.detail["commands"]),
        *(tuple(w.removeprefix("./") for w in rule.command.lower().split()) for rule in ruled),
    }
