from datetime import timedelta

import pytest

from tests.api.stored import all_text, rows_by_table
from tests.hooked import write_settings
from tests.released.sample import PROJECT, write_sample
from tests.support import exported, fill
from wellworn import InputError, Memory
from wellworn.interfaces.cli.demo import SAMPLES
from wellworn.model.instant import now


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


def test_everything_leaves_no_table_with_more_than_ids_and_clocks(memory, store_address, tmp_path):
    write_sample(store_address, tmp_path / "shop")
    shop = memory.scope(project=PROJECT)
    shop.procedures.rate(next(p.id for p in shop.procedures.list() if p.is_global), True)
    others = rows_by_table(memory, "blog")
    shop.forget(everything=True)
    left = {table for table, rows in rows_by_table(memory, PROJECT).items() if rows}
    assert left == {"forgotten", "receipts", "shelves", "removals", "embedded"}
    assert rows_by_table(memory, "blog") == others


def test_no_table_keeps_a_text_or_a_conversation(memory, store_address, tmp_path):
    write_sample(store_address, tmp_path / "shop")
    shop = memory.scope(project=PROJECT)
    # A procedure with versions is copied when it is made global, and its record with it.
    shop.procedures.rate("tls", False, reason="the quixodial was jammed")
    shop.procedures.make_global("tls")
    texts = [
        "/home/dev",
        "quixodial",
        "was listening",
        "./release",
        "voucher 1",
        "loaves",
        "cdn purge",
    ]
    for text in texts:
        assert text in all_text(memory)
        shop.forget(text=text)
        assert text not in all_text(memory)
    assert "monday" in all_text(memory)
    shop.forget(conversation="monday")
    assert "monday" not in all_text(memory)


def test_a_forgotten_task_takes_the_reasons_of_its_ratings(memory):
    memory.procedures.add("Rotate the TLS certificate", ["certbot renew"])
    task = memory.tasks.open("Rotate the TLS certificate")
    memory.rate(task.advice.procedures[0].id, False, reason="the quixodial was jammed")
    memory.tasks.forget(task.id)
    assert "quixodial" not in all_text(memory)


def test_offers_expire_even_when_no_episode_does(memory, store_address, monkeypatch):
    memory.procedures.add("Rotate the TLS certificate", ["certbot renew"])
    assert memory.scope(subject="alice").recall("rotate our TLS certificate").procedures
    write_settings("keep_days = 30")
    monkeypatch.setattr("wellworn.maintenance.retention.now", lambda: now() + timedelta(days=31))
    with Memory(store_address, "shop") as later:
        later.learn([])
    assert "rotate our" not in all_text(memory)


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


def test_an_id_names_one_item_of_any_kind(memory):
    kept, gone = memory.procedures.add("Deploy"), memory.rules.add("Never deploy on a Friday")
    with pytest.raises(InputError, match="not both"):
        memory.forget(id=gone.id, text="Friday")
    assert [each.kind for each in memory.forget(id=gone.id, dry_run=True)] == ["rule"]
    assert memory.rules.list() == [gone]
    memory.forget(id=gone.id)
    assert (memory.rules.list(), memory.procedures.get(kept.id).goal) == ([], "Deploy")
