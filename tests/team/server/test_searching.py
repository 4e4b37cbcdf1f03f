"""A server searches from memory, and leaves embedding to its writers."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from tests.api.test_indexing import by_sense, goals
from wellworn import Memory
from wellworn.api.memory import session_of
from wellworn.store.search import postgres


@pytest.fixture
def opened(store_address):
    """A server's memory, another program's without a model, and the texts that were embedded."""
    texts = []

    def embed(batch):
        texts.extend(batch)
        return by_sense(batch)

    with ExitStack() as stack:
        server, other = (
            stack.enter_context(Memory(store_address, "shop", embedder=each, lock_timeout=1))
            for each in (embed, "none")
        )
        session_of(server).index.is_serving = True
        yield server, other, texts


def test_it_follows_what_others_write(opened):
    server, other, _ = opened
    added = other.procedures.add("wash the car")
    assert goals(server, "automobile") == ["wash the car"]
    other.procedures.edit(added.id, goal="bake bread")
    assert (goals(server, "automobile"), goals(server, "loaf")) == ([], ["bake bread"])
    other.procedures.forget(added.id)
    assert goals(server, "loaf") == []


def test_a_recall_waits_for_no_writer_and_meanwhile_finds_what_it_found(opened, engine):
    server, other, texts = opened
    car, song = (server.procedures.add(goal) for goal in ("wash the car", "sing a song"))

    def found(text):
        advice = pool.submit(server.recall, text, record=False).result()
        return [offer.procedure.goal for offer in advice.procedures]

    with ThreadPoolExecutor(1) as pool:
        assert found("automobile") == ["wash the car"]
        other.procedures.edit(car.id, goal="wax the car")
        other.procedures.retire(song.id)
        other.scope(subject="ada").procedures.add("bake bread")
        with session_of(other if engine == "postgresql" else server).write():
            assert (found("automobile"), found("tune")) == (["wax the car"], [])
            assert (
                not pool.submit(server.scope(subject="ada").recall, "loaf", record=False)
                .result()
                .text
            )
        assert "wax the car" not in texts and not session_of(server).index.problem
    assert goals(server.scope(subject="ada"), "loaf") == ["bake bread"]


def test_a_request_is_embedded_once_though_it_returns_as_a_prompt_and_a_goal(opened):
    server, _, texts = opened
    server.procedures.add("wash the car")
    asked = "clean my automobile"
    server.rate(server.recall(asked).procedures[0].id, helped=True)
    server.record_episode(asked)
    assert goals(server, asked) == ["wash the car"] and texts.count(asked) == 1


def test_it_reads_again_from_a_database_that_was_put_back(opened, engine, monkeypatch):
    if engine != "postgresql":
        pytest.skip("a file is not replaced under a running server")
    monkeypatch.setattr(postgres, "CHECK_SECONDS", 0)
    server, other, _ = opened
    lost = server.procedures.add("wash the car")
    assert goals(server, "automobile") == ["wash the car"]
    other.procedures.forget(lost.id)
    with session_of(other).write() as tx:  # as a backup from before the car would have it
        tx.run("CREATE TABLE restored (LIKE shelves INCLUDING ALL)")
        for sql in ("DROP TABLE shelves", "ALTER TABLE restored RENAME TO shelves"):
            tx.run(sql)
        for table in ("embedded", "removals"):
            tx.run(f"DELETE FROM {table}")
    server.procedures.add("bake bread")
    assert goals(server, "loaf") == ["bake bread"]
