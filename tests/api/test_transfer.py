import json

import pytest

from tests.api.stored import rows_by_table
from tests.released.sample import PROJECT, by_words, write_sample
from tests.support import DATA, exported, fill
from wellworn import InputError, Memory
from wellworn.api.memory import session_of
from wellworn.errors import FormatError
from wellworn.maintenance import copying


@pytest.fixture
def other(tmp_path):
    with Memory(tmp_path / "other.db", project="shop") as opened:
        yield opened


@pytest.mark.parametrize("name", ["memory.jsonl", "memory.jsonl.gz"])
def test_export_then_import_gives_an_equal_memory(memory, other, tmp_path, name):
    fill(memory)
    written = memory.export(tmp_path / name)
    assert {"procedure", "fix", "standing", "episode", "fact", "task", "offer"} <= set(written)
    assert other.load(tmp_path / name) == written
    assert exported(other, tmp_path) == exported(memory, tmp_path)
    assert other.procedures.list() == memory.procedures.list()
    assert "certbot renew" in other.recall("rotate the TLS certificate").text
    assert other.load(tmp_path / name) == {}


def test_a_subjects_export_holds_nothing_of_anyone_else(memory, tmp_path):
    fill(memory)
    memory.scope(subject="bob").learn_fact("plan", "enterprise")
    records = [json.loads(line) for line in exported(memory.scope(subject="alice"), tmp_path)]
    assert {record["subject"] for record in records[:-1]} == {"alice"}


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda lines: lines[:-1], "cut short"),
        (lambda lines: [*lines[:3], "{oops", *lines[3:]], "line 4"),
        (lambda lines: [*lines[:3], '{"type":"procedure","value":{}}', *lines[3:]], "line 4"),
        (lambda lines: [lines[0].replace('"format":', '"format":9'), *lines[1:]], "newer"),
        (lambda lines: [line.replace('"runs":0', f'"runs":{2**63}') for line in lines], "line 2"),
        (lambda lines: ["# notes"], "neither a wellworn export"),
    ],
)
def test_a_damaged_export_is_named_and_imports_nothing(other, memory, tmp_path, damage, cause):
    for goal in ("One", "Two", "Three"):
        other.procedures.add(goal, ["step"])
    path = tmp_path / "memory.jsonl"
    other.export(path)
    path.write_text("\n".join(damage(path.read_text("utf-8").splitlines())), "utf-8")
    with pytest.raises(InputError, match=cause):
        memory.load(path)
    assert memory.procedures.list() == []


def test_a_wire_document_is_imported(memory):
    path = DATA / "wire" / "procedural_memory.json"
    assert memory.load(path) == {"procedure": 1}
    assert memory.procedures.list()[0].to_wire() == json.loads(path.read_text("utf-8"))


@pytest.mark.parametrize("name", ["other.db", "other.db-wal"])
def test_an_export_cannot_replace_the_store(other, tmp_path, name):
    with pytest.raises(InputError, match="the store itself"):
        other.export(tmp_path / name)


def test_a_store_is_not_copied_to_itself_under_another_name(other, tmp_path):
    (tmp_path / "folder").mkdir()
    alias = Memory(tmp_path / "folder" / ".." / "other.db", "shop")
    with alias, pytest.raises(InputError, match="the same"):
        copying.copy(session_of(other), session_of(alias))


def test_what_only_the_exporter_forgot_stays_and_is_passed_on(memory, other, tmp_path):
    shared = other.procedures.add("Deploy", ["make deploy"])
    other.export(tmp_path / "before.jsonl")
    other.procedures.forget(shared.id)
    other.export(tmp_path / "after.jsonl")
    assert memory.load(tmp_path / "before.jsonl") == {"procedure": 1}
    assert memory.load(tmp_path / "after.jsonl") == {}
    other.procedures.add_many([shared])  # and now it has saved it again
    for source in (memory, other):
        assert source.export(tmp_path / "again.jsonl") == {"procedure": 1}


def test_an_older_export_brings_back_nothing_drawn_from_forgotten_work(memory, tmp_path):
    fill(memory)
    task = memory.tasks.open("Speed up the checkout", recall=False)
    task.working.remember_decision("Cache the tax rates")
    task.close("success")
    memory.export(tmp_path / "before.jsonl")
    assert memory.forget(until="2999-01-01")
    assert memory.load(tmp_path / "before.jsonl").keys() <= {"offer", "standing"}


def test_keys_that_look_random_come_through_as_they_were(memory, other, tmp_path):
    key = "a1B2c3D4e5F6g7H8i9J0k1"
    other.learn_fact(key, "shipped")
    closed = other.tasks.open("Track the order", key=key)
    closed.close("success")
    other.export(tmp_path / "memory.jsonl")
    still_open = memory.tasks.open("Track it again", key=key)
    memory.load(tmp_path / "memory.jsonl")
    assert memory.facts.get(key).value == "shipped"
    assert memory.tasks.get(closed.id).key == memory.tasks.get(still_open.id).key == key


def test_a_copy_misses_no_table(memory, tmp_path):
    write_sample(tmp_path / "sample.db", tmp_path / "shop")
    with Memory(tmp_path / "sample.db", PROJECT, embedder=by_words) as sample:
        copying.copy(session_of(sample), session_of(memory))
        before, after = rows_by_table(sample), rows_by_table(memory)
    of_one_place = {"cursors", "receipts", "briefs", "revision"}
    numbered_anew = {"shelves", "documents", "removals", "vectors", "text_vectors", "embedded"}
    for table in before.keys() - of_one_place - numbered_anew:
        assert after[table] == before[table], table
    assert len(after["documents"]) == len(before["documents"])


def test_a_copy_is_whole_both_ways(memory, other, tmp_path):
    fill(other)
    other.scope(project="blog").procedures.add("Publish a post", ["hugo"])
    copying.copy(session_of(other), session_of(memory))
    with Memory(tmp_path / "back.db", project="shop") as back:
        copying.copy(session_of(memory), session_of(back))
        for project in ("shop", "blog"):
            copies = [exported(m.scope(project=project), tmp_path) for m in (other, memory, back)]
            assert copies[0] == copies[1] == copies[2]


def test_an_interrupted_copy_can_be_run_again(memory, other, tmp_path, monkeypatch):
    fill(other)
    every_record = copying.records

    def interrupted(session, tx):
        for number, record in enumerate(every_record(session, tx)):
            if number == 14:
                raise KeyboardInterrupt
            yield record

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(copying, "records", interrupted)
        patch.setattr(copying, "_BATCH", 3)
        copying.copy(session_of(other), session_of(memory))
    assert 0 < len(exported(memory, tmp_path)) - 1 < len(exported(other, tmp_path)) - 1
    copying.copy(session_of(other), session_of(memory))
    assert exported(memory, tmp_path) == exported(other, tmp_path)


@pytest.mark.parametrize("content", [b"# Notes\n", b'{"goal": "x", "steps": []}\n', b"\x1f\x8b\0"])
@pytest.mark.parametrize("name", ["memory.jsonl", "memory.jsonl.gz"])
def test_an_export_replaces_only_an_export(memory, tmp_path, name, content):
    (file := tmp_path / name).write_bytes(content)
    with pytest.raises(FormatError, match="is no wellworn export"):
        memory.export(file)
    assert file.read_bytes() == content
    file.write_bytes(b"")
    memory.export(file)
    memory.facts.set("region", "north")
    assert memory.export(file) == {"fact": 1}
