"""The sentences in which the guide says why."""

from wellworn.graph.guide.context import ConditionContext
from wellworn.graph.guide.decision import Decision
from wellworn.graph.guide.run import ActionProgress
from wellworn.graph.model import Action, Condition, Exit, Graph, State, templates


def why_act(
    state: State, action: Action, attempt: ActionProgress, context: ConditionContext
) -> str:
    awaited = action.until or state.awaited()
    if attempt.refused:
        opening = f'"{attempt.refused[-1]}" was refused, so here is another way to do it'
    elif attempt.tries:
        opening = f"Try {attempt.tries + 1} of this step"
    else:
        opening = f"The next step of {state.id}"
    if awaited and (awaited.sight() or awaited.failed is False):
        return f"{opening}. {what_to_look_for(awaited)}. {action.note}".strip()
    aim = f", until {context.say(awaited)}" if awaited else ""
    return f"{opening}{aim}. {action.note}".strip()


def what_to_look_for(condition: Condition) -> str:
    if sight := condition.sight():
        return f"Look for: {sight}" if sight is condition else f"Watch out for: {sight}"
    return "Check: no error is reported" if condition.failed is False else f"Until: {condition}"


def signs_to_report(graph: Graph, decision: Decision) -> list[str]:
    """The phrases that the state's exits listen for, which a person could not guess."""
    state = next(state for state in graph.states() if state.id == decision.state)
    if decision.awaiting or decision.node not in [action.id for action in state.actions()[-1:]]:
        return []
    parts = (part for way in state.exits if way.when for part in way.when.walk())
    signs = list(dict.fromkeys(part.mentions for part in parts if part.mentions))
    return [sign for sign in signs if not any(other in sign for other in signs if other != sign)]


def question(condition: Condition, context: ConditionContext) -> str:
    """The question whether a condition holds, worded so that yes means that it does."""
    if condition.failed is False:
        return "Did it work?"
    if sight := condition.sight():
        mood = "should" if sight is condition else "should not"
        return f"Is it as it should be? It {mood} be like {sight}"
    if condition.negated:
        parts = condition.negated.any_of or (condition.negated,)
        signs = [context.say(part) for part in parts if part.failed is None]
        return f"Is all well? It is not if {' or '.join(signs)}"
    return f"Check whether {context.say(condition)}"


def because(way: Exit, failure: str, context: ConditionContext) -> str:
    """A clause to end a sentence about taking an exit, or nothing if it needs no reason."""
    if failure:
        return f", since {failure}"
    if way.when is None:
        return ""
    parts = [part for part in way.when.any_of if context.truth(part)]
    return f", since {context.say(parts[0] if parts else way.when)}"


def describe(node: State | Action, context: ConditionContext) -> str:
    if isinstance(node, Action):
        return templates.sketch(node.phrase(), context.value)
    doing = "; ".join(describe(action, context) for action in node.actions())
    where = " and ".join(map(context.say, node.conditions))
    return f"where {where}: {doing}" if where else doing
