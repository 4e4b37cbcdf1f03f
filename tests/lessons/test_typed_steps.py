from dataclasses import replace

import pytest

from tests.runs import UNRELATED, call, edit, only, run
from wellworn import Procedure, ProcedureStep
from wellworn.lessons.typed_steps import with_commands


def kinds(procedure):
    return [(step.kind, step.command) for step in procedure.steps]


@pytest.mark.parametrize(
    ("action", "kind", "command"),
    [
        ("Run the tests: `pytest -q`", "run", "pytest -q"),
        ("Run `make`, then `make install`", "run", "make\nmake install"),
        ("Build it:\n```sh\ncd api\nmake\n```", "run", "cd api\nmake"),
        ("Create the database with `createdb`", "run", "createdb"),
        ("Edit `a.py` and run `make lint`", "run", "a.py\nmake lint"),
        ("Call `get_order(<id>)`, for each <id>", "call", "get_order(<id>)"),
        ("get_order(7) first", "call", "get_order(7)"),
        ("Edit `a.py` and `b.py`", "edit", ""),
        ("Read `docs/release.md`", "read", ""),
        ("Close the file(s)", "text", ""),
    ],
)
def test_a_step_in_words(action, kind, command):
    [step] = with_commands([ProcedureStep(1, action)])
    assert (step.kind, step.command) == (kind, command)


def test_a_written_step_is_typed_by_its_words_whenever_they_change(memory):
    saved = memory.procedures.add("Ship", ["Run `make ship`"])
    assert kinds(saved) == [("run", "make ship")]
    assert saved.steps == [ProcedureStep(1, "Run `make ship`")]
    assert Procedure.from_wire(saved.to_wire()).steps == saved.steps
    reworded = replace(saved.steps[0], action="Ask Ada")
    assert kinds(memory.procedures.edit(saved.id, steps=[reworded])) == [("text", "")]


def test_learners_type_their_steps(memory):
    memory.learn([run(goal, edit("api.proto"), "make stubs") for goal in UNRELATED[:4]])
    assert ("run", "make stubs") in kinds(only(memory))
    desk = memory.scope(project="desk")
    desk.learn(run("Refund an order", call("get_order", id=7), call("refund_order", id=7)))
    assert kinds(only(desk)) == [("call", "get_order(<id>)"), ("call", "refund_order(<id>)")]


def test_a_tool_that_no_two_runs_call_alike_is_still_named(memory):
    calls = [call("take_snapshot", **{name: 1}) for name in ("depth", "target", "width")]
    memory.learn([run("Take a snapshot of the site", "make site", each) for each in calls])
    steps = [step for procedure in memory.procedures.list() for step in procedure.steps]
    assert {s.command.partition("(")[0] for s in steps if s.kind == "call"} == {"take_snapshot"}
