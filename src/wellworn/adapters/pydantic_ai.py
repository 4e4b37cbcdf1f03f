"""Memory for Pydantic AI agents."""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import replace
from typing import Any, Self

from wellworn.adapters._core import Adapter, RunState, advice_in, with_note
from wellworn.errors import MissingExtraError
from wellworn.formats.framework_messages import PYDANTIC_STATUSES

try:
    from pydantic_ai import AgentRunResult, DeferredToolRequests, RunContext
    from pydantic_ai import messages as parts
    from pydantic_ai.capabilities import AbstractCapability
    from pydantic_ai.models import ModelRequestContext
except ImportError as error:
    raise MissingExtraError("The Pydantic AI adapter", "pydantic-ai") from error

__all__ = ["WellwornCapability"]


class WellwornCapability(Adapter, AbstractCapability[Any]):
    """`Agent(model, capabilities=[WellwornCapability(memory)])`

    A `subject` function is given the `RunContext`, and `outcome` the run's result. With no
    `subject`, the run's `user_id` is the subject.
    """

    _framework = "pydantic-ai"
    _notes: dict[str, str]
    _instructions = ""
    _output_tools: frozenset[str] = frozenset()

    @classmethod
    def get_serialization_name(cls) -> None:
        """None: an agent's specification cannot hold an open memory."""

    async def for_run(self, ctx: RunContext[Any]) -> Self:
        own = copy(self)
        own._notes = {}
        return own

    async def prepare_model_request(
        self, ctx: RunContext[Any], request_context: ModelRequestContext
    ) -> ModelRequestContext:
        """Add advice to this request only: the history never holds it."""
        parameters = request_context.model_request_parameters
        self._output_tools |= {tool.name for tool in parameters.output_tools}
        self._instructions = _instructions(request_context)
        notes = self._notes = await self._adviser.notes_async(self._turn(ctx, ctx.messages))
        if advice := advice_in(notes):
            given = [*(parameters.instruction_parts or ())]
            given.append(parts.InstructionPart(advice, dynamic=True))
            parameters = replace(parameters, instruction_parts=given)
        messages = [_with_fixes(message, notes) for message in request_context.messages]
        return replace(request_context, messages=messages, model_request_parameters=parameters)

    async def after_run(
        self, ctx: RunContext[Any], *, result: AgentRunResult[Any]
    ) -> AgentRunResult[Any]:
        if not isinstance(result.output, DeferredToolRequests):  # else the run that resumes it does
            await self._adviser.record_async(self._turn(ctx, result.all_messages()), result)
        return result

    def _turn(self, ctx: RunContext[Any], messages: Sequence[parts.ModelMessage]) -> RunState:
        history = list(messages)
        return RunState(
            *(ctx, lambda: list(_plain(history)), self._notes, ctx.conversation_id, ctx.user_id),
            *(self._instructions, self._output_tools),
        )


def _instructions(request: ModelRequestContext) -> str:
    opening = (part for message in request.messages[:1] for part in message.parts)
    prompts = [part.content for part in opening if isinstance(part, parts.SystemPromptPart)]
    given = request.model_request_parameters.instruction_parts or ()
    return "\n".join([*prompts, *(part.content for part in given)])


def _plain(messages: Sequence[parts.ModelMessage]) -> Iterator[dict[str, Any]]:
    for part in (part for message in messages for part in message.parts):
        if isinstance(part, parts.UserPromptPart):
            pieces = [part.content] if isinstance(part.content, str) else part.content
            texts = (getattr(piece, "content", piece) for piece in pieces)
            yield {"role": "user", "content": "\n".join(t for t in texts if isinstance(t, str))}
        elif isinstance(part, parts.TextPart):
            yield {"role": "assistant", "content": part.content}
        elif isinstance(part, parts.ToolCallPart):
            call = {"id": part.tool_call_id, "name": part.tool_name, "arguments": part.args}
            yield {"role": "assistant", "tool_calls": [call]}
        elif isinstance(part, parts.ToolReturnPart):
            yield {
                "role": "tool",
                "tool_call_id": part.tool_call_id,
                "content": part.model_response_str(wrap_if_error=False),
                "status": PYDANTIC_STATUSES.get(part.outcome, "error"),
            }


def _with_fixes(message: parts.ModelMessage, notes: dict[str, str]) -> parts.ModelMessage:
    if not isinstance(message, parts.ModelRequest):
        return message
    return replace(message, parts=[_with_fix(part, notes) for part in message.parts])


def _with_fix(part: Any, notes: dict[str, str]) -> Any:
    if type(part) is parts.ToolReturnPart and (note := notes.get(part.tool_call_id)):
        return replace(part, content=with_note(part.model_response_str(wrap_if_error=False), note))
    return part
