"""A write is embedded before it is answered, and keeps no other write waiting meanwhile."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from types import SimpleNamespace

import anyio

from tests.api.test_indexing import by_sense
from tests.hooked import wait_until
from tests.served import serving
from wellworn import Memory
from wellworn.api.memory import session_of
from wellworn.interfaces.web.server.app import WRITING_THREADS
from wellworn.interfaces.web.server.catching_up import CatchingUp
from wellworn.interfaces.web.server.write_queue import WriteQueue

ON_BOTH_ENGINES = True


def test_writes_go_on_while_the_model_works_and_none_is_answered_before_it(store_address):
    may_embed, embedded = threading.Event(), []
    goals = [f"wash car {number}" for number in range(2 * WRITING_THREADS + 1)]

    def embed(texts):
        if any(text in goals for text in texts):
            assert may_embed.wait(60)
        embedded.extend(texts)
        return by_sense(texts)

    def add(goal):
        server.post("/v1/procedures", {"goal": goal, "steps": ["Rinse"]})
        return goal in embedded

    with (
        Memory(store_address, "shop", embedder=embed) as memory,
        serving(memory) as server,
        ThreadPoolExecutor(len(goals)) as pool,
    ):
        answers = pool.map(add, goals)
        try:
            wait_until(lambda: len(memory.procedures.list()) == len(goals))
            assert server.post("/v1/recall", {"text": "bake bread"})["procedures"] == []
        finally:
            may_embed.set()
        assert all(answers)
        assert not session_of(memory).index.problem


def test_those_who_wait_share_one_round_that_begins_after_them():
    rounds, may_end = [], threading.Event()

    def catch_up():
        rounds.append(len(waiting))
        assert may_end.wait(60)

    store = SimpleNamespace(counted_as_writing=lambda project: nullcontext())
    session, waiting = SimpleNamespace(project="shop", store=store, catch_up=catch_up), []

    async def write(catching_up):
        waiting.append(True)
        await catching_up.after_write(session)

    async def crowd():
        catching_up = CatchingUp(threads=2)
        async with anyio.create_task_group() as group:
            group.start_soon(write, catching_up)
            await anyio.to_thread.run_sync(wait_until, lambda: rounds)
            for _ in range(5):
                group.start_soon(write, catching_up)
            await anyio.wait_all_tasks_blocked()
            may_end.set()

    anyio.run(crowd)
    assert rounds == [1, 6]


def test_a_project_whose_writes_are_stuck_holds_up_no_other():
    begun, may_end = [], threading.Event()

    def stuck():
        begun.append("shop")
        assert may_end.wait(60)

    async def crowd():
        queue = WriteQueue(threads=2)
        async with anyio.create_task_group() as group:
            for _ in range(3):
                group.start_soon(queue.run, "shop", stuck)
            await anyio.to_thread.run_sync(wait_until, lambda: begun)
            try:
                with anyio.fail_after(30):
                    assert await queue.run("blog", lambda: [*begun]) == ["shop"]
            finally:
                may_end.set()

    anyio.run(crowd)
    assert begun == ["shop"] * 3
