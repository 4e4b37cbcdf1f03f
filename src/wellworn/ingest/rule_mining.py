"""Keep the mined rules in step with what each person has said.

A person's episodes are sighted under one key. Mining compares clauses by meaning, and no model may
run under a lock. So a write only marks the key as due, in its summary, and `catch_up`
mines after the commit. An erasure cannot wait, and mines at once with the vectors that are stored.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import Any
from uuid import UUID, uuid4

from wellworn.errors import EmbeddingError, StoreError
from wellworn.learn.rules import mining
from wellworn.learn.rules.likeness import says
from wellworn.learn.rules.mining import Instructed, Mined
from wellworn.lessons import lifecycle
from wellworn.model.codec import to_builtins
from wellworn.model.episode import Episode
from wellworn.model.ids import derived_id
from wellworn.model.rule import Rule, RuleContent
from wellworn.model.sighting import Sighting
from wellworn.model.standing import Support
from wellworn.session import Session
from wellworn.store import forgotten, injections, rules, sightings, versions
from wellworn.store.dialect import Transaction
from wellworn.store.search import text_vectors

PREFIX = "said:"
MAX_EPISODES = 500
"""The latest of a person's episodes that hold an instruction are mined."""
_MAX_SOURCES = 30
_DUE = "due "


def observed(episode: Episode, person: str) -> dict[str, dict[str, Any]]:
    """The episode's sighting, if something in it may become a rule."""
    return {PREFIX + person: to_builtins(said)} if (said := mining.observe(episode)) else {}


def conclude(session: Session, tx: Transaction, keys: Collection[str], *, erasing: bool) -> None:
    """Mark the people among these keys as due for mining; after an erasure, mine them now."""
    own = [key for key in keys if key.startswith(PREFIX)]
    sightings.save_summaries(tx, session.project, {key: _DUE + uuid4().hex for key in own})
    counted = sightings.StoredEvidence(tx, session.project).counts(own)
    for key in own:
        if erasing or key not in counted:  # a key without sightings cannot be marked
            seen = _seen(tx, session.project, key)
            kept = text_vectors.keep_clauses(tx, session.project, key, mining.clauses(seen), {})
            _save(session, tx, key, mining.mine(seen, kept), erasing=erasing)


def catch_up(session: Session) -> None:
    """Mine what is due. Never fails: the write before it has been kept, and the rest stays due."""
    if session.store.writing:
        return
    project = session.project
    try:
        marks = session.store.read_once(lambda tx: sightings.summaries_from(tx, project, PREFIX))
        for key in (key for key, mark in marks.items() if _DUE in mark):
            with session.read() as tx:
                seen = _seen(tx, project, key)
                texts = mining.clauses(seen)
                known = text_vectors.of_clauses(tx, project, key, texts)
            vectors = known | _vectors(session, [text for text in texts if text not in known])
            found = mining.mine(seen, vectors)
            with session.store.write(project) as tx:
                # Whoever has changed the sightings meanwhile mines them.
                if sightings.summaries_from(tx, project, PREFIX).get(key) == marks[key]:
                    text_vectors.keep_clauses(tx, project, key, texts, vectors)
                    _save(session, tx, key, found, erasing=False)
                    sightings.save_summaries(tx, project, {key: "mined"})
    except StoreError as error:
        session.resources.notify(f"rules are mined next time: {error}")


def _seen(tx: Transaction, project: str, key: str) -> list[Sighting[Instructed]]:
    return sightings.StoredEvidence(tx, project).sightings(key, Instructed, MAX_EPISODES)


def _vectors(session: Session, texts: list[str]) -> dict[str, bytes]:
    """The packed vector of each text. Only the default model has a threshold for one meaning."""
    if not texts or (embedder := session.index.embedder()) is None or embedder.chance:
        return {}
    from wellworn.text.embedding.vectors import quantised

    try:
        rows = quantised(embedder.embed(texts, batched=True))
    except EmbeddingError as error:
        session.index.fall_back(str(error))
        return {}
    return {text: row.tobytes() for text, row in zip(texts, rows, strict=True)}


def _save(
    session: Session, tx: Transaction, key: str, mined: list[Mined], *, erasing: bool
) -> None:
    project, person = session.project, key.removeprefix(PREFIX)
    scope = replace(session.scope, subject="", actor=person)
    own = [r for r in rules.applying_to(tx, scope) if r.person == person or r.origin == "written"]
    own.sort(key=lambda rule: rule.origin != "written")
    unsupported = {r.id: r for r in own if r.wording and not r.is_global}
    for found in mined:
        marks = {_mark(person, each) for each in found.wordings}
        known = next((r for r in own if _is_the_same(r, found, marks)), None)
        if known and not unsupported.pop(known.id, None):
            continue  # a person has written it down, or it is global
        if known or not forgotten.among(tx, project, marks):
            saved = versions.save_learned(tx, scope, known, _rule(found, person))
            if erasing:
                versions.delete_earlier_learned(tx, project, saved)
    for rule in unsupported.values():
        if left := lifecycle.without_evidence(rule, erasing=erasing):
            rules.put(tx, project, left)
            if erasing:
                versions.delete_earlier_learned(tx, project, left)
        else:
            versions.delete(tx, project, rule)


def _is_the_same(rule: Rule, found: Mined, marks: set[UUID]) -> bool:
    if rule.wording:
        return not marks.isdisjoint((rule.id, rule.wording))
    return rule.command == found.command if found.command else says(rule.text, found.text)


def _mark(person: str, wording: str) -> UUID:
    return derived_id("rule", person, wording.casefold())


def _rule(found: Mined, person: str) -> Rule:
    mark = _mark(person, found.wordings[0])
    return Rule(
        mark,
        found.text,
        found.command,
        origin="learned",
        person=person,
        support=Support(found.conversations, last_seen=found.last_seen),
        weight=found.weight,
        source_episodes=found.episodes[:_MAX_SOURCES],
        wording=mark,
    )


def unquote(session: Session, tx: Transaction, erased: Sequence[Episode]) -> None:
    """Take the words of erased episodes out of the rules that a person had confirmed.

    Such a rule is quoted from another conversation, or else keeps only its command, or else goes.
    """
    project, gone = session.project, _flat(_words_of(erased))
    for rule in rules.every(tx, project):
        history = versions.stored(tx, project, rule) if rule.wording else []
        if not (quoted := [each for each in history if _flat([each.content.text]) in gone]):
            continue
        seen = _seen(tx, project, PREFIX + rule.person)
        left = {each.text for s in seen for each in s.detail.riders}
        left |= {each.text for s in seen for each in s.detail.forbidden}
        for version in (each for each in quoted if each.content.text not in left):
            versions.delete_one(tx, project, rule, version.number)
            injections.erase_of_item(tx, rules.home_of(project, rule), rule.id)
            if version.number == rule.version:
                _requote(session, tx, rule, mining.mine(seen, {}))


def _requote(session: Session, tx: Transaction, rule: Rule, found: list[Mined]) -> None:
    others = (each.text for each in found if each.command == rule.command)
    quotes = (text for text in others if rule.command or says(rule.text, text))
    if text := next(quotes, rule.command and f"Do not run `{rule.command}`"):
        content = RuleContent(text, rule.command)
        versions.revise_rule(tx, session.scope, rule, content, "its episode was forgotten")
    else:
        versions.delete(tx, session.project, rule)


def _words_of(episodes: Iterable[Episode]) -> list[str]:
    return [text for e in episodes for text in (e.goal, e.reply, *(s.prompt for s in e.steps))]


def _flat(texts: Iterable[str]) -> str:
    return "\n".join("".join(filter(str.isalnum, text)) for text in texts)
