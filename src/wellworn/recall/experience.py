"""What became of earlier offers for prompts like this one."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import takewhile
from uuid import UUID

from wellworn.model.search import Use
from wellworn.recall.gate import overlap
from wellworn.recall.signals import Match, Query
from wellworn.text.words import features

NEAREST_PROMPTS = 10
_SAME_MEANING, _SAME_WORDS = 0.85, 0.7  # a cosine, and an overlap, that make two prompts one
_GAIN = 0.5
_UNRELATED = 0.2
_GOOD = ("opened", "helped", "followed")


@dataclass(slots=True)
class Experience:
    """Of one procedure."""

    lift: float = 0.0
    """Added to its score, for having served prompts that resemble this one."""
    uses: list[Use] = field(default_factory=list)
    """For this very prompt, newest first."""

    @property
    def served(self) -> bool:
        return any(use.verdict in _GOOD for use in self.uses)

    @property
    def helped_last(self) -> bool:
        return bool(self.uses) and self.uses[0].verdict in ("helped", "followed")

    @property
    def strikes(self) -> int:
        """How often in a row it has been rated down."""
        return len(list(takewhile(lambda use: use.verdict not in _GOOD, self.uses)))


def gather(prompts: list[Match], uses: list[Use], query: Query) -> dict[UUID, Experience]:
    """By procedure. `prompts` are the remembered ones nearest to the query."""
    asked = " ".join(features(query.text))
    scores = {prompt.id: prompt.score for prompt in prompts}
    same = {
        prompt.id
        for prompt in prompts
        if prompt.whole >= _SAME_MEANING or overlap(prompt.entry.terms, asked) >= _SAME_WORDS
    }
    unrelated = 0.0 if query.vector is None else _UNRELATED
    found: dict[UUID, Experience] = defaultdict(Experience)
    judged = set()
    for use in uses:
        experience = found[use.procedure_id]
        if use.prompt_id in same:
            experience.uses.append(use)
        if (use.procedure_id, use.prompt_id) not in judged and use.verdict in _GOOD:
            experience.lift = max(experience.lift, _GAIN * (scores[use.prompt_id] - unrelated))
        judged.add((use.procedure_id, use.prompt_id))  # the latest verdict stands
    return dict(found)
