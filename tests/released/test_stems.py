"""What 0.1.0 keyed by its own stems is found again under Snowball's.

`0.1.0/stems.db.gz` and `0.1.0/stems.jsonl` are what `write_sample` made with that release.
"""

import gzip
from contextlib import ExitStack

import pytest

from tests.released.test_0_1_0 import KEPT, in_postgres
from tests.support import postgres_store
from wellworn import Episode, Memory, Step

RATED, EDITED, RETIRED, FORGOTTEN, FAILED = GOALS = (
    "Replace the battery",
    "Calibrate the scales",
    "Tidy the library",
    "Renew the insurance",
    "Empty the aquarium",
)


def demonstration(goal, number):
    steps = (Step(f"Find {goal.split(maxsplit=1)[1]}"), Step(f"{goal} slowly"), Step("Wash up"))
    outcome = "failure" if goal == FAILED else "success"
    ending = {"outcome": outcome, "basis": "stated", "result": "The fish got out"}
    return Episode(goal, steps, id=f"{goal} {number}", **ending)


def by_goal(memory):
    every = [*memory.procedures.list(kind=None), *memory.procedures.list(kind=None, retired=True)]
    assert len({each.id for each in every}) == len({each.goal for each in every})
    return {each.goal: each for each in every}


def write_sample(memory):
    memory.learn([demonstration(goal, number) for goal in GOALS for number in (1, 2)])
    ids = {goal: each.id for goal, each in by_goal(memory).items()}
    memory.procedures.rate(ids[RATED], True)
    memory.procedures.edit(ids[EDITED], warnings=["Mind the spring"])
    memory.procedures.retire(ids[RETIRED])
    memory.procedures.forget(ids[FORGOTTEN])
    memory.learn_fact("policy", "Injuries are reported daily")


@pytest.fixture(params=["sqlite", "postgresql", "export", "exported again"])
def memory(request, tmp_path):

    address = file = tmp_path / "old.db"
    with ExitStack() as stack:
        if request.param != "export":
            file.write_bytes(gzip.decompress((KEPT / "stems.db.gz").read_bytes()))
        if request.param == "postgresql":
            address = stack.enter_context(postgres_store())
            in_postgres(file, address, tmp_path / "migrations")
        opened = stack.enter_context(Memory(address, "home"))
        if request.param == "export":
            opened.load(KEPT / "stems.jsonl")
        if request.param == "exported again":
            opened.export(tmp_path / "new.jsonl")
            opened = stack.enter_context(Memory(tmp_path / "new.db", "home"))
            opened.load(tmp_path / "new.jsonl")
        yield opened


def test_each_method_keeps_its_id_and_its_fate(memory):
    before = {goal: each.id for goal, each in by_goal(memory).items()}
    assert before.keys() == {RATED, EDITED, RETIRED, FAILED}

    memory.learn([demonstration(goal, 3) for goal in GOALS])
    assert {goal: each.id for goal, each in by_goal(memory).items()} == before
    memory.relearn()

    after = by_goal(memory)
    assert {goal: each.id for goal, each in after.items()} == before
    assert {each.support.runs for each in after.values()} == {3}
    assert after[RATED].standing.helped == 1
    assert after[EDITED].warnings == ["Mind the spring"]
    assert after[RETIRED].status == "retired"


def test_forgetting_still_reaches_it(memory):
    known = by_goal(memory)
    memory.procedures.forget(known[EDITED].id)
    for number in (1, 2):
        memory.episodes.forget(f"{RATED} {number}")
    memory.learn(demonstration(EDITED, 3))
    assert by_goal(memory).keys() == {RETIRED, FAILED}


def test_it_is_found_by_the_new_stems(memory):
    assert memory.recall("replace batteries").procedures[0].procedure.goal == RATED
    assert [fact.key for fact in memory.facts.find("injury")] == ["policy"]
