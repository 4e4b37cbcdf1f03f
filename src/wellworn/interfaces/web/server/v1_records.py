"""The JSON API's facts, episodes, named instructions and subjects."""

from typing import Any

from msgspec import structs

from wellworn.api import refining
from wellworn.api.memory import Memory, session_of
from wellworn.errors import NotFoundError
from wellworn.interfaces.web.server.operation import Operation, Query
from wellworn.model.episode import Episode, Outcome
from wellworn.model.fact import Fact
from wellworn.team.wire import records as wire
from wellworn.team.wire.lessons import Page, Saved


class EpisodeQuery(Query):
    outcome: Outcome | None = None
    since: str | None = None
    until: str | None = None
    limit: Page = 100


def list_facts(memory: Memory) -> wire.FactList:
    """The current values, oldest first."""
    return wire.FactList(memory.facts.list())


def set_fact(memory: Memory, body: wire.NewFact) -> Saved:
    """State what is true. Recall gives it where it fits."""
    return Saved(memory.learn_fact(**structs.asdict(body)).id)


def get_fact(memory: Memory, key: str) -> Fact:
    """The current value of a key."""
    if (fact := memory.facts.get(key)) is None:
        raise NotFoundError("no fact has that key")
    return fact


def mark_fact(memory: Memory, key: str, body: wire.FactChange) -> Saved:
    """Pin a fact, or share one of the project's with its subjects; or undo either."""
    with memory.transaction():
        if body.pinned is not None:
            memory.facts.pin(key, body.pinned)
        if body.shared is not None:
            memory.facts.share(key, body.shared)
        return Saved(get_fact(memory, key).id)


def fact_history(memory: Memory, key: str) -> wire.FactList:
    """Every value that the key has had, oldest first."""
    return wire.FactList(memory.facts.history(key) or [get_fact(memory, key)])


def forget_fact(memory: Memory, key: str) -> Saved:
    """Erase a fact for good, with its history."""
    fact = get_fact(memory, key)
    memory.facts.forget(key)
    return Saved(fact.id)


def find_facts(memory: Memory, body: wire.Search) -> wire.FactList:
    """The current values that bear on a question, best first."""
    return wire.FactList(memory.facts.find(**structs.asdict(body)))


def list_episodes(memory: Memory, query: EpisodeQuery) -> wire.EpisodeList:
    """Newest first. `since` is inclusive and `until` is not, so it leads to the next page."""
    found = memory.episodes.list(
        outcome=query.outcome, since=query.since, until=query.until, limit=query.limit
    )
    return wire.EpisodeList(found)


def get_episode(memory: Memory, id: str) -> Episode:
    """An episode, by its uuid, the start of that, or the id that its source gave it."""
    return memory.episodes.get(id)


def set_outcome(memory: Memory, id: str, body: wire.EpisodeChange) -> Saved:
    """Say how an episode really ended. What was learned from it follows."""
    return Saved(memory.episodes.set_outcome(id, **structs.asdict(body)).uuid)


def find_episodes(memory: Memory, body: wire.EpisodeSearch) -> wire.EpisodeList:
    """Has something like this happened before? The most alike first."""
    return wire.EpisodeList(memory.episodes.find(**structs.asdict(body)))


def get_instructions(memory: Memory, name: str) -> wire.Instructions:
    """A named procedure's current text, for a system prompt, and the version to rate."""
    procedure = refining.in_use(session_of(memory), name)
    return wire.Instructions(procedure.instructions, procedure.id, procedure.version)


def refine(memory: Memory, name: str, body: wire.Refinement) -> Saved:
    """Make `instructions` the next version of the named procedure, or its first."""
    return Saved(memory.refine_procedure(name, **structs.asdict(body)).id)


def list_subjects(memory: Memory) -> wire.SubjectList:
    """The end users of whom anything is kept."""
    return wire.SubjectList(memory.subjects.list())


def export_subject(memory: Memory, name: str) -> dict[str, Any]:
    """A subject's facts, episodes, tasks, offers and any lessons of its own."""
    return memory.subjects.export(name)


def forget_subject(memory: Memory, name: str) -> wire.Counts:
    """Erase all of a subject for good, with what was learned from it alone."""
    return wire.Counts(memory.subjects.forget(name))


# A key, an id or a name may hold a slash, so nothing follows it in a path.
OPERATIONS = [
    Operation("GET", "/v1/facts", list_facts),
    Operation("POST", "/v1/facts", set_fact, "write", keyed=True),
    Operation("GET", "/v1/facts/{key:path}", get_fact),
    Operation("PATCH", "/v1/facts/{key:path}", mark_fact, "write", keyed=True),
    Operation("DELETE", "/v1/facts/{key:path}", forget_fact, "admin"),
    Operation("GET", "/v1/history/facts/{key:path}", fact_history),
    Operation("POST", "/v1/recall/facts", find_facts),
    Operation("GET", "/v1/episodes", list_episodes),
    Operation("GET", "/v1/episodes/{id:path}", get_episode),
    Operation("PATCH", "/v1/episodes/{id:path}", set_outcome, "write", keyed=True),
    Operation("POST", "/v1/recall/episodes", find_episodes),
    Operation("GET", "/v1/instructions/{name:path}", get_instructions),
    Operation("PUT", "/v1/instructions/{name:path}", refine, "write", keyed=True),
    Operation("GET", "/v1/subjects", list_subjects),
    Operation("GET", "/v1/subjects/{name:path}", export_subject),
    Operation("DELETE", "/v1/subjects/{name:path}", forget_subject, "admin"),
]
