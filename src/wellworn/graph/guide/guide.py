"""One run of a graph, a turn or a tick at a time."""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Self

from wellworn.errors import InputError
from wellworn.graph.guide.chart import Statechart
from wellworn.graph.guide.decision import Decision, DecisionKind, DefaultReasoner, Reasoner
from wellworn.graph.guide.judging import ReportJudge
from wellworn.graph.guide.listener import Listener, bound_parameters, recognize
from wellworn.graph.guide.navigating import Navigator
from wellworn.graph.guide.run import RUN_FORMAT, GuideRun
from wellworn.graph.guide.walker import Walker
from wellworn.graph.model import Graph, graph_of, graph_of_steps, templates
from wellworn.graph.model.meaning import Meaning
from wellworn.graph.model.spelling import spelled_as
from wellworn.model.arguments import checked_choice, checked_flag, checked_function, checked_kind
from wellworn.model.codec import from_data, to_data
from wellworn.model.episode import Episode, Outcome, Start, checked_outcome
from wellworn.model.lesson import require_unheld
from wellworn.model.procedure import Procedure

Clock = Callable[[], float]
Guidable = Graph | Procedure | Sequence[str]


class BaseGuide:
    """The exported `Guide` without the embedding model and text-world navigation."""

    def __init__(
        self,
        graph: Guidable,
        goal: str = "",
        *,
        parameters: Mapping[str, Any] | None = None,
        reasoner: Reasoner | None = None,
        clock: Clock | None = None,
    ) -> None:
        checked_kind(goal, "the goal", str)
        if parameters is not None and not isinstance(parameters, Mapping):
            raise InputError("the parameters must map names to values")
        chart = Statechart(_graph(graph, goal))
        values = bound_parameters(chart.graph, goal, parameters or {})
        run = GuideRun(goal=goal or templates.sketch(chart.graph.goal, values.get), values=values)
        self._attach(chart, run, reasoner, clock)

    def _attach(
        self, chart: Statechart, run: GuideRun, reasoner: Reasoner | None, clock: Clock | None
    ) -> None:
        if reasoner is not None and not callable(getattr(reasoner, "choose", None)):
            raise InputError("a reasoner needs a method `choose(dilemma)`")
        self._chart = chart
        self._run = run
        self._clock = checked_function(clock, "the clock") or time.monotonic
        self._origin = self._clock() - run.time
        judge, navigator = ReportJudge(chart, self._meaning()), self._navigator(run)
        self._walker = Walker(chart, run, reasoner or DefaultReasoner(), judge, navigator)
        self._listener = Listener(chart, run, self._walker)

    def _meaning(self) -> Meaning:
        """What reports are read with: here, spelling alone."""
        return Meaning()

    def _navigator(self, run: GuideRun) -> Navigator:
        """What finds the way: here, nothing."""
        return Navigator()

    @property
    def graph(self) -> Graph:
        return self._chart.graph

    def observe(
        self,
        observation: str = "",
        *,
        state: Mapping[str, Any] | None = None,
        ok: bool | None = None,
    ) -> Decision:
        """Report what the executor sees now, and get the next step.

        The last advice counts as carried out, unless `did` said otherwise. `state` holds readings
        by "object.property": one that is left out keeps its last value, and None makes it unknown.
        `ok` says whether the action worked, or whether what was to be verified is true.
        """
        ok, readings = _verdict(ok), self._begin_turn(observation, state)
        self._listener.turn(observation, readings, ok)
        return self._decide()

    def tick(
        self,
        observation: str = "",
        *,
        state: Mapping[str, Any] | None = None,
        done: bool = False,
        ok: bool | None = None,
    ) -> Decision:
        """Like `observe`, for an executor that asks while it works.

        The same action comes back until it is reported (`done`, or `ok`), what it awaits holds, or
        its time is up. `state` is all that is known now: a reading that is left out is unknown.
        """
        done = checked_flag(_plain(done), "done")
        ok, readings = _verdict(ok), self._begin_turn(observation, state)
        self._listener.tick(observation, readings, done or ok is not None, ok)
        return self._decide()

    def did(self, action: str) -> None:
        """Say what was really done, before reporting what came of it."""
        if not isinstance(action, str) or not action.strip():
            raise InputError("what was done must be given as text")
        run = self._run
        attempt = run.visit.attempts.get(run.advice.node) if run.advice else None
        is_asked = attempt is not None and bool(attempt.doubt)
        if run.start is None or is_asked or (run.advice and run.advice.is_reported):
            self._listener.turn("", {}, None)
            if run.advice:  # the report has raised a question, which has no answer either
                self._listener.turn("", {}, None)
        run.advice = recognize(self._chart, run, self._walker.navigator, action)
        run.advice.is_reported = True

    def save(self) -> dict[str, Any]:
        """The run as plain data, for `resume`. It does not hold the graph."""
        saved: dict[str, Any] = to_data(self._run)
        return saved

    @classmethod
    def resume(
        cls,
        graph: Guidable,
        saved: Mapping[str, Any],
        *,
        reasoner: Reasoner | None = None,
        clock: Clock | None = None,
    ) -> Self:
        """Go on with a saved run. The time in between does not count."""
        version = saved.get("format") if isinstance(saved, Mapping) else None
        if isinstance(version, int) and version > RUN_FORMAT:
            raise InputError(f"the saved run has format {version}: it needs a newer wellworn")
        run = from_data(GuideRun, saved, "the saved run")
        chart = Statechart(_graph(graph, run.goal))
        if run.start is not None and run.visit.state not in chart.states:
            raise InputError(f"the saved run is at {run.visit.state!r}, which is not in this graph")
        if run.advice and run.advice.purpose == "action" and run.advice.node not in chart.actions:
            raise InputError(f"the saved run is at {run.advice.node!r}, which is not in this graph")
        guide = cls.__new__(cls)
        guide._attach(chart, run, reasoner, clock)
        return guide

    def episode(self, *, outcome: Outcome | None = None) -> Episode:
        """The run so far, to be learned from. By default it is a success if it reached "done"."""
        run = self._run
        endings: dict[str, Outcome] = {"done": "success", "aborted": "failure", "lost": "failure"}
        judged = endings.get(run.ending, "unknown") if outcome is None else checked_outcome(outcome)
        return Episode(
            id=run.id,
            goal=run.goal,
            at=run.at,
            start=run.start or Start(),
            steps=tuple(run.steps),
            outcome=judged,
            basis=None if judged == "unknown" else "stated" if outcome else "observed",
            result=run.why,
            source="guide",
        )

    def _begin_turn(self, observation: object, state: object) -> dict[str, Any]:
        checked_kind(observation, "the observation", str)
        if state is not None and not isinstance(state, Mapping):
            raise InputError(f"the state must map names to readings, not be {type(state).__name__}")
        self._run.time = max(self._run.time, self._clock() - self._origin)
        readings = {str(name): _plain(value) for name, value in (state or {}).items()}
        return spelled_as(self._chart.readings, readings, self._run.readings)

    def _decide(self) -> Decision:
        run = self._run
        if run.advice is None and not run.ending:
            self._walker.decide()
        state, milestone = run.visit.state, self._chart.milestone[run.visit.state]
        if (advice := run.advice) is None:
            kind: DecisionKind = "done" if run.ending == "done" else "lost"
            return Decision(kind=kind, milestone=milestone, state=state, reason=run.why)
        return Decision(
            kind="verify" if advice.purpose == "verify" else "act",
            action=advice.spoken,
            name="answer" if advice.answer else advice.name,
            parameters={} if advice.answer else dict(advice.parameters),
            milestone=milestone,
            state=state,
            node=advice.node,
            awaiting=advice.awaiting,
            reason=f'Answering what "{advice.text}" asked back.'
            if advice.answer
            else advice.reason,
        )


def _graph(source: Guidable, goal: str) -> Graph:
    if isinstance(source, Graph):
        return source
    if isinstance(source, Procedure):
        require_unheld(source)
        return graph_of(source)
    if isinstance(source, list | tuple) and all(isinstance(step, str) for step in source):
        return graph_of_steps(goal, source)
    raise InputError(
        f"a guide needs a graph, a procedure or a list of steps, not {type(source).__name__}"
    )


def _verdict(ok: object) -> bool | None:
    return checked_choice(_plain(ok), "ok", (True, False, None))


def _plain(reading: Any) -> Any:
    """A reading as a plain Python value: NumPy's numbers are converted, and NaN is None."""
    value = reading.tolist() if hasattr(reading, "tolist") else reading
    return None if value != value else value
