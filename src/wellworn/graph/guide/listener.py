"""Takes in what the executor says: what it did, what it sees, and the values of parameters."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from wellworn.errors import InputError
from wellworn.graph.guide.chart import Statechart
from wellworn.graph.guide.context import ConditionContext
from wellworn.graph.guide.judging import yes_or_no
from wellworn.graph.guide.navigating import Navigator
from wellworn.graph.guide.run import GuideRun, PendingAction
from wellworn.graph.guide.walker import Walker
from wellworn.graph.model import Action, Graph, Parameter, language, patterns, templates
from wellworn.graph.model.conditions import opposite
from wellworn.model.episode import Start, Step
from wellworn.text.sets import jaccard

# Below this share of common words, a report is of some other action.
SAME_ACTION = 0.75


class Listener:
    def __init__(self, chart: Statechart, run: GuideRun, walker: Walker) -> None:
        self._chart = chart
        self._run = run
        self._walker = walker

    def turn(self, observation: str, readings: dict[str, Any], ok: bool | None) -> None:
        """Takes in a turn: the advice was carried out, and `readings` update the known ones."""
        run = self._run
        kept = dict(run.readings)
        if run.advice and run.advice.purpose == "action" and run.advice.awaiting:
            # The action was meant to change these, so their old values say nothing now.
            for name in run.advice.awaiting.names():
                kept.pop(name, None)
        self._sense(observation, {**kept, **readings})
        if run.advice:
            self._settle(run.advice, observation, ok)

    def tick(self, observation: str, readings: dict[str, Any], done: bool, ok: bool | None) -> None:
        """Takes in a tick: the advice may still be running, and `readings` replace the old."""
        run = self._run
        self._sense(observation, readings)
        advice = run.advice
        if advice is None:
            return
        if advice.purpose == "action" and observation:
            run.visit.replies[advice.node] = observation
        if done or advice.is_reported or self._has_come_true(advice):
            self._settle(advice, observation, ok)
        elif advice.purpose == "action" and self._is_overdue(advice):
            self._record(advice, observation, False)
            action = self._chart.actions[advice.node]
            self._walker.performer.fail(action, f"{action.id} ran out of time")
        elif self._walker.is_disturbed():
            self._record(advice, observation, None)
            if advice.purpose == "action" and self._chart.actions[advice.node].irreversible:
                run.spent.append(advice.node)

    def _sense(self, observation: str, readings: dict[str, Any]) -> None:
        run = self._run
        known = {name: value for name, value in readings.items() if value is not None}
        has_changed = known != run.readings
        run.observation, run.readings = observation, known
        run.has_readings = run.has_readings or bool(known)
        run.asked = [name for name in run.asked if name not in known]
        self._walker.performer.read(self._chart.graph.capture, observation)
        ConditionContext(run).keep_time(self._chart.timed)
        if run.start is None:
            run.start = Start(observation, dict(known))
            self._walker.navigator.begin(observation)
            self._walker.cursor.begin()
        elif run.ending == "lost" and (has_changed or run.advice):
            # The world, or the executor, may have found a way back by itself.
            run.ending, run.why = "", ""
            if run.advice:
                run.visit.failure = ""

    def _has_come_true(self, advice: PendingAction) -> bool:
        run = self._run
        truth = (
            ConditionContext(run, run.observation).truth(advice.awaiting)
            if advice.awaiting
            else None
        )
        if advice.purpose == "verify":
            return truth is not None
        if advice.purpose != "action":
            return False
        return bool(truth or set(self._walker.cursor.open_exits()) - set(advice.open_exits))

    def _is_overdue(self, advice: PendingAction) -> bool:
        timeout = self._chart.actions[advice.node].timeout
        return timeout is not None and self._run.time - advice.since > timeout

    def _settle(self, advice: PendingAction, reply: str, ok: bool | None) -> None:
        run, performer, navigator = self._run, self._walker.performer, self._walker.navigator
        self._record(advice, reply, None if advice.purpose == "verify" else ok)
        if answer := navigator.answer(advice, reply):
            advice.answer, advice.answers, advice.is_reported = answer, advice.answers + 1, False
            run.advice = advice
        elif advice.purpose == "action":
            run.visit.verdicts.clear()
            run.visit.verifications = 0
            performer.settle(advice, reply, ok)
        elif advice.purpose == "verify" and advice.subject:
            run.values[advice.subject] = answered_value(self._chart.graph, advice.subject, reply)
        elif advice.purpose == "verify":
            if not performer.settle_doubt(advice, reply, ok):
                self._note_verdict(advice, reply, yes_or_no(reply) if ok is None else ok)
        else:
            refused = navigator.is_refused(advice, reply) if ok is None else not ok
            navigator.settle(advice, reply, refused)

    def _record(self, advice: PendingAction, reply: str, ok: bool | None) -> None:
        """Closes the advice, as a step of the run's episode."""
        run = self._run
        run.advice = None
        if advice.name == "verify":
            # A question is no step of the task, but its answer tells more of the last one.
            if run.steps and not advice.subject:
                last = run.steps[-1]
                seen = (
                    last.observation
                    if reply in last.observation
                    else f"{last.observation}\n{reply}"
                )
                readings = last.state | run.readings
                run.steps[-1] = replace(last, observation=seen.strip(), state=readings)
            return
        run.steps.append(
            Step(
                action=advice.answer or advice.text,
                input={} if advice.answer else advice.arguments,
                ok=ok,
                observation=reply,
                state=dict(run.readings),
                time=round(run.time, 3),
            )
        )

    def _note_verdict(self, advice: PendingAction, reply: str, ok: bool | None) -> None:
        run, action = self._run, self._chart.actions.get(advice.node)
        if ok is not None and advice.awaiting:
            run.visit.verdicts |= {str(advice.awaiting): ok, str(opposite(advice.awaiting)): not ok}
        if reply:
            run.visit.replies[advice.node] = reply
        # A wait has a limit of its own, and "not yet" is no failure of it.
        is_effect = action and action.until == advice.awaiting and not action.limit
        if ok is False and is_effect and advice.name == "verify" and run.steps:
            run.steps[-1] = replace(run.steps[-1], ok=False)


def recognize(chart: Statechart, run: GuideRun, navigator: Navigator, text: str) -> PendingAction:
    """The pending action that the executor's report of what it did stands for."""
    said = language.words(text)
    if run.advice and said in map(language.words, (run.advice.spoken, run.advice.text)):
        return run.advice
    if action := _likest_action(chart, run, text):
        return PendingAction(purpose="action", text=text, node=action.id, since=run.time)
    return navigator.recognize(text) or PendingAction(purpose="other", text=text)


def _likest_action(chart: Statechart, run: GuideRun, text: str) -> Action | None:
    """The likest action that is still to do; of equals, the first from the present state on."""
    lookup, said = run.value, language.content(text)
    start = chart.position[run.visit.state]
    states = [*chart.order[start:], *chart.order[:start]]

    def likeness(action: Action) -> float:
        texts = (templates.sketch(way, lookup) for way in (action.do, *action.otherwise))
        return max(jaccard(said, language.content(own)) for own in texts)

    actions = (action for state in states for action in state.actions())
    best = max(actions, key=lambda a: (likeness(a), a.id not in run.done), default=None)
    return best if best and likeness(best) >= SAME_ACTION else None


def bound_parameters(graph: Graph, goal: str, given: Mapping[str, Any]) -> dict[str, Any]:
    """Each parameter's value: from the caller, else from the goal, else its default."""
    if strange := sorted(set(given) - set(graph.parameters)):
        known = ", ".join(graph.parameters) or "none"
        raise InputError(f"the graph has no parameter {strange[0]!r}; it has: {known}")
    stated = patterns.bind(graph.goal, goal)
    values = {}
    for name, parameter in graph.parameters.items():
        value = given.get(name, stated.get(name, parameter.default))
        if value is not None:
            values[name] = _converted(value, parameter)
    return values


def answered_value(graph: Graph, name: str, answer: str) -> Any:
    """The value that an answer gives. Without one, a `<name>` for the executor to fill in."""
    parameter, answer = graph.parameters.get(name, Parameter()), answer.strip()
    if parameter.type == "number":
        numbers = [word for word in language.words(answer) if language.number(word) is not None]
        answer = numbers[0] if len(numbers) == 1 else ""
    return _converted(answer, parameter) if answer and "\n" not in answer else f"<{name}>"


def _converted(value: Any, parameter: Parameter) -> Any:
    if not isinstance(value, str):
        return list(value) if isinstance(value, tuple) else value
    if parameter.type == "list":
        return patterns.items(value)
    if parameter.type == "boolean":
        return value.lower() in ("true", "yes", "on")
    return patterns.as_number(value) if parameter.type == "number" else value
