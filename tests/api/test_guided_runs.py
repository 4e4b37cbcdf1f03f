import pytest

from wellworn import Guide, InputError, read_episodes
from wellworn.api.guided_runs import keep_run, record_run, resumed_run

SECRET = "Zq8vT3mLx7Kd2Wp9"


@pytest.fixture
def guide():
    guide = Guide(["Log in", "Deploy"], "Release the shop")
    guide.observe("a terminal")
    return guide


def test_the_files_of_a_run_hold_no_secret(guide, tmp_path):
    decision = guide.observe(f"export SHOP_TOKEN={SECRET}")
    keep_run(run := tmp_path / "run.json", guide, decision)
    record_run(record := tmp_path / "runs.jsonl", guide)

    assert SECRET not in run.read_text() + record.read_text()
    resumed, asked = resumed_run(run, guide.graph, None)
    assert (asked.action, resumed.observe("deployed").kind) == ("Deploy", "done")
    assert "SHOP_TOKEN" in read_episodes(record)[0].steps[0].observation


def test_a_file_that_cannot_be_used_is_named(guide, tmp_path):
    assert resumed_run(tmp_path / "none.json", guide.graph, None) is None
    with pytest.raises(InputError, match=str(tmp_path)):
        resumed_run(tmp_path, guide.graph, None)
    with pytest.raises(InputError, match=r"runs\.jsonl: cannot be written"):
        record_run(tmp_path / "gone" / "runs.jsonl", guide)
