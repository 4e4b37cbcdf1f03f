import json

import pytest

from tests.runs import UNRELATED, edit, run


@pytest.fixture
def twins(memory):
    goals = ("Ship a hotfix", "Deploy a hotfix")
    return [str(memory.procedures.add(goal, ["make ship"]).id)[:8] for goal in goals]


def test_tidy_with_a_dry_run_and_an_undo(wellworn, memory, twins):
    assert f"Would merge procedure {twins[1]}" in wellworn("tidy", "--dry-run").stdout
    assert len(memory.procedures.list()) == 2
    [change] = json.loads(wellworn("tidy", "--json").stdout)
    assert change["merged_into"].startswith(twins[0])
    assert wellworn("tidy").stderr == "Nothing to tidy.\n"
    assert "Restored procedure" in wellworn("tidy", "--undo").stdout
    assert wellworn("tidy", "--undo").stderr == "Nothing to undo.\n"
    assert wellworn("tidy", "--undo", "--dry-run").exit_code == 2


def test_merge(wellworn, memory, twins):
    assert wellworn("merge", twins[1], twins[1]).exit_code == 2
    assert f"Merged into {twins[1]}" in wellworn("merge", twins[1], twins[0]).stdout
    assert [procedure.goal for procedure in memory.procedures.list()] == ["Deploy a hotfix"]


def test_brief_and_relearn(wellworn, memory):
    assert wellworn("brief").stdout == ""
    memory.learn([run(goal, edit(), "make test") for goal in UNRELATED[:3]])
    assert "`make test`" in json.loads(wellworn("brief", "--json").stdout)["text"]
    assert "3 stored episodes" in wellworn("relearn").stdout
