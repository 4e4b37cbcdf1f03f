"""Tells the order that a task requires from the order in which it happened to be done."""

from collections.abc import Hashable, Mapping, Sequence
from itertools import pairwise
from typing import TypeVar

import numpy as np

from wellworn.graph.compile.ordering.orders import direct
from wellworn.graph.compile.ordering.pairs import first_estimate
from wellworn.graph.compile.ordering.runs import RunTable
from wellworn.graph.compile.ordering.search import most_typical_order
from wellworn.graph.compile.ordering.shape import OrderPrior, Weights

Key = TypeVar("Key", bound=Hashable)

# The search judges thousands of orders against each run, and more runs no longer change its mind.
MAX_RUNS_SEARCHED = 100
# Its cost grows with the cube of the steps. A longer task keeps the first estimate.
MAX_STEPS_SEARCHED = 64


def required_order(
    sequences: Sequence[Sequence[Key]],
    texts: Mapping[Key, str] | None = None,
    weights: Weights | None = None,
) -> set[tuple[Key, Key]]:
    """The direct (before, after) requirements among the steps. They never form a cycle.

    A repeated step counts where it first occurs. Pass the repeats all the same: they mark a run
    as less careful. `texts` gives the steps' words, which settle what the runs leave open.
    """
    sequences = [sequence for sequence in sequences if sequence]
    steps = list(dict.fromkeys(step for sequence in sequences for step in sequence))
    if all(list(dict.fromkeys(sequence)) == steps for sequence in sequences):
        return set(pairwise(steps))
    number = {step: index for index, step in enumerate(steps)}
    runs = RunTable.of([[number[step] for step in sequence] for sequence in sequences], len(steps))
    order = first_estimate(runs)
    if len(steps) <= MAX_STEPS_SEARCHED:
        shape = OrderPrior([(texts or {}).get(step, "") for step in steps], weights or Weights())
        order = most_typical_order(order, runs.sample(MAX_RUNS_SEARCHED), shape)
    return {(steps[before], steps[after]) for before, after in np.argwhere(direct(order))}
