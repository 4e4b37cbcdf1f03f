"""The prior over partial orders: what a task's order tends to look like."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wellworn.graph.compile.ordering.orders import Numbers, Order
from wellworn.text.words import terms


@dataclass(frozen=True)
class Weights:
    """Each is a natural logarithm of odds. `benchmarks/step_order_settings.py` chooses them."""

    edge: float = 1.0
    """Against each requirement."""
    loose_end: float = 3.0
    """Against a step that leads to nothing: work converges on its result."""
    tangle: float = 1.5
    """Against two steps that share only some of their followers: work forks and joins cleanly."""
    shared_word: float = 1.5
    """For a requirement between two steps that alone name something."""
    same_verb: float = 1.0
    """Against a requirement between two steps that begin alike, as the items of a list do."""


class OrderPrior:
    def __init__(self, texts: Sequence[str], weights: Weights) -> None:
        words = [[term for term in terms(text) if term.isalpha()] for text in texts]
        self._weights = weights
        self._edge_costs = (
            weights.edge
            + weights.same_verb * _same_verb(words)
            - weights.shared_word * _rarest_shared_word(words)
        )

    def log_prior(self, edges: Order) -> float:
        links = edges.astype(np.float32)
        followers, shared = links.sum(axis=1), links @ links.T
        tangled = (shared > 0) & (shared < np.maximum.outer(followers, followers))
        return -float(
            self._edge_costs[edges].sum()
            + self._weights.loose_end * np.count_nonzero(followers == 0)
            + self._weights.tangle * np.count_nonzero(tangled) / 2
        )


def _same_verb(words: list[list[str]]) -> Order:
    return np.array([[bool(a) and a[:1] == b[:1] for b in words] for a in words])


def _rarest_shared_word(words: list[list[str]]) -> Numbers:
    """For each pair of steps, 1 if they share a word that no third has; less if more have it."""
    things = [set(step[1:]) for step in words]
    steps_with = Counter(word for step in things for word in step)

    def rarity(shared: set[str]) -> float:
        return max((1 / max(steps_with[word] - 1, 1) for word in shared), default=0.0)

    return np.array([[rarity(a & b) for b in things] for a in things])
