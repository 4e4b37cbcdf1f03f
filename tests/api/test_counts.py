import pytest

from wellworn import InputError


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
