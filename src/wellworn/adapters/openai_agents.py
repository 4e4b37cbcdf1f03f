"""Memory for the OpenAI Agents SDK."""

import inspect
from collections.abc import AsyncIterator, Callable
from contextlib import aclosing
from dataclasses import replace
from typing import Any

from wellworn.adapters._core import Adapter, Adviser, RunState, advice_in, with_note
from wellworn.errors import MissingExtraError

try:
    from agents import (
        Agent,
        RunConfig,
        RunHooks,
        Runner,
        RunResult,
        RunResultStreaming,
        StreamEvent,
    )
    from agents.run_config import CallModelData, ModelInputData
except ImportError as error:
    raise MissingExtraError("The OpenAI Agents adapter", "openai-agents") from error

__all__ = ["WellwornRunner"]

_KEPT_BY_SERVER = ("auto_previous_response_id", "previous_response_id", "conversation_id")


class WellwornRunner(Adapter):
    """Stands in for `Runner`, and takes its arguments: `WellwornRunner(memory).run(agent, text)`.

    A `subject` function is given the run's `context`, and `outcome` its result.
    """

    _framework = "openai-agents"

    async def run(self, starting_agent: Agent[Any], input: Any, **options: Any) -> RunResult:
        run = _Run(self._adviser, input, options)
        result = await Runner.run(starting_agent, input, **run.options)
        if turn := run.finished(result):
            await self._adviser.record_async(turn, result)
        return result

    def run_sync(self, starting_agent: Agent[Any], input: Any, **options: Any) -> RunResult:
        run = _Run(self._adviser, input, options)
        result = Runner.run_sync(starting_agent, input, **run.options)
        if turn := run.finished(result):
            self._adviser.record(turn, result)
        return result

    def run_streamed(
        self, starting_agent: Agent[Any], input: Any, **options: Any
    ) -> RunResultStreaming:
        """The run is recorded when `stream_events` has been read to its end, unless cancelled."""
        run = _Run(self._adviser, input, options)
        result = Runner.run_streamed(starting_agent, input, **run.options)
        events, cancel = result.stream_events, result.cancel

        def note_and_cancel(*arguments: Any, **keywords: Any) -> None:
            run.is_cancelled = True
            cancel(*arguments, **keywords)

        async def events_then_record() -> AsyncIterator[StreamEvent]:
            async with aclosing(events()) as stream:  # type: ignore[type-var]
                async for event in stream:
                    yield event
            if turn := run.finished(result):
                await self._adviser.record_async(turn, result)

        result.cancel = note_and_cancel  # type: ignore[method-assign]
        result.stream_events = events_then_record  # type: ignore[method-assign]
        return result


class _Hooks(RunHooks[Any]):
    """Calls the user's hooks, and records what the model has said."""

    def __init__(self, theirs: RunHooks[Any], said: list[Any]) -> None:
        for name in dir(type(self)):
            if name.startswith("on_") and name != "on_llm_end":
                setattr(self, name, getattr(theirs, name))
        self._theirs, self._said = theirs, said

    async def on_llm_end(self, context: Any, agent: Any, response: Any) -> None:
        self._said += response.to_input_items()
        await self._theirs.on_llm_end(context, agent, response)


class _Run:
    """One run's notes, and the filter that gives them after the user's own filter has run."""

    def __init__(self, adviser: Adviser, input: Any, options: dict[str, Any]) -> None:
        config = options.get("run_config") or RunConfig()
        config = RunConfig(**config) if isinstance(config, dict) else config
        self._adviser, self._their_filter = adviser, config.call_model_input_filter
        self._conversation = (
            options.get("conversation_id")
            or getattr(options.get("session"), "session_id", None)
            or config.group_id
        )
        # A resumed state holds the approvals, and a filter is given no other way to them.
        self._approvals = getattr(input, "_context", None)
        self._notes: dict[str, str] = {}
        self._instructions = ""
        self._opening: list[Any] | None = None
        self._history: list[Any] | None = None
        """Where the server keeps it, so that each request holds only the new items."""
        self.is_cancelled = False
        config = replace(config, call_model_input_filter=self._give)
        self.options: dict[str, Any] = {**options, "run_config": config}
        if any(options.get(key) or getattr(input, f"_{key}", None) for key in _KEPT_BY_SERVER):
            self._history = []
            self.options["hooks"] = _Hooks(options.get("hooks") or RunHooks(), self._history)

    def finished(self, result: RunResult | RunResultStreaming) -> RunState | None:
        """The final state; None if it was cancelled, or awaits an approval and will be resumed."""
        opening, made, wrapper = self._opening, list(result.new_items), result.context_wrapper
        is_cut_short = self.is_cancelled and result.final_output is None
        if opening is None or result.interruptions or is_cut_short:
            return None
        self._opening = None

        def items() -> list[Any]:
            new = [item.to_input_item() for item in made if item.type != "tool_approval_item"]
            # A resumed run opens with what it had made before.
            known = set(map(_identity, opening)) - {None}
            every = [*opening, *(item for item in new if _identity(item) not in known)]
            return _with_refusals(every, wrapper)

        return self._turn(wrapper.context, items)

    def _turn(self, context: Any, items: Callable[[], list[Any]]) -> RunState:
        return RunState(context, items, self._notes, self._conversation, None, self._instructions)

    async def _give(self, call: CallModelData[Any]) -> ModelInputData:
        """The model's input with advice added. The history never holds advice."""
        data = call.model_data
        if self._their_filter:
            filtered = self._their_filter(call)
            data = await filtered if inspect.isawaitable(filtered) else filtered
        sent = seen = list(data.input)
        if self._opening is None:
            self._opening, self._instructions = sent, data.instructions or ""
        if self._history is not None:
            self._history += sent
            seen = list(self._history)
        turn = self._turn(call.context, lambda: _with_refusals(seen, self._approvals))
        notes = self._notes = await self._adviser.notes_async(turn)
        told = [advice_in(notes)]
        if self._history is None:
            sent = [_with_fix(item, notes) for item in sent]
        else:  # the server would keep a changed item, and it does not keep instructions
            told += (_fix_for(item, notes) for item in sent)
        advice = "\n".join(filter(None, told))
        instructions = with_note(data.instructions, advice) if advice else data.instructions
        return ModelInputData(input=sent, instructions=instructions)


def _identity(item: Any) -> tuple[str, str] | None:
    return (item["type"], item["call_id"]) if "call_id" in item else None


def _is_output(item: Any) -> bool:
    return isinstance(item, dict) and str(item.get("type")).endswith("_call_output")


def _with_refusals(items: list[Any], approvals: Any) -> list[Any]:
    """The items with refused calls marked, going by the approvals: a refusal's words vary."""
    refused = {
        item["call_id"]
        for item in (items if approvals else ())
        if "call_id" in item and not _is_output(item)
        if approvals.is_tool_approved(_tool_of(item), item["call_id"]) is False
    }
    return [
        {"role": "tool", "tool_call_id": item["call_id"], "status": "declined"}
        if _is_output(item) and item.get("call_id") in refused
        else item
        for item in items
    ]


def _tool_of(call: Any) -> str:
    name = call.get("name") or call["type"].removesuffix("_call")
    return f"{call['namespace']}.{name}" if call.get("namespace") else str(name)


def _fix_for(item: Any, notes: dict[str, str]) -> str:
    return notes.get(item["call_id"], "") if _is_output(item) and item.get("call_id") else ""


def _with_fix(item: Any, notes: dict[str, str]) -> Any:
    if not (note := _fix_for(item, notes)):
        return item
    if not isinstance(output := item.get("output"), list):
        return item | {"output": with_note(output, note)} if isinstance(output, str) else item
    if item["type"] != "shell_call_output":
        return item | {"output": [*output, {"type": "input_text", "text": note}]}
    last = [each | {"stderr": with_note(each.get("stderr"), note)} for each in output[-1:]]
    return item | {"output": [*output[:-1], *last]}
