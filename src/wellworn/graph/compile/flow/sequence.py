"""Puts the columns in one order, and finds which of that order is required."""

from collections import Counter, defaultdict
from itertools import chain, combinations

import numpy as np

from wellworn.graph.compile.alignment import Column
from wellworn.graph.compile.ordering import required_order
from wellworn.graph.compile.ordering.orders import direct, implied
from wellworn.graph.traces import RunTrace

Requirements = set[tuple[Column, Column]]

# More runs than this no longer change which of two steps usually comes first.
MAX_RUNS = 100


def _runs(columns: list[Column], *, with_repeats: bool) -> list[list[Column]]:
    done: dict[RunTrace, list[tuple[int, Column]]] = defaultdict(list)
    for column in columns:
        is_counted = with_repeats and not column.is_repeated
        for trace, move in column.moves.items():
            times = move.everything() if is_counted else [move]
            done[trace] += [(other.number, column) for other in times]
    return [
        [column for _, column in sorted(run, key=lambda step: step[0])] for run in done.values()
    ]


def requirements(columns: list[Column]) -> Requirements:
    texts = {column: column.first.text for column in columns}
    return required_order(_runs(columns, with_repeats=True), texts)


def among(required: Requirements, columns: list[Column]) -> Requirements:
    """The direct requirements that are left when other columns are taken out."""
    index = {column: n for n, column in enumerate(dict.fromkeys([*columns, *chain(*required)]))}
    edges = np.zeros((len(index), len(index)), dtype=np.bool_)
    for before, after in required:
        edges[index[before], index[after]] = True
    kept = direct(implied(edges)[: len(columns), : len(columns)])
    return {(columns[before], columns[after]) for before, after in np.argwhere(kept)}


def usual_order(columns: list[Column], required: Requirements) -> list[Column]:
    """An order that keeps the requirements, and otherwise follows most of the runs."""
    runs = _runs(columns, with_repeats=False)[:MAX_RUNS]
    earlier = Counter(pair for run in runs for pair in combinations(run, 2))
    outvoted: dict[Column, set[Column]] = {column: set() for column in columns}
    needs: dict[Column, set[Column]] = {column: set() for column in columns}
    for (one, other), count in earlier.items():
        if count > earlier.get((other, one), 0):
            outvoted[other].add(one)
    for one, other in required:
        needs[other].add(one)
    order: list[Column] = []
    left = dict.fromkeys(columns)
    while left:
        column = min(left, key=lambda c: (bool(needs[c]), len(outvoted[c])))
        order.append(column)
        del left[column]
        for other in left:
            needs[other].discard(column)
            outvoted[other].discard(column)
    return order
