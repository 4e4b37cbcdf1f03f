"""Cuts a task into milestones where its subject changes, and names them."""

import math
from itertools import pairwise

import numpy as np

from wellworn.graph.model import language
from wellworn.graph.tally import once_each
from wellworn.text.sets import jaccard

# More than about seven parts are not taken in at a glance, unless the task is very long.
MAX_MILESTONES = 7
STEPS_PER_MILESTONE = 15
LONGEST_NAME = 8
# A stage that looks like a start is worth about as much as one more stage that fits in.
OPENING = 0.8
_JOINTS = language.PREPOSITIONS | {"and"}


def boundaries(texts: list[str], openers: list[bool], steps: int) -> list[int]:
    """Where each milestone begins, given each stage's words and whether it looks like a start."""
    wanted = max(min(max(round(math.sqrt(steps)), 1), MAX_MILESTONES), steps // STEPS_PER_MILESTONE)
    count = min(wanted, max(1, math.ceil(len(texts) / 2)))
    cohesion = _cohesion(texts) + OPENING * np.array([*openers, False])[:, None]
    best = np.full(len(texts) + 1, -np.inf)
    best[0], back = 0, []
    for _ in range(count):
        totals = best[:, None] + cohesion
        back.append(totals.argmax(axis=0))
        best = totals.max(axis=0)
    cuts = [len(texts)]
    for origins in reversed(back):
        cuts.append(int(origins[cuts[-1]]))
    return cuts[:0:-1]


def _cohesion(texts: list[str]) -> "np.ndarray[tuple[int, ...], np.dtype[np.float64]]":
    """For each stretch of stages, how well their words agree: their summed vector's length."""
    words = [language.content(text) for text in texts]
    counts = once_each(words)
    index = {word: n for n, word in enumerate(counts)}
    vectors = np.zeros((len(texts), len(index) + 1))
    for row, own in enumerate(words):
        for word in own:
            vectors[row, index[word]] = math.log(1 + len(texts) / counts[word]) * (counts[word] > 1)
    vectors[:, -1] = 1  # a little in common, so that stages with nothing else are split evenly
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    sums = np.vstack([np.zeros(vectors.shape[1]), vectors.cumsum(axis=0)])
    gram = sums @ sums.T
    lengths = np.sqrt(np.maximum(gram.diagonal()[:, None] + gram.diagonal() - 2 * gram, 0))
    sizes = np.arange(len(sums)) - np.arange(len(sums))[:, None]
    # A milestone of one stage agrees with itself perfectly, which is no achievement.
    return np.where(sizes > 0, lengths - 0.3 / np.maximum(sizes, 1), -np.inf)


def name_of(actions: list[str], goal: str) -> str:
    """The headline of the action that best sums up the others, as a rule one near the middle."""
    words = [set(language.content(action)) for action in actions]
    aim = set(language.content(goal))

    def weight(index: int) -> float:
        own = words[index]
        shared = sum(jaccard(own, other) for other in words) - 1
        return (
            shared / len(words) + 0.3 * bool(own & aim) + 0.2 * (1 - abs(index / len(words) - 0.6))
        )

    return headline(actions[max(range(len(actions)), key=weight)])


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def headline(action: str) -> str:
    """The first clause of an action, cut before a preposition if it is long."""
    clause = action.replace("{", "").replace("}", "").replace("_", " ")
    words = (language.clauses(clause) or ["step"])[0].split()
    if words[0] == "I" and words[1:2] != ["can"]:
        words = words[1:] or words
    if len(words) > LONGEST_NAME + 1:
        joints = [n for n, (_, word) in enumerate(pairwise(words), 1) if word in _JOINTS]
        words = words[: max((n for n in joints if 3 <= n <= LONGEST_NAME), default=LONGEST_NAME)]
    return sentence(" ".join(words))
