"""A simulated world that answers in words, for a task that was demonstrated by narration."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from examples.world import Sight

SECONDS_AN_ACTION = 10


@dataclass(frozen=True)
class Rule:
    """What an action does when the facts that it needs hold. Each word is one fact."""

    action: str
    """A regular expression."""
    says: str = ""
    needs: str = ""
    gives: str = ""
    takes: str = ""


class NarratedWorld:
    """The first rule that fits decides. A fault is a fact that holds from the start."""

    def __init__(self, scene: str, rules: Iterable[Rule], goal: str, faults: Iterable[str]) -> None:
        self.facts, self.seconds = set(faults), 0
        self._scene, self._rules, self._goal = scene, list(rules), set(goal.split())

    def look(self) -> Sight:
        return Sight(self._scene)

    def do(self, action: str) -> Sight:
        self.seconds += SECONDS_AN_ACTION
        rules = [rule for rule in self._rules if re.search(rule.action, action, re.IGNORECASE)]
        for rule in rules:
            if self.facts.issuperset(rule.needs.split()):
                self.facts.difference_update(rule.takes.split())
                self.facts.update(rule.gives.split())
                self._scene = rule.says
                return self.look()
        return Sight("That cannot be done yet.", ok=False) if rules else Sight()

    def succeeded(self) -> bool:
        return self._goal <= self.facts
