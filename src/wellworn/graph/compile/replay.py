"""Checks that a graph leads through the demonstrations that it was compiled from.

Each is played through the guide as it went and, if something failed in it, as it would have gone
otherwise. The graph's provenance says which step an action stands for.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from wellworn.graph.compile.flow.separating import Sample
from wellworn.graph.guide import BaseGuide, Decision
from wellworn.graph.model import Demonstration, Graph, Provenance
from wellworn.model.episode import Episode
from wellworn.text.plain import one_line

MAX_REPLAYED = 24
# Of many runs, one in this many may go a way of its own: a slip, or a branch that nothing explains.
STRAYS = 8
SPARE_TURNS = 300


@dataclass(frozen=True, slots=True)
class Misstep:
    demonstration: str
    message: str

    def __str__(self) -> str:
        return f"in {self.demonstration!r}, {self.message}"


def replay(graph: Graph, episodes: Sequence[Episode]) -> list[Misstep]:
    """Where the guide goes wrong. Nothing in a text world, whose walks are planned anew."""
    provenance = graph.provenance or Provenance()
    by_uuid = {str(episode.uuid): episode for episode in episodes}
    shown = {name for moments in provenance.moments.values() for name in moments}
    known = [d for d in provenance.demonstrations if d.episode in by_uuid and d.id in shown]
    if graph.world or not known:
        return []
    sample = known[:: -(-len(known) // MAX_REPLAYED)]
    found = []
    for each in sample:
        plays = (
            _Replay(graph, provenance, each, by_uuid[each.episode], as_it_went).problem()
            for as_it_went in ((False, True) if each.remedies else (False,))
        )
        found += [Misstep(each.id, problem) for problem in plays if problem][:1]
    return found if len(found) > len(sample) // STRAYS else []


class _Replay:
    """Plays the executor of one demonstration against the guide."""

    def __init__(
        self,
        graph: Graph,
        provenance: Provenance,
        shown: Demonstration,
        episode: Episode,
        as_it_went: bool,
    ) -> None:
        self._graph, self._provenance = graph, provenance
        self._shown, self._episode, self._as_it_went = shown, episode, as_it_went
        self._states = {state.id: state for state in graph.states()}
        self._actions = {action.id: action for action in graph.actions()}
        self._left = {
            node: [n for n in steps[shown.id] if as_it_went or n not in shown.remedies]
            for node, steps in provenance.moments.items()
            if shown.id in steps
        }
        self._advised: list[str] = []
        self._latest = self._furthest = 0

    def problem(self) -> str:
        wanted = {node: steps[0] for node, steps in self._left.items() if steps}
        guide = BaseGuide(self._graph, self._episode.goal)
        decision = guide.observe(self._episode.start.observation)
        for _ in range(4 * len(self._episode.steps) + SPARE_TURNS):
            if decision.kind in ("done", "lost"):
                break
            seen, ok = self._do(decision) if decision.kind == "act" else self._answer(decision)
            decision = guide.observe(seen, ok=ok)
        case = "" if self._as_it_went or not self._shown.failed else "had nothing failed, "
        if decision.kind != "done":
            return f"{case}the guide does not reach the end: {decision.reason}"
        times = Counter(self._advised)
        for node, number in sorted(wanted.items(), key=lambda pair: pair[1]):
            if times[node] < self._times_needed(node):
                number = next(iter(self._left[node]), number)
                return f"{case}the guide skips {self._quoted(number)}"
        for before, after in pairwise(dict.fromkeys(self._advised)):
            if before in wanted and after in wanted and self._is_always_before(after, before):
                steps = self._quoted(wanted[before]), self._quoted(wanted[after])
                return f"{case}the guide puts {steps[0]} before {steps[1]}"
        return ""

    def _do(self, decision: Decision) -> tuple[str, bool | None]:
        self._advised.append(decision.node)
        left = self._left.get(decision.node)
        if not left:
            # One more try than the run took goes as its last one did.
            tries = self._provenance.moments.get(decision.node, {}).get(self._shown.id, ())
            is_failing = self._latest in tries and self._latest in self._shown.failed
            return "", not (self._as_it_went and is_failing)
        number = self._latest = left.pop(0)
        self._furthest = max(self._furthest, number)
        step = self._episode.steps[number - 1]
        if number in self._shown.failed:
            return (step.observation, False) if self._as_it_went else ("", True)
        return step.observation, step.ok

    def _answer(self, decision: Decision) -> tuple[str, bool | None]:
        """The report and `ok` for a question: yes, or at a fork what the run's readings say."""
        state = self._states[decision.state]
        forks = [way.when for way in state.exits if way.kind == "advance" and not state.awaited()]
        if decision.awaiting is None or decision.awaiting not in forks:
            return "", True
        return "", bool(decision.awaiting.evaluate(Sample(self._readings())))

    def _readings(self) -> dict[str, Any]:
        """The readings in the guide's order: without the changes of steps that are still to do."""
        ahead = {number for left in self._left.values() for number in left}
        readings, shown = dict(self._episode.start.state), dict(self._episode.start.state)
        for number, step in enumerate(self._episode.steps[: self._furthest], 1):
            if number not in ahead:
                readings |= {n: value for n, value in step.state.items() if shown.get(n) != value}
            shown |= step.state
        return readings

    def _times_needed(self, node: str) -> int:
        """How often the action must be advised: as in every run, or once for a loop."""
        action = self._actions.get(node)
        state = next((s for s in self._states.values() if action in s.actions()), None)
        if action is None or state is None or action.until or state.awaited():
            return 1
        if any(group.for_each for group in state.groups) or any(w.when for w in state.exits):
            return 1
        moments = self._provenance.moments[node]
        counts = (
            len(set(moments[each.id]).difference(each.remedies))
            for each in self._provenance.demonstrations
            if each.id in moments
        )
        return max(min(counts), 1)

    def _is_always_before(self, first: str, second: str) -> bool:
        ours, theirs = (self._provenance.moments[node] for node in (first, second))
        both = ours.keys() & theirs.keys()
        is_everyones = len(both) == len({*ours, *theirs})
        return is_everyones and all(ours[name][0] < theirs[name][0] for name in both)

    def _quoted(self, number: int) -> str:
        step = self._episode.steps[min(number, len(self._episode.steps)) - 1]
        return f'step {number} ("{one_line(step.command or step.action, 80)}")'
