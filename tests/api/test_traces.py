"""Traces and messages as their makers write them."""

import json
from pathlib import Path

import pytest

from tests.traced import ANSWER, REQUEST, STEPS, langchain_agent, pydantic_agent, steps_of
from wellworn import read_episodes
from wellworn.errors import FormatError

SAMPLES = Path(__file__).parents[1] / "data" / "traces"
ASKED = {"role": "user", "content": REQUEST}


@pytest.fixture(autouse=True)
def no_tracing(monkeypatch):
    monkeypatch.setenv("LANGSMITH_TRACING", "false")
    monkeypatch.setenv("PYDANTIC_AI_NO_BANNER", "1")


@pytest.fixture
def written(tmp_path):
    def write(*records):
        path = tmp_path / "export.jsonl"
        path.write_text("".join(json.dumps(each, default=plain) + "\n" for each in records))
        return path

    return write


def plain(value):
    return value.model_dump() if hasattr(value, "model_dump") else str(value)


def observation(id, kind, second, **fields):
    """A row of Langfuse's export to blob storage."""
    fields |= {key: json.dumps(fields[key]) for key in ("input", "output") if key in fields}
    at = f"2026-03-01 10:00:{second:02}.000000"
    return {"id": id, "trace_id": "t", "type": kind, "start_time": at, **fields}


def calling(id, name="refund", **arguments):
    call = {"role": "assistant", "tool_calls": [{"id": id, "name": name, "args": arguments}]}
    return [call, {"role": "tool", "tool_call_id": id, "content": "No"}]


@pytest.mark.parametrize("name", sorted(each.name for each in SAMPLES.iterdir()))
def test_each_sample_is_one_refund_learned_once(memory, name):
    assert [memory.learn(SAMPLES / name).episodes for _ in range(2)] == [1, 0]
    [episode] = (memory.scope(subject="ada") if "langfuse" in name else memory).episodes.list()
    [step] = episode.steps
    assert episode.goal.startswith("Refund ") and "order" in step.input
    assert (step.action, step.ok, step.observation) == ("refund", True, "Refunded")


def test_a_traces_user_is_its_subject_unless_the_caller_names_one(memory):
    memory.learn(SAMPLES / "langfuse_trace.json")
    memory.scope(subject="bob").learn(SAMPLES / "langfuse_generation.json")
    assert memory.episodes.list() == []
    assert [memory.subjects.forget(name)["episodes"] for name in ("ada", "bob")] == [1, 1]


@pytest.mark.parametrize("form", ["objects", "dumpd", "messages_to_dict"])
def test_langchains_messages(memory, form):
    from langchain_core.load import dumpd
    from langchain_core.messages import messages_to_dict

    messages = langchain_agent().invoke({"messages": [ASKED]})["messages"]
    convert = {"objects": list, "dumpd": dumpd, "messages_to_dict": messages_to_dict}[form]
    memory.learn_messages(convert(messages))
    [episode] = memory.episodes.list()
    assert (episode.goal, steps_of(episode), episode.result) == (REQUEST, STEPS, ANSWER)


def test_pydantic_ais_messages_as_objects_and_as_a_file(memory, tmp_path):
    result = pydantic_agent().run_sync(REQUEST)
    (file := tmp_path / "run.json").write_bytes(result.all_messages_json())
    assert memory.learn_messages(result.all_messages()).episodes == 1
    assert memory.learn(file).already_known == 1
    assert steps_of(memory.episodes.list()[0]) == STEPS


def test_a_denied_call_is_declined_and_a_structured_answer_is_no_step(memory):
    from pydantic_ai import Agent, DeferredToolResults, ToolDenied

    agent = pydantic_agent(turns=[STEPS[1][1], "I may not."], approval=True)
    asked = agent.run_sync(REQUEST)
    no = DeferredToolResults(approvals={asked.output.approvals[0].tool_call_id: ToolDenied("Nah")})
    ended = agent.run_sync(message_history=asked.all_messages(), deferred_tool_results=no)
    memory.learn_messages(ended.all_messages())
    assert memory.episodes.list()[0].steps[0].declined
    answered = Agent("test", output_type=list[int]).run_sync("Name three primes")
    assert "no tool call" in memory.learn_messages(answered.all_messages()).skipped[0].reason


@pytest.mark.parametrize("form", ["nested", "flat"])
def test_langsmiths_runs(written, form):
    from langchain_core.tracers.run_collector import RunCollectorCallbackHandler

    def fields(run):
        return run.model_dump(exclude={"child_runs", "parent_run", "ls_client", "attachments"})

    def nested(run):
        return fields(run) | {"child_runs": [*map(nested, run.child_runs)]}

    def flat(run):
        return [*(each for child in run.child_runs for each in flat(child)), fields(run)]

    collected = RunCollectorCallbackHandler()
    config = {"callbacks": [collected], "metadata": {"user_id": "ada", "thread_id": "chat-1"}}
    langchain_agent().invoke({"messages": [("user", REQUEST)]}, config)
    [run] = collected.traced_runs
    [episode] = read_episodes(written(nested(run)) if form == "nested" else written(*flat(run)))
    assert (episode.goal, steps_of(episode), episode.result) == (REQUEST, STEPS, ANSWER)
    assert (episode.end_user, episode.conversation) == ("ada", "chat-1")


def test_tools_alone_tell_the_work_in_the_order_of_time(written):
    rows = [
        observation("c", "TOOL", 3, name="refund", input=STEPS[1][1], output="Done"),
        observation("b", "TOOL", 2, name="refund", input=STEPS[0][1], level="ERROR"),
        observation("a", "AGENT", 1, input={"question": REQUEST}, output=ANSWER),
    ]
    for path in (lambda: written(*rows), lambda: written({"data": rows, "meta": {}})):
        [episode] = read_episodes(path())
        assert (episode.goal, steps_of(episode), episode.result) == (REQUEST, STEPS, ANSWER)
        assert str(episode.at) == "2026-03-01 10:00:01+00:00"


@pytest.mark.parametrize("length", [40, 75, 120])
def test_messages_that_an_exporter_cut_off_are_no_request_and_lose_no_step(written, length):
    first, second = (calling(f"call_{n}" * 4, **STEPS[n][1]) for n in range(2))
    later = observation("c", "GENERATION", 3, input=[ASKED, *first], output=second[0])
    rows = [
        observation("a", "GENERATION", 1, input=[ASKED], output=first[0]),
        observation("b", "TOOL", 2, name="refund", input=STEPS[0][1], level="ERROR"),
        later | {"input": later["input"][:length]},
        observation("d", "TOOL", 4, name="refund", input=STEPS[1][1], output="Done"),
    ]
    [episode] = read_episodes(written(*rows))
    assert (episode.goal, steps_of(episode)) == (REQUEST, STEPS)


def test_a_history_that_was_cut_short_is_joined_and_a_subagent_stays_apart(written):
    one, two, three, own = (calling(f"call_{n}" * 4, number=n) for n in range(4))
    brief = {"role": "user", "content": "Look up the policy"}
    rows = [
        observation("a", "GENERATION", 1, input=[ASKED, *one], output=two[0]),
        observation("b", "GENERATION", 2, input=[brief, *own]),
        observation("c", "GENERATION", 3, input=[*two, *three]),
    ]
    for ordered in (rows, rows[::-1]):
        main, sub = read_episodes(written(*ordered))
        assert [step.input["number"] for step in main.steps] == [0, 1, 2]
        assert (main.delegated, sub.delegated, len(sub.steps)) == (False, True, 1)


@pytest.mark.parametrize("id", ["call_1", "call_8fK2mQ9xLp3vR7tZ"])
def test_a_later_turns_history_neither_doubles_a_task_nor_hides_its_failure(memory, written, id):
    said = [ASKED, *calling(id), {"role": "assistant", "content": "It cannot be done."}]
    memory.learn(
        written(
            observation("a", "GENERATION", 1, input=[ASKED], output=said[1]),
            observation("b", "TOOL", 2, name="refund", level="ERROR", status_message="No"),
        )
    )
    asked = [*said, {"role": "user", "content": "Now change my delivery address to Leeds"}]
    moved = calling(f"{id}2", "set_address")[0]
    memory.learn(
        written(observation("c", "GENERATION", 9, input=asked, output=moved, trace_id="u"))
    )
    later, earlier = memory.episodes.list()
    assert (later.id, earlier.id, steps_of(earlier)) == ("u", "t", [("refund", {}, False)])


@pytest.mark.parametrize(
    "record", [observation("a", "TOOL", 1, name="refund"), {"resourceSpans": []}, [ASKED], ASKED]
)
def test_input_with_nothing_to_learn_says_so(memory, written, record):
    report = memory.learn(path := written(record))
    assert not report.files and "nothing to learn from" in report.skipped[0].reason
    with pytest.raises(FormatError, match="nothing to learn from"):
        read_episodes(path)
