"""Choosing among learned methods of tool calls by a vote of the most similar past runs.

Such methods share most of their words, and a request often does not say how it will end. The best
guess is then the method that agrees most with all of the nearest runs, not the nearest method.
"""

from collections.abc import Sequence

from wellworn.model.episode import Episode
from wellworn.model.procedure import Procedure
from wellworn.recall.choice import Choice

SEARCHED = 30
"""Episodes; many of them will have failed, and have no vote."""
VOTERS = 10
CONSENSUS = 0.6
"""A possible fit is clear if its tools and those of the nearest runs overlap so much."""


def is_open_to_vote(procedure: Procedure) -> bool:
    """Whether it is a live learned method of tool calls. Routines all use one tool, the shell."""
    calls = all(step.kind == "call" for step in procedure.steps)
    learned = procedure.origin == "learned" and bool(procedure.steps)
    return calls and learned and procedure.kind == "method" and procedure.status == "live"


def by_precedent(choices: list[Choice], nearest: Sequence[tuple[float, Episode]]) -> list[Choice]:
    """The method that the runs choose takes the leader's place and its fit.

    `choices` come best first, `nearest` with their scores by words. Ratings outweigh the vote.
    """
    ballots = [
        (score**2, tools)
        for score, episode in sorted(nearest, key=lambda pair: -pair[0])
        if episode.outcome != "failure" and score > 0
        if (tools := {step.action for step in episode.steps if step.ok is not False})
    ][:VOTERS]
    leader = next((each for each in choices if each.procedure.kind == "method"), None)
    if leader is None or not is_open_to_vote(leader.procedure) or len(ballots) < VOTERS / 2:
        return choices
    rivals = [
        each
        for each in choices
        if is_open_to_vote(each.procedure)
        and each.procedure.standing.trust >= leader.procedure.standing.trust
        and (each is leader or not each.experience.strikes)
    ]
    known = {step.tool_hint for each in rivals for step in each.procedure.steps}

    def agreement(choice: Choice) -> float:
        own = {step.tool_hint for step in choice.procedure.steps}
        return sum(w * len(own & tools) / (len(own) + len(known & tools)) for w, tools in ballots)

    chosen = max(rivals, key=agreement)
    chosen.fit, chosen.why = leader.fit, leader.why
    if chosen.fit == "possible" and 2 * agreement(chosen) >= CONSENSUS * sum(w for w, _ in ballots):
        chosen.fit, chosen.why = "clear", ""
    return [chosen, *(each for each in choices if each is not chosen)]
