"""A first estimate of the order, which judges each pair of steps by itself."""

import math
from functools import cache

import numpy as np

from wellworn.graph.compile.ordering.orders import Numbers, Order, with_pair
from wellworn.graph.compile.ordering.runs import RunTable

# The share of required pairs that a whole run and a flawed run are thought to reverse at the
# least, and how many pairs that belief is worth.
REVERSED_IN_WHOLE_RUN = 0.003
REVERSED_IN_FLAWED_RUN = 0.05
BELIEF_IN_PAIRS = 10
# People have habits, so even a free pair is seldom split evenly: the shape of a beta distribution.
EVENNESS = 3
ROUNDS = 5


def first_estimate(runs: RunTable) -> Order:
    odds = _log_odds_of_being_required(runs)
    order = np.zeros(odds.shape, dtype=np.bool_)
    likely = np.argwhere(odds > 0)
    for before, after in likely[np.argsort(-odds[odds > 0], kind="stable")].tolist():
        if not order[before, after] and not order[after, before]:
            order = with_pair(order, before, after)
    return order


def _log_odds_of_being_required(runs: RunTable) -> Numbers:
    """For each pair, the log odds that its order is required, by expectation-maximization."""
    expected = np.where(runs.flawed, REVERSED_IN_FLAWED_RUN, REVERSED_IN_WHOLE_RUN)
    free = _log_likelihood_if_free(runs.counts(np.ones_like(expected)))
    reversal = expected.copy()
    for _ in range(ROUNDS):
        odds = runs.counts(np.log1p(-reversal)) + runs.counts(np.log(reversal)).T - free
        required = np.exp(odds - np.logaddexp(0, np.logaddexp(odds, odds.T)))
        for run, prior in enumerate(expected):
            pairs = runs.before(run)
            kept, broken = required[pairs].sum(), required.T[pairs].sum()
            share = (broken + BELIEF_IN_PAIRS * prior) / (kept + broken + BELIEF_IN_PAIRS)
            reversal[run] = min(max(share, prior), 0.5)
    return odds


def _log_likelihood_if_free(counts: Numbers) -> Numbers:
    @cache  # a long task has millions of pairs, and few different counts
    def log_beta(a: float, b: float) -> float:
        return (
            math.lgamma(a + EVENNESS)
            + math.lgamma(b + EVENNESS)
            - math.lgamma(a + b + 2 * EVENNESS)
        )

    likelihood: Numbers = np.vectorize(log_beta)(counts, counts.T) - log_beta(0, 0)
    return likelihood
