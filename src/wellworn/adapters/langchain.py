"""Memory for agents made by LangChain's `create_agent`, which are LangGraph graphs."""

from collections.abc import Awaitable, Callable
from typing import Annotated, Any, NotRequired, TypeVar

from wellworn.adapters._core import Adapter, Turn, advice_in, joined
from wellworn.errors import MissingExtraError

try:
    from langchain.agents.middleware import AgentMiddleware, AgentState, ModelRequest, ModelResponse
    from langchain.agents.middleware.types import PrivateStateAttr
    from langchain_core.messages import AIMessage, BaseMessage, SystemMessage, ToolMessage
    from langgraph.runtime import Runtime
except ImportError as error:
    raise MissingExtraError("The LangChain adapter", "langchain") from error

__all__ = ["WellwornMiddleware"]

_Message = TypeVar("_Message", bound=BaseMessage)
_Update = dict[str, Any]
_Request = ModelRequest[Any]
_Response = ModelResponse[Any]


class _State(AgentState[Any]):
    # In the graph's state, so that a run which is interrupted and resumed elsewhere keeps them.
    wellworn_notes: NotRequired[Annotated[dict[str, str], PrivateStateAttr]]


class WellwornMiddleware(Adapter, AgentMiddleware[_State, Any, Any]):
    """`create_agent(model, tools, middleware=[WellwornMiddleware(memory)])`

    A `subject` function is given the `Runtime`, and `outcome` the final state.
    """

    _framework = "langchain"
    state_schema = _State

    def before_agent(self, state: _State, runtime: Runtime[Any]) -> _Update:
        return {"wellworn_notes": {}}

    def before_model(self, state: _State, runtime: Runtime[Any]) -> _Update:
        return {"wellworn_notes": self._adviser.notes(_turn(state, runtime))}

    async def abefore_model(self, state: _State, runtime: Runtime[Any]) -> _Update:
        return {"wellworn_notes": await self._adviser.notes_async(_turn(state, runtime))}

    def wrap_model_call(
        self, request: _Request, handler: Callable[[_Request], _Response]
    ) -> _Response:
        return handler(_with_notes(request))

    async def awrap_model_call(
        self, request: _Request, handler: Callable[[_Request], Awaitable[_Response]]
    ) -> _Response:
        return await handler(_with_notes(request))

    def after_agent(self, state: _State, runtime: Runtime[Any]) -> None:
        self._adviser.record(_turn(state, runtime), state)

    async def aafter_agent(self, state: _State, runtime: Runtime[Any]) -> None:
        await self._adviser.record_async(_turn(state, runtime), state)


def _turn(state: _State, runtime: Runtime[Any]) -> Turn:
    messages = list(state["messages"])
    thread = runtime.execution_info.thread_id if runtime.execution_info else None
    notes = state.get("wellworn_notes", {})
    return Turn(runtime, lambda: [_plain(message) for message in messages], notes, thread)


def _plain(message: BaseMessage) -> dict[str, Any]:
    plain: dict[str, Any] = {"role": getattr(message, "role", "system"), "content": message.text}
    if isinstance(message, AIMessage):
        calls = [{**call, "arguments": call["args"]} for call in message.tool_calls]
        return plain | {"role": "assistant", "tool_calls": calls}
    if isinstance(message, ToolMessage):
        result = {"tool_call_id": message.tool_call_id, "status": message.status}
        return plain | {"role": "tool", **result}
    return plain | {"role": "user"} if message.type == "human" else plain


def _with_notes(request: _Request) -> _Request:
    """Only this request changes: the history never holds advice."""
    notes: Any = request.state.get("wellworn_notes", {})
    messages = [
        _extended(message, notes.get(message.tool_call_id, ""))
        if isinstance(message, ToolMessage)
        else message
        for message in request.messages
    ]
    system = request.system_message
    if advice := advice_in(notes):
        system = _extended(system or SystemMessage(""), advice)
    return request.override(messages=messages, system_message=system)


def _extended(message: _Message, note: str) -> _Message:
    if not note:
        return message
    if isinstance(content := message.content, str):
        return message.model_copy(update={"content": joined(content, note)})
    return message.model_copy(update={"content": [*content, {"type": "text", "text": note}]})
