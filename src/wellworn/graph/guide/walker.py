"""Decides the next step: localizes the world, works through a state's actions, takes its exits."""

from wellworn.graph.guide import explaining, localizing
from wellworn.graph.guide.chart import Statechart
from wellworn.graph.guide.context import ConditionContext
from wellworn.graph.guide.cursor import RunCursor
from wellworn.graph.guide.decision import Reasoner
from wellworn.graph.guide.judging import ReportJudge
from wellworn.graph.guide.navigating import Navigator
from wellworn.graph.guide.performing import Performer
from wellworn.graph.guide.run import GuideRun
from wellworn.graph.guide.verifying import Verifier
from wellworn.graph.model import Action, ActionGroup, Condition, Exit, State, templates
from wellworn.graph.model.conditions import opposite

# A loop of states with nothing to do in them would otherwise never hand back a decision.
MAX_SILENT_MOVES = 10_000
MAX_NOTES = 3


class Walker:
    """Each step sets the run's advice, ends the run, or moves on by one without a word."""

    def __init__(
        self,
        chart: Statechart,
        run: GuideRun,
        reasoner: Reasoner,
        judge: ReportJudge,
        navigator: Navigator,
    ) -> None:
        self._chart = chart
        self._run = run
        self._verifier = Verifier(chart, run)
        self.cursor = RunCursor(chart, run, reasoner)
        self.navigator = navigator
        self.performer = Performer(chart, run, self.navigator, judge)

    def decide(self) -> None:
        run, cursor = self._run, self.cursor
        for _ in range(MAX_SILENT_MOVES):
            self._step()
            if run.advice or run.ending:
                break
        else:
            cursor.end("lost", "The graph goes round in a circle with nothing to do.")
        if advice := run.advice:
            advice.reason = " ".join([*cursor.notes[-MAX_NOTES:], advice.reason])
            advice.since, advice.open_exits = run.time, cursor.open_exits()
        cursor.notes.clear()

    def is_disturbed(self) -> bool:
        """Whether something has happened that a running action must stop for."""
        cursor = self.cursor
        standing = (*self._chart.graph.invariants, *cursor.state.conditions)
        return cursor.now.holds(standing) is False or cursor.urgent_exit() is not None

    def _step(self) -> None:
        cursor, state = self.cursor, self.cursor.state
        if broken := self._first_false(self._chart.graph.invariants):
            cursor.end("lost", f"An invariant is broken: {cursor.now.say(broken)}.")
        elif (urgent := cursor.urgent_exit()) is not None:
            cursor.take(urgent)
        elif not self._run.interrupted and (
            ahead := localizing.state_ahead(self._chart, state, cursor.now)
        ):
            cursor.enter(ahead.id, f"The world is at {ahead.id}.")
        elif self._run.visit.failure or self._wait_is_over(state):
            self._leave(state)
        elif action := self._next_action(state):
            self._perform(state, action)
        else:
            self._leave(state)

    def _first_false(self, conditions: tuple[Condition, ...]) -> Condition | None:
        now = self.cursor.now
        return next((condition for condition in conditions if now.truth(condition) is False), None)

    def _wait_is_over(self, state: State) -> bool:
        """Whether the reading that the state waits for shows, even before the first round."""
        awaited = state.awaited()
        if awaited is None or not all(name in self._run.readings for name in awaited.names()):
            return False
        return bool(awaited.names()) and ConditionContext(self._run).truth(awaited) is True

    def _next_action(self, state: State) -> Action | None:
        for position, group in enumerate(state.groups):
            if waiting := self._waiting(group, str(position)):
                ids = {action.id for action in waiting}
                begun = [action for action in waiting if action.id in self._run.visit.attempts]
                ready = [action for action in waiting if ids.isdisjoint(action.requires)]
                options = begun[:1] or ready or waiting[:1]
                return self.cursor.choose("Which action is next?", options)
        return None

    def _waiting(self, group: ActionGroup, position: str) -> list[Action]:
        """The group's actions that are still to do, moving on to its next item if need be."""
        run, done = self._run, set(self._run.done)
        waiting = [action for action in group.actions if action.id not in done]
        if group.for_each is None or (items := run.values.get(group.for_each.of)) is None:
            return waiting
        items = items if isinstance(items, list) else [items]
        index = run.visit.items.get(position, 0) + (not waiting)
        if index >= len(items):
            return []
        if not waiting:
            self.cursor.reopen(group.actions)
            self.navigator.forget_picks(group.actions)
        run.visit.items[position] = index
        run.values[group.for_each.name] = items[index]
        return waiting or list(group.actions)

    def _perform(self, state: State, action: Action) -> None:
        run, performer = self._run, self.performer
        attempt, until = performer.attempt(action), action.effect()
        reply = run.visit.replies.get(action.id, "")
        effect = ConditionContext(run, reply).truth(until) if until else None
        if until and effect:
            if not attempt.tries:
                self.cursor.notes.append(f"Already, {self.cursor.now.say(until)}.")
            performer.finish(action)
        elif until and localizing.is_needless(self._chart, state, until, self.cursor.now):
            performer.finish(action)
        elif until and effect is None and attempt.is_unsettled:
            if not self._must_know(until, action.id):
                performer.finish(action)
        elif action.id in run.spent and action.until is None:
            performer.finish(action)
        elif action.id in run.spent:
            self.cursor.end("lost", f"{action.id} is irreversible, and its effect is missing.")
        elif broken := self._first_false((*state.conditions, *action.needs)):
            self.cursor.slip(broken)
        elif attempt.is_unsettled and not performer.may_repeat(action):
            performer.fail(action, f"{action.id} had no effect in {attempt.tries} tries")
        elif not self._has_doubts(state, action):
            attempt.is_unsettled = False
            self._advise(state, action)

    def _must_know(self, condition: Condition, node: str) -> bool:
        """Asks about an unknown condition, or gives up. False if the executor's word has to do."""
        if self._verifier.insist(condition, node):
            return True
        if self._verifier.can_be_known(condition):
            self._give_up_on(condition)
        return bool(self._run.ending)

    def _has_doubts(self, state: State, action: Action) -> bool:
        """Whether the action is held up to ask about one of its conditions."""
        invariants = self._chart.graph.invariants if action.irreversible else ()
        for condition in (*invariants, *state.conditions, *action.needs):
            if self.cursor.now.truth(condition) is not None:
                continue
            if action.irreversible:
                if not self._verifier.demand(condition, action.id):
                    self._give_up_on(condition)
                return True
            if self._verifier.ask_once(condition, action.id):
                return True
        return False

    def _give_up_on(self, condition: Condition) -> None:
        self.cursor.end("lost", f"There is no telling whether {self.cursor.now.say(condition)}.")

    def _advise(self, state: State, action: Action) -> None:
        attempt, now = self.performer.attempt(action), self.cursor.now
        if preparation := self.navigator.before(action, attempt):
            preparation.node = action.id
            self._run.advice = preparation
        elif self.navigator.is_arrival(action):
            self.performer.finish(action)
        elif self._verifier.ask_for_value(action):
            return
        elif advice := self.performer.advise(action):
            self.performer.forget_sight(action)
            advice.awaiting = advice.awaiting or state.awaited()
            advice.reason = explaining.why_act(state, action, attempt, now)
            self._run.advice = advice
        else:
            names = templates.names_within([action.do, action.parameters])
            unknown = ", ".join(name for name in names if now.value(name) is None)
            why = f"no value is known for {unknown}" if unknown else "it was refused"
            self.performer.fail(action, f"{action.id} cannot be done: {why}")

    def _leave(self, state: State) -> None:
        run = self._run
        for index, way in enumerate(self._chart.exits(state)):
            if self.cursor.may_take(index) and self._holds(state, way):
                self.cursor.take(index)
                return
            if run.advice or run.ending:
                return
        why = run.visit.failure or f"no exit of {state.id} holds within its limits"
        self.cursor.end("lost", f"The graph has no answer: {why}.")

    def _holds(self, state: State, way: Exit) -> bool:
        """Whether to take an exit. Over one that is unknown, the run may be held up instead."""
        failed = bool(self._run.visit.failure)
        if way.when is None:
            return not (failed and way.kind == "advance")
        truth = ConditionContext(self._run).truth(way.when)
        if truth is not None or failed:
            return bool(truth)
        if way.kind != "advance":
            self._verifier.ask_once(opposite(way.when), "")  # so that yes is the good answer
        elif way.when is state.awaited():
            return not self._must_know(way.when, "")
        elif not self._verifier.demand(way.when, ""):
            self._give_up_on(way.when)
        return False
