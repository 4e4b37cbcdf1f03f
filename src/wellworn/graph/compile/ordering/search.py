"""Samples plausible partial orders, and picks the one that agrees best with the others."""

import numpy as np

from wellworn.graph.compile.ordering.orders import Numbers, Order, direct, neighbours
from wellworn.graph.compile.ordering.runs import Noise, RunTable
from wellworn.graph.compile.ordering.shape import OrderPrior

SWEEPS = 8
# The start of the walk still carries the marks of the first estimate.
WARM_UP_SHARE = 0.25
# No sweep begins after this many steps were looked at, in all the orders tried: about a second.
MAX_WORK = 250_000
# A new requirement is tried only if the runs keep it this many times as often as they break it.
LEAST_MAJORITY = 1.5
# Fixed, so that the same demonstrations always give the same graph.
SEED = 0


def most_typical_order(start: Order, runs: RunTable, shape: OrderPrior) -> Order:
    walk = _Walk(start, runs, shape)
    visited: list[Order] = []
    for _ in range(SWEEPS):
        visited += walk.sweep()
        if walk.work > MAX_WORK:
            break
    return _most_typical(visited[int(WARM_UP_SHARE * len(visited)) :])


class _Walk:
    """A Gibbs sampler over partial orders, which redraws the links of one step at a time."""

    def __init__(self, start: Order, runs: RunTable, shape: OrderPrior) -> None:
        self._order, self._runs, self._shape = start, runs, shape
        counts = runs.counts(np.ones(len(runs.flawed)))
        self._allowed = (counts > LEAST_MAJORITY * counts.T) | start
        self._noise = Noise(runs)
        self._judged: dict[bytes, tuple[Numbers, float]] = {}
        self.work = 0
        self._chance = np.random.default_rng(SEED)

    def sweep(self) -> list[Order]:
        self._noise.update(self._judge(self._order)[0])
        return [self._redraw(step) for step in range(len(self._order))]

    def _redraw(self, step: int) -> Order:
        nearby = [self._order, *neighbours(self._order, step, self._allowed)]
        self.work += len(nearby) * len(self._order)
        options = list({order.tobytes(): order for order in nearby}.values())
        scores = [
            self._noise.log_likelihood(by_rate) + prior
            for by_rate, prior in map(self._judge, options)
        ]
        # With Gumbel noise added, each score is the highest in proportion to its probability.
        self._order = options[np.argmax(scores + self._chance.gumbel(size=len(options)))]
        return self._order

    def _judge(self, order: Order) -> tuple[Numbers, float]:
        key = np.packbits(order).tobytes()
        if key not in self._judged:
            edges = direct(order)
            by_rate = self._runs.log_likelihoods(order, edges)
            self._judged[key] = by_rate, self._shape.log_prior(edges)
        return self._judged[key]


def _most_typical(orders: list[Order]) -> Order:
    links = np.array([_links(direct(order)) for order in orders], dtype=np.float32)
    usual = links.mean(axis=0)
    return orders[np.argmax(links @ usual / (links.sum(axis=1) + usual.sum()))]


def _links(edges: Order) -> Order:
    """The requirements, the steps that need nothing and the steps that nothing needs."""
    return np.concatenate([edges.ravel(), ~edges.any(axis=0), ~edges.any(axis=1)])
