import numpy as np
import pytest

from wellworn import InputError, Memory, Step


@pytest.fixture(params=["fixes", "episodes", "tasks"])
def listing(request, memory):
    memory.fixes.add("out of paper", "Add paper.")
    memory.record_episode("The printer stopped")
    memory.tasks.open("Mend the printer", recall=False)
    return getattr(memory, request.param).list


def test_a_limit_that_is_no_count_is_refused(listing):
    for limit in ("3", 1.5, float("nan"), -1, True, [1]):
        with pytest.raises(InputError, match="limit must be a whole number"):
            listing(limit=limit)


def test_a_limit_too_large_for_the_database_gives_everything(listing):
    assert len(listing(limit=10**30)) == 1


@pytest.mark.parametrize("everything", [None, "no", 0.5, []])
def test_only_true_forgets_everything(memory, everything):
    memory.learn_fact("plan", "pro")
    with pytest.raises(InputError, match="everything must be True or False"):
        memory.forget(everything=everything)
    assert memory.facts.get("plan").value == "pro"


def test_bytes_are_refused_and_not_stored_as_base64(memory):
    with pytest.raises(InputError, match=r"got `bytes` - at `\$.steps\[0\].action`"):
        memory.procedures.add("Make tea", [{"action": b"Boil"}])
    with pytest.raises(InputError, match="JSON data"):
        memory.learn_fact("plan", b"pro")


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"name": "x" * 5_000}, "one line of at most 200 characters"),
        ({"name": "two\nlines"}, "one line of at most 200 characters"),
        ({"graph": {"goal": "Make tea"}}, "the graph: .*milestones"),
        ({"context": {"tags": ["a " * 500_001]}}, "longer than 1,000,000 characters"),
    ],
    ids=["long name", "name of two lines", "broken graph", "long tag"],
)
def test_a_procedure_that_could_not_be_used_is_refused(memory, given, message):
    with pytest.raises(InputError, match=message):
        memory.procedures.add_many([{"goal": "Make tea", **given}])


@pytest.mark.parametrize("store", ["", 0, "postgresql://app:hunter22@db/shop\n"])
def test_a_store_that_is_not_named_rightly_is_not_taken_for_the_default(store):
    with pytest.raises(InputError, match="store") as raised:
        Memory(store)
    assert "hunter22" not in str(raised.value)


def test_the_offer_of_a_fix_is_no_hint(memory):
    memory.fixes.add("out of paper", "Add paper.")
    [offer] = memory.fixes.find("out of paper")
    with pytest.raises(InputError, match="is of a fix"):
        memory.open_hint(offer.id)


def test_a_misspelt_field_of_a_step_is_not_dropped(memory):
    with pytest.raises(InputError, match="a step has no field 'output'; its fields are action"):
        memory.record_episode("Made tea", steps=[{"action": "Boil", "output": "It boils"}])


def test_numpy_readings_are_stored_as_plain_numbers(memory):
    state = {"water.heat": np.float32(80.5), "arm.joints": np.array([1, 2])}
    memory.record_episode("Made tea", steps=[Step("Boil", state=state)], id="tea")
    assert memory.episodes.get("tea").steps[0].state == {"water.heat": 80.5, "arm.joints": [1, 2]}
