import pytest

from tests.support import exported, fill
from wellworn import InputError, Memory
from wellworn.interfaces.cli.demo import SAMPLES


def test_a_dry_run_lists_exactly_what_would_go_and_erases_nothing(memory, tmp_path):
    fill(memory)
    before = exported(memory, tmp_path)
    doomed = memory.forget(text="DOCKER compose", dry_run=True)
    assert exported(memory, tmp_path) == before
    assert {"episode", "fix"} <= {each.kind for each in doomed}
    assert memory.forget(text="DOCKER compose") == doomed


@pytest.mark.parametrize(
    "text", ["gift_note", "alembic", "parcel", "certbot", "no docker", "忘れずに"]
)
def test_a_text_is_gone_from_the_files_and_is_not_learned_again(tmp_path, text):
    def stored():
        return b"".join(file.read_bytes() for file in tmp_path.glob("memory.db*"))

    with Memory(tmp_path / "memory.db", project="shop") as memory:
        fill(memory)
        assert text.encode() in stored()
        memory.forget(text=text)
        assert text.encode() not in stored()
        for sample in SAMPLES.glob("*.jsonl"):
            (tmp_path / sample.name).write_bytes(sample.read_bytes())
            memory.learn(tmp_path / sample.name)
        assert text.encode() not in stored()


def test_a_text_in_an_old_version_costs_only_that_version(memory):
    procedure = memory.procedures.add("Deploy", ["ssh oldhost"])
    memory.procedures.edit(procedure.id, steps=["make deploy"])
    assert [each.kind for each in memory.forget(text="oldhost")] == ["version"]
    assert [version.number for version in memory.procedures.history(procedure.id)] == [2]


def test_a_conversation_or_a_date_takes_its_episodes_and_spares_what_was_written(memory):
    fill(memory)
    latest, *_, earliest = memory.episodes.list()
    memory.forget(conversation=latest.conversation)
    assert latest.conversation not in {episode.conversation for episode in memory.episodes.list()}
    assert earliest in memory.episodes.list()
    memory.forget(until="2999-01-01")
    assert memory.episodes.list() == memory.fixes.list() == []
    assert {procedure.origin for procedure in memory.procedures.list()} == {"written"}
    assert memory.scope(subject="alice").facts.get("plan").value == "pro"


def test_everything_means_this_project_and_no_other(memory):
    fill(memory)
    blog = memory.scope(project="blog")
    blog.learn_fact("theme", "dark")
    memory.forget(everything=True)
    assert [p.goal for p in memory.procedures.list(kind=None)] == ["Read a stack trace"]  # global
    assert memory.subjects.list() == memory.episodes.list() == []
    assert blog.facts.get("theme").value == "dark"


def test_a_subject_forgets_only_what_is_theirs(memory):
    fill(memory)
    procedures = memory.procedures.list()
    memory.scope(subject="bob").forget(everything=True)
    assert memory.subjects.list() == ["alice"]
    assert memory.procedures.list() == procedures


@pytest.mark.parametrize(
    "call", [{}, {"text": " a "}, {"text": "abc", "everything": True}, {"since": "last week"}]
)
def test_an_unclear_call_is_refused(memory, call):
    with pytest.raises(InputError):
        memory.forget(**call)
