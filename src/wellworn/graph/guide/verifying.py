"""Asks the executor about conditions that are unknown, and knows when to stop asking."""

from wellworn.graph.guide.chart import Statechart
from wellworn.graph.guide.context import ConditionContext
from wellworn.graph.guide.explaining import question
from wellworn.graph.guide.run import GuideRun, PendingAction
from wellworn.graph.model import Action, Condition, templates

# Enough to ride out a sensor that drops a reading now and then.
MAX_VERIFICATIONS = 6


class Verifier:
    """Each way of asking sets the run's advice, and says whether it did."""

    def __init__(self, chart: Statechart, run: GuideRun) -> None:
        self._chart = chart
        self._run = run

    def can_be_known(self, condition: Condition) -> bool:
        """Whether a sensor could settle the condition; if not, the executor's word has to do."""
        run = self._run
        return run.has_readings and bool(ConditionContext(run).unknown(condition))

    def ask_once(self, condition: Condition, node: str) -> bool:
        """Asks about a condition that the run can go on without, unless it has already."""
        subjects = ConditionContext(self._run).unknown(condition) or [str(condition)]
        if set(subjects).issubset(self._run.asked):
            return False
        return self._ask(condition, node)

    def insist(self, condition: Condition, node: str) -> bool:
        """Asks about a condition that decides the way on; again only if a sensor could tell."""
        if self.can_be_known(condition) or not self._run.visit.verifications:
            return self.demand(condition, node)
        return False

    def demand(self, condition: Condition, node: str) -> bool:
        """Asks about a condition that the run must not go on without, up to a limit."""
        visit = self._run.visit
        if visit.verifications >= MAX_VERIFICATIONS:
            return False
        visit.verifications += 1
        return self._ask(condition, node)

    def ask_for_value(self, action: Action) -> bool:
        """Asks for a value that the action needs, if neither the goal nor a report gave it."""
        run, graph = self._run, self._chart.graph
        names = templates.names_within([action.do, action.parameters]) if graph.asks else []
        name = next((name for name in names if run.value(name) is None), None)
        if name is None:
            return False
        examples = graph.parameters[name].examples if name in graph.parameters else ()
        step = templates.sketch(action.phrase(), run.value)
        run.advice = PendingAction(
            purpose="verify",
            text=f"Next comes: {step}. What is {{{name}}} this time?",
            name="verify",
            node=action.id,
            parameters={name: None},
            subject=name,
            reason=f"Earlier runs had {templates.show(examples)}." if examples else "It varies.",
        )
        return True

    def _ask(self, condition: Condition, node: str) -> bool:
        run, context = self._run, ConditionContext(self._run)
        unknown = context.unknown(condition)
        run.asked = list(dict.fromkeys([*run.asked, *(unknown or [str(condition)])]))
        verifier = self._chart.verifier(unknown)
        name = verifier.do if verifier else self._chart.world.look
        claim = context.say(condition)
        run.advice = PendingAction(
            purpose="verify",
            text=templates.sketch(name, context.value) or question(condition, context),
            name=name or "verify",
            node=verifier.id if verifier else node,
            awaiting=condition,
            reason=f"It is not known whether {claim}.",
        )
        return True
