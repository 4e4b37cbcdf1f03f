"""A method's graph, where its demonstrations say more than a list of steps can."""

import logging
import re
from dataclasses import replace

from wellworn.errors import InputError
from wellworn.learn.evidence import Evidence
from wellworn.learn.methods.kinds import Variant
from wellworn.learn.phrases import capitalised
from wellworn.learn.speech import request_summary
from wellworn.learn.teammate_privacy import without_personal_words
from wellworn.lessons.typed_steps import with_commands
from wellworn.model.episode import Episode
from wellworn.model.procedure import Procedure

MAX_RUNS, MAX_STEPS = 10, 1_000
"""Limits on the demonstrations compiled, since that holds the store's write lock."""


def with_graph(method: Procedure, way: Variant, evidence: Evidence) -> Procedure:
    """The method with its graph, and the steps that the graph has; unchanged if there is none.

    Tool calls get none: a graph keeps the values that its runs agree on, and those may be a
    customer's.
    """
    told = [run.episode for run in way.runs if run.detail.narrated and not run.detail.private]
    demonstrations = _within_limits(evidence.episodes(told[:MAX_RUNS]) if told else [])
    unquoted = {run.episode for run in way.runs if not run.detail.quoted}
    demonstrations = [
        _unquoted(each, method.goal) if each.uuid in unquoted else each for each in demonstrations
    ]
    steps = [step for episode in demonstrations for step in episode.steps]
    telling = len(demonstrations) > 1 or any(step.state for step in steps)
    if not telling or any(step.command for step in steps):
        return method
    from wellworn.graph.compile import compile_graph
    from wellworn.graph.model.retelling import goal_of, steps_of, warnings_of

    try:
        graph = compile_graph(reversed(demonstrations))
    except InputError:  # they have too little in common
        return method
    except Exception:  # the graph is an extra, and must not cost the user the episodes
        logging.getLogger("wellworn").info("no graph for %r", method.goal, exc_info=True)
        return method
    general = (
        request_summary(_slotted(goal_of(graph))).partition(". ")[0] if graph.parameters else ""
    )
    return replace(
        method,
        goal=capitalised(general) or method.goal,
        steps=with_commands(replace(s, action=_slotted(s.action)) for s in steps_of(graph)),
        warnings=list(dict.fromkeys([*method.warnings, *map(_slotted, warnings_of(graph))])),
        graph=graph.to_document(),
    )


def _unquoted(episode: Episode, goal: str) -> Episode:
    """What was done and observed in it, and nothing that was said."""
    steps = tuple(
        replace(step, note="", prompt="") for step in without_personal_words(episode).steps
    )
    return replace(episode, goal=goal, steps=steps, id="", result="", reply="")


def _within_limits(episodes: list[Episode]) -> list[Episode]:
    kept, steps = [], 0
    for episode in episodes:
        if steps + len(episode.steps) <= MAX_STEPS:
            kept.append(episode)
            steps += len(episode.steps)
    return kept


def _slotted(text: str) -> str:
    return re.sub(r"\{([\w.]+)\}", r"<\1>", text)
