"""What became of earlier offers for prompts like this one."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import takewhile
from uuid import UUID

from wellworn.model.search import Use
from wellworn.recall.signals import Match, Query
from wellworn.text.sets import jaccard

NEAREST_PROMPTS = 10
_SAME_MEANING, _SAME_WORDS = 0.85, 0.7  # a cosine, and an overlap, that make two prompts one
_GAIN, _UNRELATED, _MAX_LIFT = 0.7, 0.2, 0.25
_REWORDED = 0.65  # a cosine
_GOOD = ("opened", "helped", "followed")


@dataclass(slots=True)
class Experience:
    """How one procedure did for prompts like this one."""

    lift: float = 0.0
    """Added to its score, for having served prompts that resemble this one."""
    reworded: bool = False
    """Whether this prompt is one of those, in other words."""
    uses: list[Use] = field(default_factory=list)
    """For this very prompt, newest first."""

    @property
    def served(self) -> bool:
        return any(use.verdict in _GOOD for use in self.uses)

    @property
    def speaks_for_it(self) -> bool:
        """Whether it has served this prompt, or a rewording, and not been rated down since."""
        return (self.served or self.reworded) and not self.strikes

    @property
    def helped_last(self) -> bool:
        return bool(self.uses) and self.uses[0].verdict in ("helped", "followed")

    @property
    def strikes(self) -> int:
        """How often in a row it has been rated down."""
        return len(list(takewhile(lambda use: use.verdict not in _GOOD, self.uses)))


def gather(
    matches: list[Match], prompts: list[Match], uses: list[Use], query: Query
) -> dict[UUID, Experience]:
    """By procedure. `prompts` are the remembered ones nearest to the query, and `uses` theirs."""
    if not uses:
        return {}
    same = {
        prompt.id
        for prompt in prompts
        if prompt.whole >= _SAME_MEANING
        or jaccard(prompt.names()[0], query.features) >= _SAME_WORDS
    }
    by_id = {match.id: match for match in (*matches, *prompts)}
    found: dict[UUID, Experience] = defaultdict(Experience)
    judged = set()
    for use in (use for use in uses if use.procedure_id in by_id):
        experience, prompt = found[use.procedure_id], by_id[use.prompt_id]
        if use.prompt_id in same:
            experience.uses.append(use)
        if (use.procedure_id, use.prompt_id) not in judged and use.verdict in _GOOD:
            experience.lift = max(experience.lift, _lift(by_id[use.procedure_id], prompt))
            experience.reworded |= prompt.whole >= _REWORDED
        judged.add((use.procedure_id, use.prompt_id))  # the latest verdict stands
    return dict(found)


def _lift(procedure: Match, prompt: Match) -> float:
    """A bonus for a similar past prompt, less the similarity that the procedure's text explains."""
    if (cosine := procedure.cosine(prompt)) is None:
        return min(_GAIN * prompt.score, _MAX_LIFT)
    explained = cosine * procedure.whole
    return min(_GAIN * (prompt.whole - explained - _UNRELATED), _MAX_LIFT)
