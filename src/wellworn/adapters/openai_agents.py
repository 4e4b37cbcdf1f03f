"""Memory for the OpenAI Agents SDK."""

import inspect
from collections.abc import AsyncIterator
from contextlib import aclosing
from dataclasses import replace
from typing import Any

from wellworn.adapters._core import Adapter, Adviser, Turn, advice_in, joined
from wellworn.errors import MissingExtraError

try:
    from agents import Agent, RunConfig, Runner, RunResult, RunResultStreaming, StreamEvent
    from agents.run_config import CallModelData, ModelInputData
except ImportError as error:
    raise MissingExtraError("The OpenAI Agents adapter", "openai-agents") from error

__all__ = ["WellwornRunner"]


class WellwornRunner(Adapter):
    """Stands in for `Runner`, and takes its arguments: `WellwornRunner(memory).run(agent, text)`.

    A `subject` function is given the run's `context`, and `outcome` its result.
    """

    _framework = "openai-agents"

    async def run(self, starting_agent: Agent[Any], input: Any, **options: Any) -> RunResult:
        run = _Run(self._adviser, options)
        result = await Runner.run(starting_agent, input, **run.options)
        if turn := run.finished(result):
            await self._adviser.record_async(turn, result)
        return result

    def run_sync(self, starting_agent: Agent[Any], input: Any, **options: Any) -> RunResult:
        run = _Run(self._adviser, options)
        result = Runner.run_sync(starting_agent, input, **run.options)
        if turn := run.finished(result):
            self._adviser.record(turn, result)
        return result

    def run_streamed(
        self, starting_agent: Agent[Any], input: Any, **options: Any
    ) -> RunResultStreaming:
        """The run is recorded when `stream_events` has been read to its end."""
        run = _Run(self._adviser, options)
        result = Runner.run_streamed(starting_agent, input, **run.options)
        events = result.stream_events

        async def events_then_record() -> AsyncIterator[StreamEvent]:
            async with aclosing(events()) as stream:  # type: ignore[type-var]
                async for event in stream:
                    yield event
            if turn := run.finished(result):
                await self._adviser.record_async(turn, result)

        result.stream_events = events_then_record  # type: ignore[method-assign]
        return result


class _Run:
    """One run's notes, and the filter that gives them after the user's own filter has run."""

    def __init__(self, adviser: Adviser, options: dict[str, Any]) -> None:
        config = options.get("run_config") or RunConfig()
        config = RunConfig(**config) if isinstance(config, dict) else config
        self._adviser, self._their_filter = adviser, config.call_model_input_filter
        self._conversation = (
            options.get("conversation_id")
            or getattr(options.get("session"), "session_id", None)
            or config.group_id
        )
        self._notes: dict[str, str] = {}
        self._opening: list[Any] | None = None
        config = replace(config, call_model_input_filter=self._give)
        self.options: dict[str, Any] = {**options, "run_config": config}

    def finished(self, result: RunResult | RunResultStreaming) -> Turn | None:
        """None if it is waiting for an approval: the run that resumes it is recorded."""
        opening, made = self._opening, list(result.new_items)
        if opening is None or result.interruptions:
            return None
        self._opening = None

        def items() -> list[Any]:
            # A resumed run opens with what it had made before.
            known = set(map(_identity, opening)) - {None}
            new = (item.to_input_item() for item in made if item.type != "tool_approval_item")
            return [*opening, *(item for item in new if _identity(item) not in known)]

        return Turn(result.context_wrapper.context, items, self._notes, self._conversation)

    async def _give(self, call: CallModelData[Any]) -> ModelInputData:
        """Only this request changes: the history never holds advice."""
        data = call.model_data
        if self._their_filter:
            filtered = self._their_filter(call)
            data = await filtered if inspect.isawaitable(filtered) else filtered
        seen = list(data.input)
        self._opening = seen if self._opening is None else self._opening
        turn = Turn(call.context, lambda: seen, self._notes, self._conversation)
        notes = self._notes = await self._adviser.notes_async(turn)
        advice = advice_in(notes)
        return ModelInputData(
            input=[_with_fix(item, notes) for item in seen],
            instructions=joined(data.instructions, advice) if advice else data.instructions,
        )


def _identity(item: Any) -> tuple[str, str] | None:
    return (item["type"], item["call_id"]) if "call_id" in item else None


def _with_fix(item: Any, notes: dict[str, str]) -> Any:
    is_output = isinstance(item, dict) and item.get("type") == "function_call_output"
    if not (note := is_output and notes.get(item["call_id"])):
        return item
    if isinstance(output := item["output"], str):
        return item | {"output": joined(output, note)}
    return item | {"output": [*output, {"type": "input_text", "text": note}]}
