"""Asks a memory what the hooks would have asked it in one conversation."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple
from uuid import UUID

from wellworn.api.memory import Memory
from wellworn.conversation.log import MAX_TOKENS
from wellworn.lessons.fixes.failure import Failure
from wellworn.lessons.fixes.matching import matches_before_running
from wellworn.model.episode import Step
from wellworn.model.fix import FixOffer
from wellworn.recall.fix_advice import FIXES_HEADING, MAX_FIXES, compose_fixes
from wellworn.replay.history import PastConversation, failure_of
from wellworn.replay.report import Tokens
from wellworn.steps.files import is_shell
from wellworn.text.budget import estimate_tokens
from wellworn.text.frame import STOPPED, WARNED
from wellworn.text.smalltalk import is_follow_up, is_small_talk

_OFFER_ID = re.compile(r"(?<=\(offer )[0-9a-f]{8}")


class AdvisedStep(NamedTuple):
    """A step, with what the memory had to say about it."""

    step: Step
    failure: Failure | None
    before: FixOffer | None = None
    """The warning, or the reason for the stop."""
    stopped: bool = False
    after: FixOffer | None = None
    """The first fix for the failure, even if the conversation had been given it already."""


@dataclass(slots=True)
class Asker:
    """Replays one conversation. As with the hooks, no advice is given or counted twice."""

    memory: Memory
    tokens: Tokens
    may_stop: bool
    _said: set[object] = field(default_factory=set)
    _stopped: set[UUID | str] = field(default_factory=set)

    def live(self, conversation: PastConversation) -> list[list[AdvisedStep]]:
        """The steps of each task, with the advice that each would have had."""
        self.tokens.briefs += _tokens(self.memory.brief())
        lived, earlier = [], ""
        for episode, steps, _ in conversation.tasks:
            self._prompt(episode.goal, earlier)
            earlier = episode.goal
            for prompt in (*(step.prompt for step in steps), episode.reply):
                self._prompt(prompt, earlier)
            lived.append([self._step(step) for step in steps])
        return lived

    def _prompt(self, prompt: str, earlier: str) -> None:
        if not prompt.strip() or is_small_talk(prompt):
            return
        earlier = earlier if is_follow_up(prompt) else ""
        advice = self.memory.recall(prompt, earlier=earlier, record=False)
        items: set[object] = {o.procedure.id for o in advice.procedures + advice.cautions}
        items |= {(offer.procedure.id, "hint") for offer in advice.hints}
        items |= {offer.fix.id for offer in advice.fixes} | {e.uuid for e in advice.episodes}
        if items - self._said:
            self.tokens.prompts += _tokens(advice.text)
            self._said |= items

    def _step(self, step: Step) -> AdvisedStep:
        line = (step.command or "") if is_shell(step) and not step.declined else ""
        known = self.memory.fixes.foresee(line, limit=MAX_FIXES) if line else []
        stops = self._stops(line, known)
        before = stops or self._new(known)
        self.tokens.commands += self._say(STOPPED if stops else WARNED, before)
        after = []
        if failure := failure_of(step):
            after = self.memory.fixes.find(
                failure.output,
                command=failure.command or None,
                tool=failure.tool or None,
                input=failure.input,
                failed=failure.failed,
                limit=MAX_FIXES,
            )
            self.tokens.failures += self._say(FIXES_HEADING, self._new(after))
        return AdvisedStep(
            step, failure, next(iter(before), None), bool(stops), next(iter(after), None)
        )

    def _stops(self, line: str, offers: list[FixOffer]) -> list[FixOffer]:
        """The offers for which a hook would stop the line: once per fix, and once per line."""
        if not (self.may_stop and offers) or line in self._stopped:
            return []
        matches = matches_before_running((offer.fix for offer in offers), line)
        certain = {m.fix.id for m in matches if m.sign and m.sign.certain} - self._stopped
        if certain:
            self._stopped |= {line, *certain}
        return [offer for offer in offers if offer.fix.id in certain]

    def _new(self, offers: list[FixOffer]) -> list[FixOffer]:
        return [offer for offer in offers if offer.fix.id not in self._said]

    def _say(self, heading: str, offers: list[FixOffer]) -> int:
        """Mark the offers as given, and return their cost in tokens."""
        self._said.update(offer.fix.id for offer in offers)
        return _tokens(compose_fixes(heading, offers, MAX_TOKENS).text)


def _tokens(text: str) -> int:
    """The text's tokens, with a fixed offer id so that two replays agree."""
    return estimate_tokens(_OFFER_ID.sub("3fa85f64", text))
