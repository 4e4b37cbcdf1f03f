"""The run's position in the graph, and the ways in which it changes."""

from collections.abc import Sequence
from typing import TypeVar

from wellworn.graph.guide import explaining, localizing
from wellworn.graph.guide.chart import Statechart
from wellworn.graph.guide.context import ConditionContext
from wellworn.graph.guide.decision import Dilemma, Option, Reasoner
from wellworn.graph.guide.run import Ending, GuideRun, StateVisit
from wellworn.graph.model import DONE, Action, Condition, State

Candidate = TypeVar("Candidate", State, Action)

# A world that undoes the same work this often will go on doing so.
MAX_SLIPS = 5


class RunCursor:
    def __init__(self, chart: Statechart, run: GuideRun, reasoner: Reasoner) -> None:
        self._chart = chart
        self._run = run
        self._reasoner = reasoner
        self.notes: list[str] = []
        """What happened since the last decision, to explain the next one."""

    @property
    def state(self) -> State:
        return self._chart.states[self._run.visit.state]

    @property
    def now(self) -> ConditionContext:
        return ConditionContext(self._run, self._run.observation)

    def begin(self) -> None:
        states = localizing.starting_states(self._chart, self.now)
        state = self.choose("In which state is the world?", states)
        if state is not self._chart.order[0]:
            self.notes.append(f"The world is at {state.id} already.")
        self._run.visit = StateVisit(state=state.id, since=self._run.time)

    def may_take(self, index: int) -> bool:
        """Whether an exit of the present state is within its limits."""
        run, way = self._run, self._chart.exits(self.state)[index]
        if way.timeout is not None and run.time - run.visit.since > way.timeout:
            return False
        return way.limit is None or run.taken.get(self._key(index), 0) < way.limit

    def urgent_exit(self) -> int | None:
        for index, way in enumerate(self.state.exits):
            if way.urgent and way.when and self.now.truth(way.when) and self.may_take(index):
                return index
        return None

    def open_exits(self) -> list[int]:
        """The exits of the present state whose condition holds."""
        context = ConditionContext(self._run)
        return [n for n, way in enumerate(self.state.exits) if way.when and context.truth(way.when)]

    def take(self, index: int) -> None:
        run, state = self._run, self.state
        way = self._chart.exits(state)[index]
        why = explaining.because(way, run.visit.failure, ConditionContext(run))
        times = run.taken[self._key(index)] = run.taken.get(self._key(index), 0) + 1
        target = self._chart.target(state, way)
        if way.kind in ("advance", "switch"):
            for other, retry in enumerate(state.exits):
                if retry.kind == "retry":
                    run.taken.pop(self._key(other), None)
        if way.kind == "abort":
            self.end("aborted", f"Giving up{why}. {way.note}".strip())
        elif way.kind == "advance" and run.interrupted:
            target = run.interrupted.pop()
            self.enter(target, f"On with {target}: the work in between still stands.")
        elif way.kind == "advance":
            self.enter(target, f"On to {target}{why}." if why else "")
        else:
            count = f" ({times} of {way.limit})" if way.limit else ""
            if target != state.id:
                run.interrupted.clear()  # another way is taken, and it leads on by itself
            self.enter(target, f"{way.kind.capitalize()}{count}{why}. {way.note}".strip())

    def slip(self, broken: Condition) -> None:
        """Goes back to where a condition that turned false can be restored."""
        run, state, claim = self._run, self.state, self.now.say(broken)
        restorers = localizing.restorers(self._chart, state, broken, self.now)
        behind = restorers or localizing.states_behind(self._chart, state, self.now)
        slips = run.taken.get(self._key("slips"), 0)
        if not behind or slips >= MAX_SLIPS:
            self.end("lost", f"It is not true that {claim}, as {state.id} needs.")
            return
        run.taken[self._key("slips")] = slips + 1
        target = self.choose("To which state has the world slipped back?", behind)
        self.reopen(target.actions())
        done = list(run.done)
        self.enter(target.id, f"Back to {target.id}: it is no longer true that {claim}.")
        if restorers:
            run.done = done
            run.interrupted.append(state.id)
        else:
            run.interrupted.clear()

    def enter(self, target: str, note: str) -> None:
        run, left = self._run, self._run.visit
        if note:
            self.notes.append(note)
        if target == DONE:
            self.end("done", "The last state is complete.")
            return
        self.reopen(self.state.actions())
        run.visit = StateVisit(state=target, since=run.time)
        if target == left.state:
            run.visit.since, run.visit.first_replies = left.since, left.first_replies

    def reopen(self, actions: Sequence[Action]) -> None:
        ids = {action.id for action in actions}
        self._run.done = [node for node in self._run.done if node not in ids]

    def end(self, ending: Ending, why: str) -> None:
        self._run.ending, self._run.why = ending, why

    def choose(self, question: str, candidates: Sequence[Candidate]) -> Candidate:
        if len(candidates) == 1:
            return candidates[0]
        options = tuple(Option(c.id, explaining.describe(c, self.now)) for c in candidates)
        dilemma = Dilemma(
            goal=self._run.goal,
            question=question,
            observation=self._run.observation,
            readings=dict(self._run.readings),
            options=options,
        )
        answer = self._reasoner.choose(dilemma)
        return candidates[options.index(answer) if answer in options else 0]

    def _key(self, counted: int | str) -> str:
        return f"{self._run.visit.state}/{counted}"
