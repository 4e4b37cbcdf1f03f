"""Partial orders as boolean matrices: `order[a, b]` says that step a must come before step b."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

Order = NDArray[np.bool_]
Numbers = NDArray[np.float64]


def through(first: Order, second: Order) -> Order:
    """The pairs that are linked by a pair of the first order and then one of the second."""
    # Only floats get a fast matrix product.
    return (first.astype(np.float32) @ second.astype(np.float32)) > 0


def direct(order: Order) -> Order:
    """The requirements that no others imply."""
    return order & ~through(order, order)


def implied(edges: Order) -> Order:
    """Every requirement that follows from the given ones."""
    while ((wider := edges | through(edges, edges)) != edges).any():
        edges = wider
    return edges


def with_pair(order: Order, before: int, after: int) -> Order:
    earlier, later = order[:, before].copy(), order[after].copy()
    earlier[before] = later[after] = True
    return order | np.outer(earlier, later)


def neighbours(order: Order, step: int, allowed: Order) -> Iterator[Order]:
    """The orders that differ from this one in what the step leads to, or in what it needs."""
    edges = direct(order)
    yield from _with_other_followers(order, edges, step, allowed)
    for backwards in _with_other_followers(order.T, edges.T, step, allowed.T):
        yield backwards.T
    for follower in np.flatnonzero(edges[step]):
        side_by_side = order.copy()
        side_by_side[step, follower] = False
        yield side_by_side


def _with_other_followers(order: Order, edges: Order, step: int, allowed: Order) -> Iterator[Order]:
    """Yields orders with other followers for the step: another's, one, or one more or less."""
    single = np.eye(len(order), dtype=np.bool_)
    distant = through(through(order[[step]], order), order)[0]
    barred = ~(allowed[step] | edges[step]) | order[:, step] | single[step] | distant
    options = np.concatenate([edges, single, edges[step] ^ single])
    options = options[~(options & barred).any(axis=1)]
    for followers in {option.tobytes(): option for option in options}.values():
        changed = edges.copy()
        changed[step] = followers
        yield implied(changed)
