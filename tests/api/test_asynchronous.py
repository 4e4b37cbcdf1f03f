import asyncio
import threading

import pytest

from wellworn import DeadlineError, Episode, InputError, NotFoundError


def test_it_gives_what_the_ordinary_methods_give(memory):
    procedure = memory.procedures.add("Rotate the TLS certificate", ["Run certbot"])

    async def serve():
        view = memory.asynchronous(deadline=60).scope(subject="ada")
        advice = await view.recall("rotate the TLS certificate", limit=1)
        await view.rate(advice.procedures[0].id, helped=True)
        assert (await view.learn([Episode("Say hello", ())])).episodes == 1
        assert await view.fixes.find(command="ls", output="never seen") == []
        with pytest.raises(NotFoundError):
            await view.rate("abcd1234", helped=True)

    asyncio.run(serve())
    assert memory.procedures.get(procedure.id).standing.helped == 1
    assert memory.subjects.list() == ["ada"]


def test_a_late_call_frees_the_loop_and_still_finishes_its_write(memory):
    begun, go_on, finished = (threading.Event() for _ in range(3))

    def slow(memory):
        begun.set()
        go_on.wait(60)
        memory.learn_fact("plan", "pro")
        finished.set()

    async def serve():
        late = asyncio.create_task(memory.asynchronous(deadline=0.2).run(slow))
        await asyncio.sleep(0)
        begun.wait(60)
        with pytest.raises(DeadlineError, match=r"0\.2 s"):
            await late

    asyncio.run(serve())
    assert not finished.is_set()
    go_on.set()
    assert finished.wait(60) and memory.facts.get("plan").value == "pro"


@pytest.mark.parametrize("deadline", [-1, "soon", float("nan")])
def test_a_bad_deadline_is_refused(memory, deadline):
    with pytest.raises(InputError, match="deadline"):
        memory.asynchronous(deadline=deadline)
