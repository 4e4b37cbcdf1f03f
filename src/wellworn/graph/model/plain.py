"""The simplest graphs: a list of steps, done in order, and a routine with its recoveries."""

import re
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from wellworn.errors import InputError
from wellworn.graph.model.actions import Action, ActionGroup
from wellworn.graph.model.conditions import Condition, all_of
from wellworn.graph.model.language import clauses, content, slug, wording
from wellworn.graph.model.node import Node
from wellworn.graph.model.structure import DONE, Exit, Graph, Milestone, State
from wellworn.graph.model.templates import literal
from wellworn.model.procedure import Procedure, ProcedureStep

EXPECT = "Expect: "
"""Opens the note of an action that holds a step's expected result."""
# Its names and numbers may differ from one time to the next.
ENOUGH_OF_AN_ERROR = 0.6


class UniqueNames:
    """Hands out readable ids, no two alike."""

    def __init__(self, *reserved: str, joiner: str = "-") -> None:
        self._taken = set(reserved)
        self._joiner = joiner

    def take(self, wanted: str) -> str:
        name, count = wanted, 1
        while name in self._taken:
            count += 1
            name = f"{wanted}{self._joiner}{count}"
        self._taken.add(name)
        return name


def graph_of_steps(goal: str, steps: Iterable[str | ProcedureStep]) -> Graph:
    ids = UniqueNames(DONE, "steps", "follow-the-steps")
    actions: list[Action] = []
    for entry in steps:
        step = ProcedureStep(0, entry) if isinstance(entry, str) else entry
        actions.append(
            Action(
                id=ids.take(slug(step.action)),
                do=literal(step.action),
                note=EXPECT + step.expected_result if step.expected_result else "",
                requires=tuple(before.id for before in actions[-1:]),
                optional=step.optional,
            )
        )
    if not actions:
        raise InputError(f"there are no steps to guide for the goal {goal!r}")
    group = ActionGroup(actions=tuple(actions))
    state = State(id="follow-the-steps", groups=(group,), exits=(Exit(to=DONE),))
    milestone = Milestone(id="steps", name=goal, states=(state,))
    return Graph(goal=literal(goal), milestones=(milestone,))


class StepRecovery(Node, frozen=True, kw_only=True):
    """Commands that got a routine's step past an error."""

    step: int
    """Counted from 0."""
    error: str
    commands: tuple[str, ...]
    exact: bool = False
    """Whether the commands name something in the error, and so suit no other like it."""


def is_routine(procedure: Procedure) -> bool:
    is_learned = procedure.origin == "learned" and procedure.graph is None
    return is_learned and any(step.command for step in procedure.steps)


def graph_of(procedure: Procedure, recoveries: Sequence[StepRecovery] = ()) -> Graph:
    """A procedure's own graph, or else that of its steps. A routine's commands are checked."""
    if procedure.graph is not None:
        return Graph.from_document(procedure.graph)
    graph = graph_of_steps(procedure.goal, procedure.steps)
    if not is_routine(procedure):
        return graph
    ids = UniqueNames(*(action.id for action in graph.actions()), DONE, "steps", "follow-the-steps")
    names = ["follow-the-steps", *(ids.take(f"at-{a.id}") for a in graph.actions()[1:]), DONE]
    states = []
    for number, (step, action) in enumerate(zip(procedure.steps, graph.actions(), strict=True)):
        checked = replace(action, until=Condition(failed=False)) if step.command else action
        sides = [_recovering(r, names[number], ids) for r in recoveries if r.step == number]
        onward = Exit(to=names[number + 1])
        anyway = [replace(onward, when=Condition(failed=True))] if sides and step.optional else []
        exits = (*(way for way, _ in sides), *anyway, onward)
        name = f"Ready for: {step.action.partition(': ')[0]}"
        states += [_state(names[number], name, [checked], exits), *(side for _, side in sides)]
    return replace(graph, milestones=(replace(graph.milestones[0], states=tuple(states)),))


def _recovering(recovery: StepRecovery, back: str, ids: UniqueNames) -> tuple[Exit, State]:
    """The exit for a failure with this error, and the state that it leads to."""
    said = re.sub(r"<\w+>|…", " ", recovery.error)
    parts = [part for part in clauses(said) if wording(part) and content(part)]
    share, parts = (1.0, parts) if recovery.exact else (ENOUGH_OF_AN_ERROR, parts[-3:])
    signs = [Condition(mentions=literal(part), share=share) for part in parts]
    actions = [
        Action(id=ids.take(slug(line)), do=literal(f"Run `{line}`"), until=Condition(failed=False))
        for line in recovery.commands
    ]
    name = ids.take(f"at-{slug(said)}")
    when = all_of([Condition(failed=True), *signs])
    way = Exit(kind="recover", when=when, to=name, limit=1, note="This got past it before.")
    return way, _state(
        name,
        recovery.error,
        actions,
        (Exit(kind="abort", when=Condition(failed=True)), Exit(to=back)),
    )


def _state(id: str, name: str, actions: list[Action], exits: tuple[Exit, ...]) -> State:
    return State(id=id, name=name, groups=(ActionGroup(actions=tuple(actions)),), exits=exits)
