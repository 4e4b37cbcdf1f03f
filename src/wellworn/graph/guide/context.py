"""The run's present moment, as conditions and templates see it."""

from collections.abc import Iterable
from typing import Any

from wellworn.graph.guide.run import GuideRun
from wellworn.graph.model import Condition, language, templates
from wellworn.graph.model.conditions import Truth, every


class ConditionContext:
    """What conditions are evaluated on. The observation is `heard`, or this round's replies."""

    def __init__(self, run: GuideRun, heard: str | None = None) -> None:
        self._run = run
        self._heard = heard

    @property
    def observation(self) -> str:
        return (
            "\n".join(self._run.visit.replies.values()).strip()
            if self._heard is None
            else self._heard
        )

    @property
    def changed(self) -> bool:
        visit = self._run.visit
        return any(
            language.wording(reply) != language.wording(visit.first_replies.get(node, reply))
            for node, reply in visit.replies.items()
        )

    @property
    def failed(self) -> bool:
        return bool(self._run.visit.failure)

    @property
    def elapsed(self) -> float:
        return self._run.time - self._run.visit.since

    def value(self, name: str) -> Any:
        return self._run.value(name)

    def held_for(self, condition: Condition) -> float:
        return self._run.time - self._run.true_since.get(str(condition), self._run.time)

    def seen(self, description: str) -> Truth:
        return self._run.seen.get(description)

    def truth(self, condition: Condition) -> Truth:
        """Whether the condition holds, as observed or else as the executor said."""
        truth, verdicts = condition.evaluate(self), self._run.visit.verdicts
        return verdicts.get(str(condition)) if truth is None and verdicts else truth

    def holds(self, conditions: Iterable[Condition]) -> Truth:
        return every(map(self.truth, conditions))

    def unknown(self, condition: Condition) -> list[str]:
        return [name for name in condition.names() if self.value(name) is None]

    def say(self, condition: Condition) -> str:
        return templates.sketch(str(condition), self.value)

    def keep_time(self, timed: Iterable[Condition]) -> None:
        """Notes since when each comparison that must be held has been true."""
        for condition in timed:
            if condition.compare(self.value):
                self._run.true_since.setdefault(str(condition), self._run.time)
            else:
                self._run.true_since.pop(str(condition), None)
