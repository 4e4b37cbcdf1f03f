"""Removing an erased episode's words from what learning does not rewrite: offers and edits."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any
from uuid import UUID

from wellworn.lessons.unquoting import Unquoter, words_in
from wellworn.model.episode import Episode
from wellworn.model.fix import Fix
from wellworn.model.offer import OfferRecord
from wellworn.model.procedure import Procedure
from wellworn.model.scope import GLOBAL
from wellworn.model.selection import Selection, casefolded
from wellworn.session import Session
from wellworn.store import episodes, fixes, injections, lessons, offers, silent, tallies, versions
from wellworn.store.dialect import Transaction
from wellworn.store.search import text_vectors
from wellworn.text.frame import offer_tag
from wellworn.text.plain import one_line

_COMPARED = 60  # characters of a request by which its offers are known
_TELLING = 12  # a shorter line, such as "go on", is in any conversation


def erase_offers(session: Session, tx: Transaction, erased: Sequence[Episode]) -> None:
    """Erase the offers made in these episodes, or for their words, and the log of them.

    The episodes must be gone already. With a conversation's last one go all of its offers.
    """
    scope, of_conversation = session.scope, defaultdict(list)
    for episode in erased:
        of_conversation[episode.conversation].append(episode)
    ended = {
        name
        for name in of_conversation
        if name and episodes.latest_in_conversation(tx, scope, name) is None
    }
    said = {name: _said(each) for name, each in of_conversation.items()}
    named = {id[:8] for episode in erased for step in episode.steps for id in step.offers}
    everything = "\n".join(said.values())
    errors = {fix.error for fix in fixes.every(tx, scope.project)}  # which an offer of one quotes
    gone = [
        offer
        for offer in offers.of_subject(tx, scope)
        if offer.conversation in ended
        or str(offer.id)[:8] in named
        or _quotes(offer, said.get(offer.conversation, "") if offer.conversation else everything)
        or _quotes(offer, said.get("", ""))
        or (offer.kind == "fix" and offer.query not in errors and _quotes(offer, everything))
    ]
    offers.erase(tx, scope.project, gone)
    for name in ended:
        injections.erase_selected(tx, scope, Selection(conversation=name))
    for offer in gone:
        if offer.conversation and offer.conversation not in ended:
            injections.erase_selected(tx, scope, Selection(offer_tag(offer.id), offer.conversation))


def _said(erased: Sequence[Episode]) -> str:
    texts = [text for each in erased for text in (each.goal, each.reply)]
    texts += [text for e in erased for step in e.steps for text in (step.prompt, step.observation)]
    return "\n".join(["", *(casefolded(one_line(text)) for text in texts if text), ""])


def _quotes(offer: OfferRecord, said: str) -> bool:
    """Whether a line of the offer's query starts something that was said."""
    lines = (casefolded(one_line(line))[:_COMPARED] for line in offer.query.split("\n"))
    return any(
        line and (line if len(line) >= _TELLING else f"\n{line}\n") in said for line in lines
    )


@dataclass(frozen=True, slots=True)
class Edits:
    """The lessons of some episodes, and their copies, found before learning lets go of those."""

    lessons: list[Procedure | Fix]
    history: dict[UUID, list[Any]]
    """Their versions, oldest first."""

    @classmethod
    def of(cls, session: Session, tx: Transaction, ids: Collection[UUID]) -> "Edits":
        project = session.project
        if session.scope.subject:  # a shared lesson holds none of a subject's words
            return cls([], {})
        linked = {item for id in ids for item in tallies.lessons_of_episode(tx, project, id)}
        linked |= {item for _, item in silent.of_episodes(tx, project, ids)}
        found = [
            each
            for each in lessons.own(tx, project, and_global=True)
            if each.id in linked
            or (each.origin != "written" and not set(each.source_episodes).isdisjoint(ids))
        ]
        return cls(found, {each.id: versions.stored(tx, project, each) for each in found})

    def unquote(self, session: Session, tx: Transaction, erased: Sequence[Episode]) -> None:
        """Take the words of the episodes, which are gone by now, out of them and their versions."""
        project = session.project
        words = words_in(erased) if any(e.origin != "learned" for e in self.lessons) else set()
        for before in self.lessons:
            if (home := lessons.home_of(project, before)) == GLOBAL:
                tx.lock(GLOBAL)
            lesson = lessons.stored(tx, project, lessons.kind_of(before), before.id)
            if lesson and lesson.origin != "learned":
                lesson = self._unquoted(tx, project, lesson, words)
                text_vectors.erase_spare(tx, home)
            if lesson is None or _content(lesson) != _content(before):
                injections.erase_of_item(tx, home, before.id)  # other conversations were told it

    def _unquoted(
        self, tx: Transaction, project: str, lesson: Procedure | Fix, words: set[str]
    ) -> Procedure | Fix:
        sources = episodes.get_ignoring_privacy(tx, project, silent.sources_of(tx, project, lesson))
        only_there = words - words_in(sources)
        history: list[Any] = versions.stored(tx, project, lesson)
        base = [each for each in self.history[lesson.id] if each.learned][-1:]
        # A merge brings one lesson's text into another.
        traced = [v for kept in self.history.values() if any(v.learned for v in kept) for v in kept]
        learned = [version.content for version in traced if version.learned]
        # With no learned version to compare, nothing tells an editor's words in the first.
        if history and not base and history[0].content not in (v.content for v in traced):
            learned.append(history[0].content)
        unquoter = Unquoter(learned, only_there)
        left = (
            unquoter.fix(lesson, only_there)
            if isinstance(lesson, Fix)
            else unquoter.procedure(lesson)
        )
        lessons.put(tx, project, left)
        # While it has sources, the last learned version tells their words from the editor's.
        for version in [*(base if sources else []), *history]:
            versions.delete_one(tx, project, lesson, version.number)
            content = unquoter.content(version.content)
            versions.put(tx, project, lesson, replace(version, content=content))
        return left


def _content(lesson: Procedure | Fix) -> object:
    return versions.current_version(lesson, "").content
