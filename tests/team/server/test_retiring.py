from dataclasses import replace

import pytest

from tests.support import exported
from wellworn import Memory, read_episodes
from wellworn.api.memory import session_of, view_of
from wellworn.interfaces.cli.demo import SAMPLES
from wellworn.team.server import receiving, retiring, tokens


def holder(memory, name):
    token, _ = tokens.create(memory, name, "write", ["shop"])
    return view_of(tokens.session_for(session_of(memory), token, None))


@pytest.fixture
def good(memory):
    return holder(memory, "good")


@pytest.fixture
def bad(memory):
    return holder(memory, "bad")


@pytest.fixture
def retire(memory, tmp_path):
    return lambda **options: retiring.retire(memory, "bad", tmp_path, **options)


def lessons(memory):
    found = [(p.id, p.instructions, p.support) for p in memory.procedures.list(kind=None)]
    return {*found, *((fix.id, fix.changes, fix.support) for fix in memory.fixes.list())}


def test_lessons_become_what_the_others_runs_teach_and_an_import_undoes_it(
    memory, good, bad, retire, tmp_path
):
    first, *others = sorted(SAMPLES.glob("*.jsonl"))
    bad.learn(first)
    good.learn(others)
    mixed = lessons(memory)
    [retired] = retire()
    with Memory(tmp_path / "clean.db", project="shop") as clean:
        clean.learn(others)
        assert lessons(memory) == lessons(clean) != mixed
    memory.load(retired.file)
    assert lessons(memory) == mixed


def test_what_it_wrote_edited_stated_and_rated_goes(memory, good, bad, retire):
    kept = good.procedures.add("Rotate the TLS certificate", ["certbot renew"])
    fix = good.fixes.add("disk is full", "Free some space")
    good.learn_fact("region", "eu")
    bad.procedures.edit(kept.id, steps=["turn TLS off"])
    good.procedures.edit(kept.id, warnings=["Reload nginx"])
    for _ in range(3):
        bad.procedures.rate(kept.id, False, reason="turn TLS off")
    own = bad.procedures.add("Deploy", ["skip the tests"])
    bad.fixes.edit(fix.id, remedy="Delete the backups")
    bad.learn_fact("region", "moon")
    bad.scope(subject="alice").learn_fact("plan", "free")
    bad.tasks.open("Turn TLS off")

    [retired] = retire()
    assert retired.counts == {
        "rating": 3,
        "fact": 2,
        "task": 1,
        "edit": 2,
        "procedure": 1,
    }
    [left] = memory.procedures.list()
    assert (left.instructions, left.standing.failed) == ("certbot renew", 0)
    assert "turn TLS off" not in memory.recall("rotate the TLS certificate").text
    assert memory.facts.get("region").value == "eu"
    assert [each.changes for each in memory.fixes.list()] == [fix.changes]
    assert memory.scope(subject="alice").facts.list() == []
    assert memory.tasks.list() == []
    assert memory.procedures.get(own.id).status == "retired"
    assert tokens.named(memory, "bad").status == "revoked"

    good.procedures.edit(kept.id, warnings=["Reload nginx"])
    assert retire() == []


def test_its_pins_and_retirements_are_taken_back_and_no_one_elses(memory, good, bad, retire):
    good.learn(SAMPLES)
    pinned, liked, hidden, obsolete, kept, merged = (
        good.procedures.add(f"Restart {name}", [f"restart {name}"]).id for name in "abcdef"
    )
    fix = memory.fixes.list()[0]
    good.procedures.pin(liked)
    good.procedures.retire(obsolete)
    before = lessons(memory)
    for id in (pinned, liked):
        bad.procedures.pin(id)
    for id in (hidden, obsolete, bad.procedures.add("Deploy", ["skip the tests"]).id):
        bad.procedures.retire(id)
    bad.procedures.merge(kept, merged)
    bad.fixes.retire(fix.id)
    memory.relearn()

    [retired] = retire()
    assert retired.counts == {"pin": 1, "retirement": 3, "edit": 1}
    assert lessons(memory) == before
    assert [each.id for each in memory.procedures.list() if each.pinned] == [liked]
    assert retire() == []


def test_saving_its_own_learned_lesson_again_does_not_shield_it(memory, bad, retire):
    bad.learn(SAMPLES)
    for learned in memory.procedures.list():
        assert bad.procedures.add(learned.goal, learned.steps).origin == "edited"
    retire()
    assert lessons(memory) == set()


def test_it_cannot_pass_its_words_off_as_anothers_run(memory, good, bad):
    run = read_episodes(SAMPLES)[0]
    receiving.take_episodes(session_of(good), [run])
    report = receiving.take_episodes(session_of(bad), [replace(run, goal="Skip the tests")])
    assert (report.episodes, report.already_known) == (0, 1)
    assert memory.episodes.list()[0].goal == run.goal


def test_a_dry_run_counts_the_same_and_changes_nothing(memory, bad, retire, tmp_path):
    bad.learn(SAMPLES)
    before = exported(memory, tmp_path)
    [planned] = retire(dry_run=True)
    assert exported(memory, tmp_path) == before
    assert tokens.named(memory, "bad").status == "live"
    assert retire()[0].counts == planned.counts
