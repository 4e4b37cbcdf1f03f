"""Stale lessons, tidying, merging and relearning."""

import pytest

from tests.runs import UNRELATED, actions, edit, only, run, sh, told, with_step
from wellworn import Memory
from wellworn.errors import InputError

NO_RULE = "make: *** No rule to make target 'test'.  Stop."


def moved_to_just():
    old = [run(goal, edit(), "make test") for goal in UNRELATED]
    new = [run(goal, sh("make test", False, NO_RULE), "just test") for goal in UNRELATED[:3]]
    return old + new


@pytest.mark.parametrize("order", [1, -1])
def test_a_command_that_stops_working_gives_way(memory, order):
    for episode in moved_to_just()[::order]:
        memory.learn(episode)

    first = memory.recall("run the tests").procedures[0].procedure
    assert actions(first) == ["Run the tests: `just test`"]
    [old] = with_step(memory, "make test")
    assert old.status == "stale"
    assert old.reason.startswith("`make test` failed in its last 3 runs")

    memory.learn(run("Fix the build", edit(), "make test"))
    assert memory.procedures.get(old.id).status == "live"


def test_so_does_one_that_keeps_failing_with_no_change_to_blame(memory):
    broken = sh("make test", False, "make: *** [test] Error 1")
    memory.learn([run("Run the tests", "make test") for _ in range(10)])
    memory.learn([run("Run the tests", broken, outcome="failure") for _ in range(3)])
    memory.learn(run("Run the tests", "just test"))

    first = memory.recall("run the tests").procedures[0].procedure
    assert actions(first) == ["Run the tests: `just test`"]


def test_a_new_form_of_a_command_is_a_new_version(memory):
    memory.learn([run(goal, edit(), "pytest") for goal in UNRELATED])
    missing = sh("pytest", False, "bash: pytest: command not found")
    memory.learn([run(goal, missing, "uv run pytest") for goal in UNRELATED[:3]])

    assert actions(only(memory)) == ["Run the tests: `uv run pytest`"]
    assert "`pytest`" in memory.procedures.history(only(memory).id)[0].content.steps[0].action


def test_failing_tests_do_not_make_their_runner_stale(memory):
    red = sh("make test", False, "FAILED test_cart\n1 failed")
    memory.learn([run(goal, edit(), "make test") for goal in UNRELATED[:3]])
    memory.learn([run(goal, edit(), red, outcome="failure") for goal in UNRELATED[3:]])
    assert only(memory).status == "live"


@pytest.fixture
def checkout(tmp_path):
    root = tmp_path / "shop"
    (root / "bin").mkdir(parents=True)
    (root / "bin" / "seed.sh").touch()
    (root / "package.json").write_text('{"scripts": {"storybook": "x", "storybook:ci": "x"}}')
    return root


@pytest.fixture
def local(store_address, checkout):
    with Memory(store_address, folder=checkout) as opened:
        yield opened


def test_a_script_that_has_left_the_project_makes_its_lesson_stale(local, checkout):
    local.learn(run("Seed the database", "./bin/seed.sh --small"))
    (checkout / "bin" / "seed.sh").unlink()

    assert "Stale: `bin/seed.sh` is no longer in the project" in local.recall("seed database").text
    local.relearn()
    (checkout / "bin" / "seed.sh").touch()
    assert (only(local).status, only(local).reason) == ("live", "")


def test_so_does_a_task_that_has_left_its_file(local, checkout):
    local.procedures.add("Open the storybook", ["npm run storybook"])
    (checkout / "package.json").write_text('{"scripts": {"storybook:ci": "x"}}')
    assert only(local).reason == "`storybook` in `package.json` is no longer in the project"


def test_a_file_that_the_project_never_had_is_not_missed(local):
    local.learn(run("Load the fixtures", "./tools/load.sh"))
    assert only(local).status == "live"
    assert local.tidy() == []


def test_tidy_retires_the_dead_and_undo_brings_them_back(local, checkout):
    local.learn([*moved_to_just(), run("Seed the database", "./bin/seed.sh")])
    (checkout / "bin" / "seed.sh").unlink()
    before = {p.id: p.status for p in local.procedures.list()}

    planned = local.tidy(dry_run=True)
    assert {p.id: p.status for p in local.procedures.list()} == before
    assert [change.id for change in local.tidy()] == [change.id for change in planned]
    assert actions(only(local)) == ["Run the tests: `just test`"]
    local.relearn()
    assert local.tidy() == []

    assert len(local.undo_tidy()) == 2
    assert {p.id: p.status for p in local.procedures.list()} == before
    assert local.undo_tidy() == []


@pytest.fixture
def twins(memory):
    kept = memory.procedures.add("Ship a hotfix", ["Run `make patch`", "Run `make ship`"])
    other = memory.procedures.add("Deploy a hotfix", ["make patch", "make ship"], ["Not on Friday"])
    for procedure in (kept, kept, other):
        memory.procedures.rate(procedure.id, True)
    return kept, other


def test_tidy_merges_duplicates_and_undo_parts_them(memory, twins):
    kept, other = twins
    memory.procedures.add("Ship a hotfix", ["Run `make patch`", "Run `make ship-eu`"])

    [change] = memory.tidy()
    assert (change.id, change.merged_into) == (other.id, kept.id)
    merged = memory.procedures.get(kept.id)
    assert (merged.warnings, merged.standing.helped) == (["Not on Friday"], 3)
    assert "Deploy a hotfix" in merged.situation

    memory.undo_tidy()
    parted = memory.procedures.get(kept.id)
    assert (told(parted), parted.standing.helped) == (told(kept), 2)
    assert memory.procedures.get(other.id).status == "live"


def test_undo_keeps_later_edits_and_skips_what_was_forgotten(memory, twins):
    kept, other = twins
    memory.procedures.merge(kept.id, other.id)
    memory.procedures.edit(kept.id, goal="Ship an urgent fix")
    memory.undo_tidy()
    assert memory.procedures.get(kept.id).goal == "Ship an urgent fix"

    memory.procedures.merge(kept.id, other.id)
    memory.procedures.forget(other.id)
    assert memory.undo_tidy() == []


def test_what_cannot_be_merged_is_refused(memory, twins):
    kept, other = twins
    caution = memory.procedures.add("Patch by hand", ["ssh prod"], kind="caution")
    memory.procedures.retire(other.id)
    for wrong, why in [(kept, "itself"), (caution, "a caution cannot"), (other, "is retired")]:
        with pytest.raises(InputError, match=why):
            memory.procedures.merge(kept.id, wrong.id)


def test_relearn_keeps_ids_edits_ratings_and_what_was_forgotten(memory):
    tasks = [run(f"Run {name} now", f"./bin/{name}") for name in ("seed", "deploy", "reindex")]
    memory.learn(tasks)
    memory.scope(subject="noor").learn(run("my secret wish", "./bin/grant"))
    [seed], [deploy], [reindex] = (with_step(memory, x) for x in ("seed", "deploy", "reindex"))
    memory.procedures.edit(seed.id, goal="Fill the database")
    memory.procedures.rate(deploy.id, True)
    memory.procedures.forget(reindex.id)
    before = memory.procedures.list()

    report = memory.relearn()
    memory.learn(tasks)
    assert (report.episodes, report.procedures) == (4, 0)
    assert memory.procedures.list() == before


def test_relearn_rebuilds_lessons_that_were_lost(memory):
    memory.learn(run("Seed the database", "./bin/seed.sh"))
    before = only(memory)
    with memory._session.write() as tx:
        for table in ("sightings", "sighting_counts", "procedures"):
            tx.run(f"DELETE FROM {table}")

    assert memory.relearn().procedures == 1
    assert (only(memory).id, told(only(memory))) == (before.id, told(before))
