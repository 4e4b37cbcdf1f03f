"""A run that stops for a person's approval, and is resumed, is one episode."""

import asyncio

GOAL = "Refund a damaged parcel"


def refund(order: int) -> str:
    """Refund an order."""
    return f"refunded {order}"


def recorded(memory):
    return [
        (episode.goal, episode.conversation, [step.input for step in episode.steps])
        for episode in memory.episodes.list()
    ]


def test_langgraph_interrupt(memory):
    from langchain.agents import create_agent
    from langchain.agents.middleware import HumanInTheLoopMiddleware
    from langchain_core.language_models.fake_chat_models import GenericFakeChatModel
    from langchain_core.messages import AIMessage
    from langgraph.checkpoint.memory import InMemorySaver
    from langgraph.types import Command

    from wellworn.adapters.langchain import WellwornMiddleware

    class Model(GenericFakeChatModel):
        def bind_tools(self, tools, **_):
            return self

    procedure = memory.procedures.add(GOAL, ["Ask for a photo"])
    call = AIMessage("", tool_calls=[{"name": "refund", "args": {"order": 7}, "id": "c1"}])
    agent = create_agent(
        Model(messages=iter([call, "Refunded.", "Again?"])),
        [refund],
        middleware=[WellwornMiddleware(memory), HumanInTheLoopMiddleware({"refund": True})],
        checkpointer=InMemorySaver(),
    )
    thread = {"configurable": {"thread_id": "t1"}}
    agent.invoke({"messages": [("user", GOAL)]}, thread)
    assert recorded(memory) == []
    agent.invoke(Command(resume={"decisions": [{"type": "approve"}]}), thread)
    assert recorded(memory) == [(GOAL, "t1", [{"order": 7}])]
    assert memory.procedures.get(procedure.id).standing.offered == 1
    agent.invoke({"messages": [("user", GOAL)]}, thread)
    assert memory.procedures.get(procedure.id).standing.offered == 2


def test_openai_agents_interruption(memory):
    from agents import Agent, RunConfig, SQLiteSession, function_tool
    from agents.testing.model import ScriptedModel, assistant_message, function_call

    from wellworn.adapters.openai_agents import WellwornRunner

    call = function_call("refund", '{"order": 7}', call_id="c1")
    model = ScriptedModel([[call], [assistant_message("Refunded.")]])
    agent = Agent("support", model=model, tools=[function_tool(refund, needs_approval=True)])
    options = {"run_config": RunConfig(tracing_disabled=True), "session": SQLiteSession("t1")}
    runner = WellwornRunner(memory)
    waiting = asyncio.run(runner.run(agent, GOAL, **options))
    assert recorded(memory) == []
    state = waiting.to_state()
    state.approve(waiting.interruptions[0])
    asyncio.run(runner.run(agent, state, **options))
    assert recorded(memory) == [(GOAL, "t1", [{"order": 7}])]


def test_pydantic_ai_deferred_call(memory):
    from pydantic_ai import Agent, DeferredToolRequests, DeferredToolResults, Tool

    from wellworn.adapters.pydantic_ai import WellwornCapability

    agent = Agent(
        "test",
        tools=[Tool(refund, requires_approval=True)],
        output_type=[str, DeferredToolRequests],
        capabilities=[WellwornCapability(memory)],
    )
    waiting = asyncio.run(agent.run(GOAL, conversation_id="t1"))
    assert recorded(memory) == []
    approved = DeferredToolResults(approvals={waiting.output.approvals[0].tool_call_id: True})
    asyncio.run(agent.run(message_history=waiting.all_messages(), deferred_tool_results=approved))
    assert recorded(memory) == [(GOAL, "t1", [{"order": 0}])]
