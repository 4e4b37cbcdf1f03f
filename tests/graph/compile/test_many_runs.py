"""Many demonstrations, in a partly free order and with stray steps."""

import random

import pytest

from wellworn import Episode, Guide, Step, compile_graph
from wellworn.model.episode import Start

PARTS = ["valve", "rotor", "hose", "lens", "axle"]
VERBS = ["Clean", "Fit", "Align"]
WORK = [f"{verb} the {part}" for part in PARTS for verb in VERBS]
NEW = {f"{part}.stage": "new" for part in PARTS}


def effect(action):
    verb, _, part = action.split()
    return {f"{part}.stage": verb} if action in WORK else {}


def run(actions, start=NEW, effect=effect):
    steps = tuple(Step(action, state=effect(action)) for action in actions)
    return Episode("Build a pump", steps, start=Start(state=start))


def with_extra(seed, times):
    """The work, with one more step put in anywhere, as often as one of `times` says."""
    chance, actions = random.Random(seed), list(WORK)
    for _ in range(times[seed % len(times)]):
        actions.insert(chance.randint(0, len(actions)), "Oil the bench")
    return run(actions)


def guided(graph, world, effect=effect):
    guide, world, done = Guide(graph), dict(world), []
    while (decision := guide.observe(state=world)).kind == "act":
        done.append(decision.action)
        world |= effect(decision.action)
    return [*done, decision.kind]


def test_a_step_that_comes_and_recurs_at_random_is_left_out():
    graph = compile_graph(with_extra(seed, [0, 1, 0, 2, 2]) for seed in range(40))
    assert guided(graph, NEW) == [*WORK, "done"]
    assert {step.action for step in graph.provenance.dropped} == {"Oil the bench"}


def test_the_time_at_which_a_step_was_taken_is_no_condition_for_it():
    graph = compile_graph(with_extra(seed, [0, 1, 1]) for seed in range(60))
    assert not [way.when for state in graph.states() for way in state.exits if way.when]
    assert sorted(guided(graph, NEW)) == sorted([*WORK, "Oil the bench", "done"])


@pytest.mark.parametrize("stage", ["clean", "rusty"])
def test_a_branch_holds_although_runs_take_it_out_of_turn(stage):
    def effects(action):
        return {"pin.stage": "bare"} if action == "Scrub the pin" else effect(action)

    runs = []
    for number in range(24):
        actions = WORK[:6]
        if number % 2:
            actions.insert(2 if number % 3 == 0 else 4, "Scrub the pin")
        runs.append(run(actions, NEW | {"pin.stage": ["clean", "rusty"][number % 2]}, effects))
    extra = ["Scrub the pin"] * (stage == "rusty")
    done = guided(compile_graph(runs), NEW | {"pin.stage": stage}, effects)
    assert done == [*WORK[:4], *extra, *WORK[4:6], "done"]
