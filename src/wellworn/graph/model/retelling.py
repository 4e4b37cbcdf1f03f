"""A graph told as a list of steps and warnings, for those who read advice and run no guide."""

from wellworn.graph.model import templates
from wellworn.graph.model.actions import Action, ActionGroup
from wellworn.graph.model.plain import EXPECT
from wellworn.graph.model.routes import usual_states, ways_out
from wellworn.graph.model.structure import Exit, Graph, State
from wellworn.model.procedure import ProcedureStep


def goal_of(graph: Graph) -> str:
    return _worded(graph.goal, graph)


def steps_of(graph: Graph) -> list[ProcedureStep]:
    """Every action in turn. One that is only reached after a setback is an optional step."""
    usual = usual_states(graph)
    steps: list[ProcedureStep] = []
    for state in graph.states():
        for group in state.groups:
            for action in group.actions:
                step = ProcedureStep(
                    order=len(steps) + 1,
                    action=_worded(_instruction(action, group), graph),
                    expected_result=_expected(action, graph),
                    optional=action.optional or state.id not in usual,
                )
                steps.append(step)
    return steps


def warnings_of(graph: Graph) -> list[str]:
    states = {state.id: state for state in graph.states()}
    lines = [f"Stop unless {invariant}." for invariant in graph.invariants]
    lines += [f"This cannot be undone: {a.do}" for a in graph.actions() if a.irreversible]
    for name, ways in ways_out(graph).items():
        setbacks = [(way, states.get(target)) for way, target in ways if way.kind != "advance"]
        for place, (way, target) in enumerate(setbacks):
            is_next_resort = any(way.when == other.when for other, _ in setbacks[:place])
            lines.append(_setback(states[name], way, target, is_next_resort))
    return [_worded(line, graph) for line in dict.fromkeys(lines)]


def occasion_of(state: State, way: Exit) -> str:
    """When an exit is taken. For a failure, also how that looked when it was demonstrated."""
    until = next((action.until for action in state.actions()[-1:]), None)
    signs = until.signs_of_failure()[:1] if until and way.when and way.when.failed else ()
    return f'it fails, as in "{signs[0]}"' if signs else str(way.when)


def exit_in_words(way: Exit) -> str:
    limits = [f"{way.limit}×" if way.limit else "", f"{way.timeout:g} s" if way.timeout else ""]
    words = [
        "" if way.kind == "advance" else way.kind,
        f"(up to {', '.join(filter(None, limits))})" if any(limits) else "",
        f"when {way.when}" if way.when else "",
    ]
    return " ".join(filter(None, words))


def _expected(action: Action, graph: Graph) -> str | None:
    if action.until and action.until.sees is not None:
        return action.until.sees
    if action.until and action.until.failed is None:
        return _worded(str(action.until), graph)
    return action.note.removeprefix(EXPECT) if action.note.startswith(EXPECT) else None


def _instruction(action: Action, group: ActionGroup) -> str:
    arguments = ", ".join(f"{key}={templates.show(v)}" for key, v in action.parameters.items())
    text = f"{action.do} ({arguments})" if arguments else action.do
    loop = group.for_each
    return f"For each {loop.name} of {loop.of}: {text}" if loop else text


def _setback(state: State, way: Exit, target: State | None, is_next_resort: bool) -> str:
    done = state.actions()
    occasion = f'After "{done[-1].do}"' if done else f"At {state.name or state.id}"
    when = f"if {occasion_of(state, way)}" if way.when else "otherwise"
    occasion += ", if that does not help" if is_next_resort else f", {when}"
    ahead = target.actions() if target else []
    start = f' from "{ahead[0].do}"' if ahead else ""
    remedy = {"retry": "try again", "recover": "recover", "switch": "change method"}
    limit = f" (at most {way.limit}×)" if way.limit else ""
    return f"{occasion}: {remedy[way.kind] + start + limit if way.kind in remedy else 'stop'}."


def _worded(template: str, graph: Graph) -> str:
    defaults = {name: parameter.default for name, parameter in graph.parameters.items()}
    return templates.sketch(template, defaults.get)
