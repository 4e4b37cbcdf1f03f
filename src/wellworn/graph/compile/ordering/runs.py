"""The demonstrations as a table, and how likely they are under a partial order.

An actor takes any step whose requirements are met, or now and then slips and takes any step at
all. How often is not known: each run is careful, hasty or careless, in shares that are estimated.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from wellworn.graph.compile.ordering.orders import Numbers, Order

SKIPPED = -1
# The chance of a slip at each step of a careful, a hasty and a careless run.
SLIP_RATES = np.array([0.001, 0.08, 0.25])
# How many runs of each kind are imagined beforehand: among whole runs, and among flawed ones.
IMAGINED_RUNS = np.array([[2.0, 0.1, 0.05], [0.2, 0.6, 0.6]])


@dataclass(frozen=True)
class RunTable:
    places: NDArray[np.int64]
    """`places[step, run]`: how many different steps came before it, or SKIPPED."""
    flawed: NDArray[np.bool_]
    """The runs that repeat a step or skip a usual one, and so may well misplace others."""

    @classmethod
    def of(cls, sequences: Sequence[Sequence[int]], steps: int) -> Self:
        places = np.full((steps, len(sequences)), SKIPPED)
        for run, sequence in enumerate(sequences):
            firsts = list(dict.fromkeys(sequence))
            places[firsts, run] = range(len(firsts))
        done = places != SKIPPED
        skips = ~done[done.mean(axis=1) > 0.5].all(axis=0)
        repeats = done.sum(axis=0) < [len(sequence) for sequence in sequences]
        return cls(places, skips | repeats)

    def sample(self, most: int) -> Self:
        """At most so many runs, evenly spread."""
        stride = -(-len(self.flawed) // most)
        return type(self)(self.places[:, ::stride], self.flawed[::stride])

    def before(self, run: int) -> Order:
        places = self.places[:, run]
        earlier: Order = (places[:, None] < places) & (places != SKIPPED)[:, None]
        return earlier

    def counts(self, weights: Numbers) -> Numbers:
        """For each pair of steps, the summed weights of the runs that have them in that order."""
        total = np.zeros((len(self.places),) * 2)
        for run, weight in enumerate(weights):
            total += weight * self.before(run)
        return total

    def log_likelihoods(self, order: Order, edges: Order) -> Numbers:
        """The log likelihood of each run under the order, at each slip rate."""
        done = self.places != SKIPPED
        ready = self._ready_from(order, edges)
        in_turn = done & (ready <= self.places)
        choices = np.maximum(self._choices(ready, in_turn), 1)
        left = np.maximum(done.sum(axis=0) - self.places, 1)
        slip = SLIP_RATES[:, None, None]
        chances = (1 - slip) * (in_turn / choices) + slip / left
        by_rate: Numbers = np.log(np.where(done, chances, 1)).sum(axis=1)
        return by_rate.T

    def _ready_from(self, order: Order, edges: Order) -> NDArray[np.int64]:
        """The first place at which each step's direct requirements were met."""
        ready = np.zeros_like(self.places)
        finished = self.places + 1
        befores, afters = np.nonzero(edges)
        for edge in np.argsort(order.sum(axis=0)[befores]).tolist():
            before, after = befores[edge], afters[edge]
            # A skipped step passes its own requirements on.
            met = np.where(finished[before], finished[before], ready[before])
            np.maximum(ready[after], met, out=ready[after])
        return ready

    def _choices(self, ready: NDArray[np.int64], in_turn: NDArray[np.bool_]) -> NDArray[np.int64]:
        """How many steps were open when each step was taken."""
        steps, runs = self.places.shape
        run = np.arange(runs)
        opened = np.bincount((ready * runs + run)[in_turn], minlength=steps * runs)
        taken = np.bincount((self.places * runs + run)[in_turn], minlength=steps * runs)
        waiting = (opened - taken).reshape(steps, runs).cumsum(axis=0) + taken.reshape(steps, runs)
        choices: NDArray[np.int64] = waiting[self.places, run]
        return choices


class Noise:
    """The estimated shares of careful, hasty and careless runs."""

    def __init__(self, runs: RunTable) -> None:
        self._group = runs.flawed.astype(np.intp)
        self._set_shares(IMAGINED_RUNS)

    def log_likelihood(self, by_rate: Numbers) -> float:
        return float(np.logaddexp.reduce(by_rate + self._log_shares, axis=1).sum())

    def update(self, by_rate: Numbers) -> None:
        joint = by_rate + self._log_shares
        kinds = np.exp(joint - np.logaddexp.reduce(joint, axis=1, keepdims=True))
        counts = IMAGINED_RUNS.copy()
        np.add.at(counts, self._group, kinds)
        self._set_shares(counts)

    def _set_shares(self, counts: Numbers) -> None:
        self._log_shares = np.log(counts / counts.sum(axis=1, keepdims=True))[self._group]
