"""Procedures and fixes go through the same life."""

from dataclasses import replace
from uuid import UUID

import pytest

from tests.api.stored import all_text
from tests.concluded import HARMLESS, SOURCE, Kind, conclude, fix
from wellworn import Memory, NotFoundError
from wellworn.api.memory import session_of
from wellworn.ingest import updating
from wellworn.model.standing import Support


@pytest.fixture(params=["procedure", "fix"])
def kind(request, memory):
    return Kind(memory, request.param)


def erase_episode(memory, episode_id):
    session = session_of(memory)
    with session.write(erase=True) as tx:
        updating.retract(session, tx, [episode_id])


def test_learning_makes_a_version_only_when_the_lesson_differs(kind):
    kind.learn()
    again = kind.learn(support=Support(4, 4))
    assert (again.version, again.support.runs) == (1, 4)
    assert kind.learn("git stash -u").version == 2
    assert [(v.number, v.learned) for v in kind.group.history(kind.id)] == [(1, True), (2, True)]
    removed, added = (line for line in kind.group.diff(kind.id, 1, 2).splitlines() if "git" in line)
    assert (removed[0], added[0], "-u" in added) == ("-", "+", True)


def test_a_fixs_note_follows_the_evidence_and_leaves_no_trace(memory):
    conclude(memory, fix(note="The marmot did it."))
    conclude(memory, fix(note="The tree must be clean."))
    [version] = memory.fixes.history(fix().id)
    assert version.content.note == memory.fixes.get(fix().id).note == "The tree must be clean."


def test_learning_leaves_an_edit_alone_and_an_earlier_version_comes_back(kind):
    kind.learn()
    kind.edit("git commit -a")
    kept = kind.learn("git stash -u", support=Support(5, 5))
    assert (kept.origin, kept.version, kept.support.runs) == ("edited", 2, 5)
    conclude(kind.memory)
    assert "git commit -a" in kind.advice()
    assert kind.group.restore(kind.id, 1).version == 3
    assert HARMLESS in kind.advice()
    with pytest.raises(NotFoundError, match="its latest is 3"):
        kind.group.restore(kind.id, 4)


def test_each_version_has_its_own_ratings(kind):
    kind.learn()
    kind.group.rate(kind.id, False)
    kind.edit("git commit -a")
    kind.group.rate(kind.id, True)
    assert [(v.helped, v.failed) for v in kind.group.history(kind.id)] == [(0, 1), (1, 0)]


def test_rewriting_a_stale_lesson_gives_it_a_new_chance(kind):
    assert kind.learn(status="stale", reason="it failed twice").status == "stale"
    edited = kind.edit("git commit -a")
    assert (edited.status, edited.reason) == ("live", "")


def test_a_retirement_outlasts_a_silence(kind):
    kind.learn()
    kind.group.retire(kind.id)
    conclude(kind.memory)
    assert kind.learn("git stash -u").status == "retired"


def test_ratings_outlast_a_silence(kind):
    kind.learn()
    kind.group.rate(kind.id, True)
    assert conclude(kind.memory).withdrawn == {kind.id}
    assert kind.group.list() == []
    assert kind.learn().standing.helped == 1


def test_erasing_its_episodes_reaches_a_silent_lesson_even_after_an_import(kind, tmp_path):
    kind.learn("make marmot")
    kind.group.retire(kind.id)
    conclude(kind.memory)
    kind.memory.export(tmp_path / "export.jsonl")
    with Memory(tmp_path / "other.db", project="shop") as other:
        other.load(tmp_path / "export.jsonl")
        for memory in (kind.memory, other):
            erase_episode(memory, UUID(int=2))
            assert "marmot" in all_text(memory)
            erase_episode(memory, SOURCE)
            assert "marmot" not in all_text(memory)


def test_erasing_its_episodes_takes_the_offers_that_quote_a_silent_fix(memory):
    kind = Kind(memory, "fix")
    kind.learn()
    assert kind.advice()
    conclude(memory)
    assert "overwritten" in all_text(memory)
    erase_episode(memory, SOURCE)
    assert "overwritten" not in all_text(memory)


def test_a_lesson_that_came_back_rests_on_its_new_episodes(kind):
    kind.learn()
    kind.group.rate(kind.id, True)
    conclude(kind.memory)
    kind.learn(source_episodes=[UUID(int=2)])
    erase_episode(kind.memory, SOURCE)
    assert kind.get().standing.helped == 1


def test_erasing_and_forgetting_reach_earlier_versions(kind):
    kind.learn("make marmot")
    conclude(kind.memory, kind.make("make otter"), erasing=True)
    kind.edit("make heron")
    assert [version.number for version in kind.group.history(kind.id)] == [2, 3]
    assert [each.kind for each in kind.memory.forget(text="otter")] == ["version"]
    kind.group.forget(kind.id)
    assert not any(word in all_text(kind.memory) for word in ("marmot", "otter", "heron"))
    assert not conclude(kind.memory, kind.make()).fixes and kind.group.list() == []


def test_an_export_keeps_the_versions(kind, tmp_path):
    kind.learn()
    kind.edit("git commit -a")
    kind.memory.export(tmp_path / "export.jsonl")
    with Memory(tmp_path / "other.db", project="shop") as other:
        other.load(tmp_path / "export.jsonl")
        group = other.fixes if kind.is_fix else other.procedures
        assert group.history(kind.id) == kind.group.history(kind.id)


def shifted(kind, name, *aliases):
    lesson = kind.make(f"make {name}", name)
    return lesson, {lesson.id: tuple(kind.make(name=alias).id for alias in aliases)}


def test_a_stored_alias_keeps_its_id_and_its_ratings(kind):
    kind.learn()
    kind.group.rate(kind.id, True)
    lesson, aliases = shifted(kind, "grown", "unknown", "pull")
    for _ in range(2):
        assert not conclude(kind.memory, lesson, aliases=aliases).withdrawn
        [only] = kind.group.list()
        assert (only.id, only.version, only.standing.helped) == (kind.id, 2, 1)


def test_an_alias_finds_the_ratings_of_a_silent_lesson(kind):
    kind.learn()
    kind.group.rate(kind.id, True)
    conclude(kind.memory)
    lesson, aliases = shifted(kind, "grown", "pull")
    conclude(kind.memory, lesson, aliases=aliases)
    assert kind.get().standing.helped == 1


def test_a_forgotten_alias_suppresses_the_lesson(kind):
    kind.learn()
    kind.group.forget(kind.id)
    lesson, aliases = shifted(kind, "grown", "pull")
    conclude(kind.memory, lesson, aliases=aliases)
    assert kind.group.list() == []


def test_one_stored_id_never_goes_to_two_lessons(kind):
    kind.learn()
    (a, of_a), (b, of_b) = (shifted(kind, name, "pull") for name in "ab")
    conclude(kind.memory, a, aliases=of_a, key="another key")
    assert {each.id for each in kind.group.list()} == {kind.id, a.id}
    conclude(kind.memory, key="another key")
    conclude(kind.memory, kind.make(), b, aliases=of_b)
    assert {each.id for each in kind.group.list()} == {kind.id, b.id}
    conclude(kind.memory, kind.make())
    conclude(kind.memory, a, b, aliases=of_a | of_b)
    assert {each.id for each in kind.group.list()} in ({kind.id, a.id}, {kind.id, b.id})


def test_of_two_lessons_that_become_one_the_retired_one_decides(kind):
    lesson, aliases = shifted(kind, "grown", "pull")
    conclude(kind.memory, kind.make(), lesson)
    kind.group.retire(kind.id)
    conclude(kind.memory, lesson, aliases=aliases)
    assert (kind.group.list(), kind.get().status) == ([], "retired")


@pytest.mark.parametrize("name", ["procedure", "fix"])
def test_a_file_that_comes_back_ends_only_the_staleness_that_it_caused(name, tmp_path):
    (tmp_path / ".git").mkdir()
    (script := tmp_path / "sync.sh").touch()
    with Memory(tmp_path / "memory.db", folder=tmp_path) as memory:
        kind = Kind(memory, name)
        broken = replace(kind.make("./sync.sh", "other"), status="stale", reason="it failed twice")
        conclude(memory, kind.make("./sync.sh"), broken)
        script.unlink()
        memory.tidy()
        memory.undo_tidy()
        assert (kind.get().status, kind.get().missing_file) == ("stale", "`sync.sh`")
        script.touch()
        assert (kind.get().status, kind.get().reason) == ("live", "")
        assert kind.group.get(broken.id).reason == "it failed twice"
