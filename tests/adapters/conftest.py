"""The same small support agent in each framework, on that framework's own fake model.

A script is a list of turns of the model: the arguments of a call of `refund`, or a text.
"""

import asyncio
import json
from dataclasses import dataclass, field
from functools import partial
from itertools import count

import pytest

_PATIENCE = 120  # seconds; a busy machine must not look like a memory that failed
_numbers = count()


@pytest.fixture(autouse=True)
def no_tracing(monkeypatch):
    monkeypatch.setenv("OPENAI_AGENTS_DISABLE_TRACING", "1")
    monkeypatch.setenv("LANGSMITH_TRACING", "false")
    monkeypatch.setenv("LANGCHAIN_TRACING_V2", "false")
    monkeypatch.setenv("PYDANTIC_AI_NO_BANNER", "1")


class RefundError(Exception):
    pass


def do_refund(order, currency):
    if currency != "EUR":
        raise RefundError(f"unsupported currency {currency}")
    return f"refunded {order}"


@dataclass
class Ran:
    answer: str = ""
    instructions: list[str] = field(default_factory=list)
    inputs: list[str] = field(default_factory=list)
    """What the model was sent at each turn, beside its instructions."""
    history: list = field(default_factory=list)


def call_id():
    return f"call_{next(_numbers)}"


async def langchain(memory, prompt, script, *, user=None, history=(), way="async", **options):
    from langchain.agents import create_agent
    from langchain_core.language_models.fake_chat_models import GenericFakeChatModel
    from langchain_core.messages import AIMessage
    from langchain_core.tools import ToolException, tool

    from wellworn.adapters.langchain import WellwornMiddleware

    ran = Ran()

    class Model(GenericFakeChatModel):
        def bind_tools(self, tools, **_):
            return self

        def _generate(self, messages, *arguments, **keywords):
            ran.instructions.append(messages[0].text)
            ran.inputs.append("\n".join(message.text for message in messages[1:]))
            return super()._generate(messages, *arguments, **keywords)

    @tool
    def refund(order: int, currency: str) -> str:
        """Refund an order."""
        try:
            return do_refund(order, currency)
        except RefundError as error:
            raise ToolException(str(error)) from error

    refund.handle_tool_error = True
    turns = [
        AIMessage(turn)
        if isinstance(turn, str)
        else AIMessage("", tool_calls=[{"name": "refund", "args": turn, "id": call_id()}])
        for turn in script
    ]
    if user is not None:
        options["subject"] = lambda runtime: runtime.context["user"]
    agent = create_agent(
        Model(messages=iter(turns)),
        [refund],
        system_prompt="Be brief.",
        middleware=[WellwornMiddleware(memory, **options)],
    )
    given, context = {"messages": [*history, ("user", prompt)]}, {"user": user}
    if way == "sync":
        state = await asyncio.to_thread(agent.invoke, given, context=context)
    else:
        state = await agent.ainvoke(given, context=context)
    assert set(state) == {"messages"}
    ran.answer, ran.history = state["messages"][-1].text, state["messages"]
    return ran


async def openai_agents(memory, prompt, script, *, user=None, history=(), way="async", **options):
    from agents import Agent, RunConfig, function_tool
    from agents.testing.model import ScriptedModel, assistant_message, function_call

    from wellworn.adapters.openai_agents import WellwornRunner

    @function_tool(failure_error_function=lambda context, error: f"Error: {error}")
    def refund(order: int, currency: str) -> str:
        return do_refund(order, currency)

    def their_filter(call):
        call.model_data.instructions += " brief."
        return call.model_data

    model = ScriptedModel(
        [assistant_message(turn)]
        if isinstance(turn, str)
        else [function_call("refund", json.dumps(turn), call_id=call_id())]
        for turn in script
    )
    if user is not None:
        options["subject"] = lambda context: context["user"]
    runner = WellwornRunner(memory, **options)
    arguments = (
        Agent("support", instructions="Be", model=model, tools=[refund]),
        [*history, {"role": "user", "content": prompt}],
    )
    config = RunConfig(tracing_disabled=True, call_model_input_filter=their_filter)
    keywords = {"context": {"user": user}, "run_config": config}
    if way == "sync":
        result = await asyncio.to_thread(runner.run_sync, *arguments, **keywords)
    elif way == "streamed":
        result = runner.run_streamed(*arguments, **keywords)
        assert [event async for event in result.stream_events()]
    else:
        result = await runner.run(*arguments, **keywords)
    return Ran(
        result.final_output,
        [call.system_instructions for call in model.calls],
        [str(call.input) for call in model.calls],
        result.to_input_list(),
    )


async def pydantic_ai(memory, prompt, script, *, user=None, history=(), way="async", **options):
    from pydantic_ai import Agent, ModelRetry
    from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
    from pydantic_ai.models.function import FunctionModel

    from wellworn.adapters.pydantic_ai import WellwornCapability

    ran, turns = Ran(), iter(script)

    def model(messages, info):
        ran.instructions.append(info.instructions)
        ran.inputs.append(str([getattr(p, "content", "") for m in messages for p in m.parts]))
        turn = next(turns)
        part = TextPart(turn) if isinstance(turn, str) else ToolCallPart("refund", turn, call_id())
        return ModelResponse([part])

    def refund(order: int, currency: str) -> str:
        try:
            return do_refund(order, currency)
        except RefundError as error:
            raise ModelRetry(str(error)) from error

    if user is not None and way != "user_id":
        options["subject"] = lambda context: context.deps
    agent = Agent(
        FunctionModel(model),
        instructions="Be brief.",
        tools=[refund],
        capabilities=[WellwornCapability(memory, **options)],
    )
    whose = {"user_id": user} if way == "user_id" else {"deps": user}
    result = await agent.run(prompt, message_history=list(history), **whose)
    ran.answer, ran.history = result.output, result.all_messages()
    return ran


_WAYS = [
    *[(langchain, way) for way in ("async", "sync")],
    *[(openai_agents, way) for way in ("async", "sync", "streamed")],
    *[(pydantic_ai, way) for way in ("async", "user_id")],
]


@pytest.fixture(params=[langchain, openai_agents, pydantic_ai], ids=lambda each: each.__name__)
def start(request):
    """Gives a run's coroutine."""
    return request.param


@pytest.fixture
def run(start, memory):
    patient = partial(start, memory, deadline=_PATIENCE)
    return lambda *arguments, **options: asyncio.run(patient(*arguments, **options))


@pytest.fixture(params=_WAYS, ids=lambda each: f"{each[0].__name__}-{each[1]}")
def run_each_way(request, memory):
    start, way = request.param
    patient = partial(start, memory, way=way, deadline=_PATIENCE)
    return lambda *arguments, **options: asyncio.run(patient(*arguments, **options))
