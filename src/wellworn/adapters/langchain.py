"""Memory for agents made by LangChain's `create_agent`, which are LangGraph graphs."""

import threading
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, NotRequired, TypeVar
from uuid import uuid4

from wellworn.adapters._core import Adapter, RunState, advice_in, with_note
from wellworn.errors import MissingExtraError

try:
    from langchain.agents.middleware import AgentMiddleware, AgentState, ModelRequest, ModelResponse
    from langchain.agents.middleware.types import PrivateStateAttr
    from langchain.agents.structured_output import AutoStrategy, ToolStrategy
    from langchain_core.messages import BaseMessage, SystemMessage, ToolMessage
    from langgraph.runtime import Runtime
except ImportError as error:
    raise MissingExtraError("The LangChain adapter", "langchain") from error

__all__ = ["WellwornMiddleware"]

_Message = TypeVar("_Message", bound=BaseMessage)
_Update = dict[str, Any]
_Request = ModelRequest[Any]
_Response = ModelResponse[Any]


_MAX_RUNS = 1_000
"""The most runs remembered: one that raises, or is never resumed, never reports its end."""


class _State(AgentState[Any]):
    # Only a key, since even private state is streamed to the caller.
    wellworn_run: NotRequired[Annotated[str, PrivateStateAttr]]


@dataclass(slots=True)
class _Run:
    notes: dict[str, str] = field(default_factory=dict)
    messages: list[BaseMessage] = field(default_factory=list)
    """All of them, also those that a summary has replaced in the state."""
    instructions: str = ""
    output_tools: frozenset[str] = frozenset()

    def follow(self, messages: Sequence[BaseMessage]) -> None:
        """Update `messages` from the state. Those after the last one still there were undone."""
        current = {each.id or id(each): each for each in messages if not _is_summary(each)}
        known = {each.id or id(each): each for each in self.messages}
        still_there = [place for place, key in enumerate(known, 1) if key in current]
        kept = [*known.items()][: max(still_there, default=None)]
        self.messages = [*(dict(kept) | current).values()]

    def turn(self, runtime: Runtime[Any]) -> RunState:
        messages, left_out = self.messages, {"artifact", "response_metadata", "additional_kwargs"}
        return RunState(
            runtime,
            lambda: [message.model_dump(exclude=left_out) for message in messages],
            self.notes,
            runtime.execution_info.thread_id if runtime.execution_info else None,
            instructions=self.instructions,
            output_tools=self.output_tools,
        )


_runs: OrderedDict[str, _Run] = OrderedDict()  # of the process: an agent may be made per request
_lock = threading.Lock()


class WellwornMiddleware(Adapter, AgentMiddleware[_State, Any, Any]):
    """`create_agent(model, tools, middleware=[WellwornMiddleware(memory)])`

    A `subject` function is given the `Runtime`, and `outcome` the final state.
    """

    _framework = "langchain"
    state_schema = _State

    def before_agent(self, state: _State, runtime: Runtime[Any]) -> _Update:
        update = {"wellworn_run": uuid4().hex}
        _run_of({**state, **update})
        return update

    def wrap_model_call(
        self, request: _Request, handler: Callable[[_Request], _Response]
    ) -> _Response:
        run = _run_of_request(request)
        run.notes = self._adviser.notes(run.turn(request.runtime))
        return handler(_with_notes(request, run.notes))

    async def awrap_model_call(
        self, request: _Request, handler: Callable[[_Request], Awaitable[_Response]]
    ) -> _Response:
        run = _run_of_request(request)
        run.notes = await self._adviser.notes_async(run.turn(request.runtime))
        return await handler(_with_notes(request, run.notes))

    def after_agent(self, state: _State, runtime: Runtime[Any]) -> None:
        self._adviser.record(_run_of(state, ended=True).turn(runtime), state)

    async def aafter_agent(self, state: _State, runtime: Runtime[Any]) -> None:
        await self._adviser.record_async(_run_of(state, ended=True).turn(runtime), state)


def _run_of(state: Any, *, ended: bool = False) -> _Run:
    """The state's run. One resumed in another process starts from what the state holds."""
    key = state.get("wellworn_run")
    with _lock:
        run = _runs.pop(key, None) or _Run()
        if key and not ended:
            _runs[key] = run
        if len(_runs) > _MAX_RUNS:
            _runs.popitem(last=False)
    run.follow(state["messages"])
    return run


def _run_of_request(request: _Request) -> _Run:
    run, wanted = _run_of(request.state), request.response_format
    run.instructions = request.system_message.text if request.system_message else ""
    strategy = ToolStrategy(wanted.schema) if isinstance(wanted, AutoStrategy) else wanted
    if isinstance(strategy, ToolStrategy):
        run.output_tools |= {spec.name for spec in strategy.schema_specs}
    return run


def _is_summary(message: BaseMessage) -> bool:
    return message.additional_kwargs.get("lc_source") == "summarization"


def _with_notes(request: _Request, notes: dict[str, str]) -> _Request:
    """A copy of the request with advice added. The history never holds advice."""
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
        return message.model_copy(update={"content": with_note(content, note)})
    return message.model_copy(update={"content": [*content, {"type": "text", "text": note}]})
