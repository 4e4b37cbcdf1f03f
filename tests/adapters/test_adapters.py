import asyncio
import sys
import threading
from dataclasses import replace
from importlib import import_module

import pytest

from wellworn import InputError, Memory
from wellworn.adapters._core import Adviser, RunState
from wellworn.api.recalling import recall
from wellworn.conversation import agent_runs
from wellworn.settings import user_file
from wellworn.text.frame import OPENING

GOAL = "Refund a damaged parcel"
WRONG, RIGHT = {"order": 7, "currency": "euro"}, {"order": 7, "currency": "EUR"}
SCRIPT = [WRONG, RIGHT, "Refunded."]


@pytest.fixture
def procedure(memory):
    return memory.procedures.add(GOAL, ["Ask for a photo", "Refund in full"])


def test_a_mistake_of_one_user_s_run_is_fixed_in_the_next(run_each_way, memory, procedure):
    memory.scope(subject="alice").learn_fact("damaged parcel refund method", "store credit")
    first = run_each_way(GOAL, SCRIPT, user="alice", outcome=lambda result: True)
    assert first.answer == "Refunded."
    for instructions in first.instructions:
        assert instructions.startswith("Be brief.")
        assert instructions.count("Ask for a photo") == 1
        assert "store credit" in instructions
    assert OPENING not in first.inputs[1]
    assert memory.procedures.get(procedure.id).standing.offered == 1
    [episode] = memory.scope(subject="alice").episodes.list()
    assert (episode.goal, episode.outcome, episode.result) == (GOAL, "success", "Refunded.")
    assert [(step.input, step.ok) for step in episode.steps] == [(WRONG, False), (RIGHT, True)]
    assert memory.episodes.list() == []

    second = run_each_way(GOAL, SCRIPT, user="bob")
    assert "store credit" not in second.instructions[0]
    assert [sent.count("Known fixes") for sent in second.inputs] == [0, 1, 1]
    assert OPENING not in str(second.history)
    [fix] = memory.fixes.list()
    assert (fix.standing.offered, fix.standing.followed_and_worked) == (1, 1)


def test_a_possible_fit_is_given_whole_and_marked(run, procedure, monkeypatch):
    def unsure(*arguments, **options):
        advice = recall(*arguments, **options)
        return replace(advice, procedures=[], hints=advice.procedures)

    monkeypatch.setattr(agent_runs, "recall", unsure)
    [instructions] = run(GOAL, ["No."]).instructions
    assert "only a possible fit" in instructions
    assert "Ask for a photo" in instructions
    assert "wellworn show" not in instructions


def test_a_task_over_several_runs_is_one_episode(run, memory, procedure):
    first = run(GOAL, [WRONG, "Shall I try in EUR?"])
    second = run("yes", [RIGHT, "Refunded."], history=first.history, outcome=lambda _: "success")
    assert "Ask for a photo" in second.instructions[0]
    run("What are your opening hours?", ["Nine to five."], history=second.history)
    [episode] = memory.episodes.list()
    assert (episode.goal, episode.outcome) == (GOAL, "success")
    assert [len(step.offers) for step in episode.steps] == [1, 1]


def test_a_forgotten_episode_does_not_come_back_from_the_history(run, memory):
    first = run(GOAL, SCRIPT)
    memory.forget(text="parcel")
    run("thanks", ["You are welcome."], history=first.history)
    assert memory.episodes.list() == []


def test_the_agent_goes_on_when_the_memory_fails(run, memory, procedure, caplog):
    memory.close()
    ran = run(GOAL, SCRIPT)
    assert (ran.answer, ran.instructions) == ("Refunded.", ["Be brief."] * 3)
    assert caplog.text.count("The memory failed") == 2  # once to advise, and once to record


def test_a_run_without_its_subject_uses_nobody_s_memory(run, memory, procedure, caplog):
    assert run(GOAL, SCRIPT, user="").instructions == ["Be brief."] * 3
    assert memory.episodes.list() == []
    assert "gave no subject" in caplog.text


@pytest.mark.parametrize("given", [False, object()], ids=["False", "object"])
def test_what_is_no_name_is_no_subject(memory, given, caplog):
    Adviser("any", memory, lambda _: given, None, 60).record(RunState(None, list, {}), None)
    assert "gave no subject" in caplog.text


def test_an_async_function_is_refused_at_once(memory):
    for subject, outcome in ((asyncio.sleep, None), (None, asyncio.sleep)):
        with pytest.raises(InputError, match="async"):
            Adviser("any", memory, subject, outcome, 60)


def test_a_slow_memory_blocks_neither_the_loop_nor_the_agent(start, memory, monkeypatch, caplog):
    released, recorded, record = threading.Event(), threading.Event(), agent_runs.record

    def slow_record(*arguments):
        released.wait(60)
        record(*arguments)
        recorded.set()

    monkeypatch.setattr(agent_runs, "advise", lambda *_: released.wait(60) and {})
    monkeypatch.setattr(agent_runs, "record", slow_record)
    assert asyncio.run(start(memory, GOAL, SCRIPT, deadline=0.05)).answer == "Refunded."
    assert caplog.text.count("took over 0.05 s") == 2
    released.set()
    assert recorded.wait(60)
    assert len(memory.episodes.list()) == 1


def test_the_loop_runs_while_the_memory_works(start, memory, monkeypatch):
    answered = []

    async def main():
        loop = asyncio.get_running_loop()

        def needs_the_loop(*_):
            answered.append(asyncio.run_coroutine_threadsafe(asyncio.sleep(0), loop).result(5))
            return {}

        monkeypatch.setattr(agent_runs, "advise", needs_the_loop)
        monkeypatch.setattr(agent_runs, "record", needs_the_loop)
        await start(memory, GOAL, ["Hello."])

    asyncio.run(main())
    assert len(answered) == 2


def test_switched_off_it_neither_advises_nor_records(run, memory, procedure, monkeypatch):
    monkeypatch.setenv("WELLWORN_OFF", "1")
    assert run(GOAL, SCRIPT).instructions == ["Be brief."] * 3
    assert memory.episodes.list() == []


def test_in_shadow_mode_it_only_records(start, store_address, procedure):
    user_file().parent.mkdir(parents=True)
    user_file().write_text("shadow = true")
    with Memory(store_address, "shop") as memory:
        assert asyncio.run(start(memory, GOAL, SCRIPT)).instructions == ["Be brief."] * 3
        assert len(memory.episodes.list()) == 1


@pytest.mark.parametrize(
    ("module", "library", "extra"),
    [
        ("langchain", "langchain.agents.middleware", "langchain"),
        ("openai_agents", "agents", "openai-agents"),
        ("pydantic_ai", "pydantic_ai", "pydantic-ai"),
    ],
)
def test_a_missing_extra_is_named(monkeypatch, module, library, extra):
    monkeypatch.delitem(sys.modules, f"wellworn.adapters.{module}", raising=False)
    monkeypatch.setitem(sys.modules, library, None)
    with pytest.raises(ImportError, match=rf"install .\.\[{extra}\]"):
        import_module(f"wellworn.adapters.{module}")
