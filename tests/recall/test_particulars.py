"""A procedure whose runs all had one value says so to a request that lacks it."""

from dataclasses import replace

import pytest

from wellworn.api.recalling import recall
from wellworn.conversation import agent_runs
from wellworn.model.episode import Episode, Step

DEPLOY = ["make image", "./scripts/deploy.sh api --env=production"]


def teach(memory, goal, commands):
    steps = [Step("bash", {"command": command}, True, "done") for command in commands]
    memory.learn([Episode(goal, steps, id=f"run-{n}", outcome="success") for n in range(3)])


def test_a_request_for_another_place_is_told_of_the_difference(memory):
    teach(memory, "Deploy the api to production", DEPLOY)
    text = memory.recall("Deploy the api to staging").text
    assert "earlier requests named `production`, and this one does not" in text


@pytest.mark.parametrize(
    "asked", ["Deploy the api to production", "Please deploy our API to Production now"]
)
def test_a_request_that_names_the_value_gets_no_such_line(memory, asked):
    teach(memory, "Deploy the api to production", DEPLOY)
    text = memory.recall(asked).text
    assert DEPLOY[1] in text and "earlier requests" not in text


def test_another_verb_is_no_difference(memory):
    teach(memory, "Build the firmware for the sensor", ["west update", "west build -b nrf52840dk"])
    text = memory.recall("Compile the firmware for the sensor").text
    assert "west build" in text and "earlier requests" not in text


@pytest.mark.parametrize(("place", "differs"), [("production", False), ("staging", True)])
def test_an_agents_follow_up_names_what_its_request_did(memory, monkeypatch, place, differs):
    def unsure(*arguments, **options):
        advice = recall(*arguments, **options)
        return replace(advice, procedures=[], hints=[*advice.procedures, *advice.hints])

    monkeypatch.setattr(agent_runs, "recall", unsure)
    teach(memory, "Deploy the api to production", DEPLOY)
    said = [("user", f"Deploy the api to {place}"), ("assistant", "No."), ("user", "try it again")]
    run = agent_runs.AgentRun("test", [{"role": role, "content": text} for role, text in said], {})
    text = agent_runs.advise(memory, run)[agent_runs.REQUEST]
    assert "only a possible fit" in text
    assert ("earlier requests named `production`" in text) == differs
    assert ("earlier requests" in text) == differs
