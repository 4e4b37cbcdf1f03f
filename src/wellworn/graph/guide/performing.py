"""Words an action for the executor, and judges what came of it."""

from dataclasses import replace
from functools import partial

from wellworn.graph.guide import explaining
from wellworn.graph.guide.chart import Statechart
from wellworn.graph.guide.context import ConditionContext
from wellworn.graph.guide.judging import ReportJudge
from wellworn.graph.guide.navigating import Navigator
from wellworn.graph.guide.run import ActionProgress, GuideRun, PendingAction
from wellworn.graph.model import Action, Capture, Condition, patterns, templates
from wellworn.text.plain import one_line

# Without a limit of its own, an action that fails, or leaves no effect, is tried this often.
DEFAULT_TRIES = 3
LONGEST_QUOTE = 120


class Performer:
    def __init__(
        self, chart: Statechart, run: GuideRun, navigator: Navigator, judge: ReportJudge
    ) -> None:
        self._chart = chart
        self._run = run
        self._navigator = navigator
        self._judge = judge

    def attempt(self, action: Action) -> ActionProgress:
        first = ActionProgress(wording=self._run.wordings.get(action.id, 0))
        return self._run.visit.attempts.setdefault(action.id, first)

    def advise(self, action: Action) -> PendingAction | None:
        """The action in its next wording; None if no wording is left that can be filled in."""
        attempt, lookup = self.attempt(action), self._run.value
        if any(lookup(n) is None for n in templates.names_within(action.parameters)):
            return None
        arguments = templates.resolve(action.parameters, lookup)
        wordings = [action.do, *action.otherwise]
        for index in sorted(range(len(wordings)), key=lambda index: index != attempt.wording):
            text = templates.fill(wordings[index], lookup)
            if text is not None and text not in attempt.refused:
                attempt.wording = index
                named = {name: lookup(name) for name in templates.names(wordings[index])}
                return PendingAction(
                    purpose="action",
                    text=text,
                    name=action.do,
                    node=action.id,
                    parameters={**named, **arguments},
                    arguments=arguments,
                    awaiting=action.until,
                )
        return None

    def settle(self, advice: PendingAction, reply: str, ok: bool | None) -> None:
        """Takes in the report on an action."""
        run, action = self._run, self._chart.actions[advice.node]
        attempt = self.attempt(action)
        run.surroundings.is_fresh = False
        if action.irreversible and action.id not in run.spent:
            run.spent.append(action.id)
        if ok is None and self._navigator.is_refused(advice, reply):
            attempt.refused.append(advice.text)
            reword = partial(self.advise, action)
            if action.irreversible or not self._navigator.get_round(action, attempt, reword):
                self.fail(action, f'"{advice.text}" was refused', reply)
            return
        attempt.tries += 1
        self.read(action.capture, reply)
        if ok is not False:
            self._navigator.see(action, advice, reply)
        self._hear(action, reply)
        if ok is not False:
            run.wordings[action.id] = attempt.wording
        finding = self._judge.of_report(action, reply, ok)
        if finding not in ("good", "bad"):
            attempt.doubt = "unclear" if finding == "unclear" else "contradicted"
            self._ask_how_it_went(action, reply, is_alarming=finding == "contradicted")
        else:
            self._conclude(action, finding == "good", reply)

    def settle_doubt(self, advice: PendingAction, reply: str, ok: bool | None) -> bool:
        """Takes in the answer to how an action went. False if something else was asked."""
        attempt = self._run.visit.attempts.get(advice.node)
        if attempt is None or not attempt.doubt:
            return False
        action = self._chart.actions[advice.node]
        self.read(action.capture, reply)
        worked = self._judge.of_answer(action, reply) if ok is None else ok
        if worked is None and reply.strip() and not attempt.is_asked_twice:
            attempt.is_asked_twice = True
            self._run.advice = replace(advice, reason="That leaves it open. Say yes or no.")
            return True
        if worked is None:
            worked = attempt.doubt == "unclear"  # a contradiction stands until it is taken back
        attempt.doubt, attempt.is_asked_twice = "", False
        self._conclude(action, worked, "")
        return True

    def forget_sight(self, action: Action) -> None:
        """Forgets the last result of the action's check, as the action is about to be advised."""
        if sight := action.until and action.until.sight():
            self._run.seen.pop(sight.sees or "", None)

    def _ask_how_it_went(self, action: Action, reply: str, *, is_alarming: bool) -> None:
        check = action.until if action.until and action.until.sight() else Condition(failed=False)
        said = f'"{one_line(reply, LONGEST_QUOTE)}"'
        reason = f"{said} leaves it open." if reply else "Nothing was said of the result."
        question = explaining.question(check, ConditionContext(self._run))
        if action.confirm and (skipped := self._chart.other_method(action)):
            step = explaining.describe(skipped, ConditionContext(self._run))
            case = "it is" if check.negated else "not"
            question += f'. If {case}, say no, and next comes "{step}"'
        self._run.advice = PendingAction(
            purpose="verify",
            text=question,
            name="verify",
            node=action.id,
            awaiting=check,
            reason=f"{said} sounds like trouble." if is_alarming else reason,
        )

    def _conclude(self, action: Action, worked: bool, reply: str) -> None:
        run, attempt = self._run, self.attempt(action)
        if sight := action.until and action.until.sight():
            run.seen[sight.sees or ""] = worked == (sight is action.until)
        if not worked:
            if run.steps:
                run.steps[-1] = replace(run.steps[-1], ok=False)
            if self._is_provided_for(action) or not self.may_repeat(action):
                text = templates.sketch(action.phrase(), run.value)
                self.fail(action, f'"{text}" failed', reply)
        elif action.effect():
            attempt.is_unsettled = True
        elif attempt.tries >= action.times:
            self.finish(action)

    def read(self, captures: tuple[Capture, ...], text: str) -> None:
        for capture in captures:
            if (value := patterns.read(capture, text)) is not None:
                self._run.values[capture.name] = (
                    patterns.as_number(value) if capture.number else value
                )

    def may_repeat(self, action: Action) -> bool:
        limit = action.limit or max(DEFAULT_TRIES, action.times)
        return not action.irreversible and self.attempt(action).tries < limit

    def finish(self, action: Action) -> None:
        if action.id not in self._run.done:
            self._run.done.append(action.id)
        self._run.visit.attempts.pop(action.id, None)

    def fail(self, action: Action, why: str, reply: str = "") -> None:
        visit = self._run.visit
        visit.attempts.pop(action.id, None)
        if action not in self._chart.states[visit.state].actions():
            return  # it was done out of turn, and will come up again
        if reply:
            visit.replies[action.id] = reply
        if action.optional and not self._is_provided_for(action):
            self.finish(action)
        else:
            visit.failure = why

    def _hear(self, action: Action, reply: str) -> None:
        self._run.visit.replies[action.id] = reply
        self._run.visit.first_replies.setdefault(action.id, reply)

    def _is_provided_for(self, action: Action) -> bool:
        """Whether the state's exits say what to do when this action fails."""
        state = self._chart.states[self._run.visit.state]
        parts = (part for way in state.exits if way.when for part in way.when.walk())
        return action.limit is None and any(part.failed for part in parts)
