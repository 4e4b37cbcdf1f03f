"""What each sensor is like: its type, its noise, and whether it changes by itself."""

import math
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from wellworn.graph.model import language
from wellworn.graph.model.structure import ValueType
from wellworn.graph.tally import quantile, share
from wellworn.graph.traces import RunTrace, is_reading

# A discrete channel that flips at more than this share of all steps does so by itself.
RESTLESS = 0.25
# So does a number that moves the same way at this share of them, as a clock does.
RELENTLESS = 0.95
# Of a normal noise's steps, a quarter are smaller than this many standard deviations.
LOWER_QUARTILE = 0.45


@dataclass(frozen=True, slots=True)
class Channel:
    type: ValueType
    is_steady: bool
    """It changes only for a reason."""
    noise: float = 0
    extent: float = 0
    """How far it typically ranges in a run."""

    @property
    def is_number(self) -> bool:
        return self.type == "number"


def survey(traces: list[RunTrace]) -> dict[str, Channel]:
    series: dict[str, list[list[object]]] = defaultdict(list)
    for trace in traces:
        states = [trace.episode.start.state, *(step.state for step in trace.episode.steps)]
        for name in dict.fromkeys(name for state in states for name in state):
            series[name].append([state[name] for state in states if is_reading(state.get(name))])
    steps = sum(len(trace.episode.steps) for trace in traces)
    return {name: _channel(runs, steps) for name, runs in series.items() if any(runs)}


def _channel(runs: list[list[object]], steps: int) -> Channel:
    values = {value for run in runs for value in run}
    if any(isinstance(value, str) for value in values) or values <= {0, 1}:
        flips = sum(before != after for run in runs for before, after in pairwise(run))
        kind: ValueType = "boolean" if values <= {0, 1} else "text"
        return Channel(kind, is_steady=flips <= max(4 * len(runs), RESTLESS * steps))
    numbers = [[language.number(value) or 0 for value in run] for run in runs if run]
    changes = [after - before for run in numbers for before, after in pairwise(run)]
    extent = median(max(run) - min(run) for run in numbers)
    if len(changes) < max(steps / 2, 5):
        return Channel("number", is_steady=True, extent=extent)  # too sparse to show its noise
    noise = quantile(map(abs, changes), 0.25) / LOWER_QUARTILE
    one_way = max(share(change > 0 for change in changes), share(change < 0 for change in changes))
    return Channel("number", one_way < RELENTLESS, min(noise, extent / 5), extent)


def rounded(size: float) -> float:
    """To one significant digit."""
    return float(f"{size:.1g}")


def floored(value: float, precision: float) -> float:
    """Without the digits that are finer than the precision."""
    step = 10.0 ** math.floor(math.log10(precision))
    return round(math.floor(value / step + 1e-9) * step, 10)
