"""mini-swe-agent's trajectories: one task, with commands in code blocks or in tool calls."""

import re
from collections.abc import Iterator
from dataclasses import replace

from wellworn.formats.conversation.events import (
    AgentMessage,
    Call,
    ConversationInfo,
    Event,
    Prompt,
    Result,
)
from wellworn.formats.conversation.segmenting import segment
from wellworn.formats.conversation.task import whole_run_id
from wellworn.formats.fields import (
    Record,
    arguments,
    content_text,
    integer,
    json_object,
    mapping,
    mappings,
    text,
)
from wellworn.formats.format import RunFormat
from wellworn.model.episode import Episode

_NAME = "mini-swe-agent"
_BLOCK = re.compile(r"```(?:bash|mswea_bash_command)[ \t]*\n")
_STATUS = re.compile(r"<returncode>(-?\d{1,10})</returncode>")
_SUBMIT = ("COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT", "MINI_SWE_AGENT_FINAL_OUTPUT")
_TASK_SLOT = re.compile(r"\{\{-? ?task ?-?\}\}")
_TEMPLATE_TAG = re.compile(r"\{[{%]")
_ODD_SPACE = re.compile(r"[^\S\n\t ]")
_TIMED_OUT = "timed out"
_GAVE_UP = ("LimitsExceeded", "TimeExceeded")


def _recognises(record: Record) -> bool:
    return text(record.get("trajectory_format")).startswith(_NAME)


def _episodes(record: Record) -> Iterator[Episode]:
    info, name = mapping(record.get("info")), text(record.get("instance_id"))
    for episode in segment(_events(record, mapping(info.get("config"))), _NAME):
        uuid = whole_run_id(_NAME, name, episode.goal, episode.steps)
        if info.get("exit_status") in _GAVE_UP:
            episode = replace(episode, outcome="failure", basis="observed")
        yield replace(episode, id=name, uuid=uuid)


def _events(record: Record, config: Record) -> Iterator[Event]:
    messages = [each for each in mappings(record.get("messages")) if each.get("role") != "system"]
    template = text(mapping(config.get("agent")).get("instance_template"))
    yield ConversationInfo(
        text(record.get("instance_id")), text(mapping(config.get("environment")).get("cwd"))
    )
    if messages:
        yield Prompt(_task(content_text(messages[0].get("content")), template))
    commands: dict[str, str] = {}
    for message in messages[1:]:
        content = content_text(message.get("content"))
        if message.get("role") == "assistant":
            thought, commands = _turn(message, content)
            yield AgentMessage(thought)
            continue
        call_id = text(message.get("tool_call_id"))
        command, result = commands.pop(call_id, ""), _result(call_id, content)
        # With no result the turn was malformed and ran nothing, or it ended the run.
        if command and result and not any(mark in command for mark in _SUBMIT):
            yield Call(call_id, "bash", {"command": command})
            yield result


def _task(prompt: str, template: str) -> str:
    """The prompt less the instructions that the harness wraps around every task."""
    prompt, template = (_ODD_SPACE.sub(" ", each.replace("\r", "")) for each in (prompt, template))
    if slot := _TASK_SLOT.search(template):
        before = template[: slot.start()].rpartition("}")[2].strip()
        after = _TEMPLATE_TAG.split(template[slot.end() :])[0].strip()
        prompt = prompt.partition(before)[2] or prompt if before else prompt
        return prompt.rpartition(after)[0] or prompt if after else prompt
    task = prompt.partition("</pr_description>")[0].partition("\nYou can execute bash commands")[0]
    for opening in ("<pr_description>", "Consider the following PR description:"):
        task = task.strip().removeprefix(opening)
    return task.removeprefix("Please solve this issue:")


def _turn(message: Record, content: str) -> tuple[str, dict[str, str]]:
    """What the agent said, and its commands by call id."""
    commands = {
        text(call.get("id")): text(arguments(function.get("arguments")).get("command"))
        for call in mappings(message.get("tool_calls"))
        if (function := mapping(call.get("function")))
    }
    if not commands and (block := _BLOCK.search(content)):
        commands = {"": content[block.end() :].partition("\n```")[0].strip()}
        content = content[: block.start()]
    return content.strip().removeprefix("THOUGHT:"), commands


def _result(call_id: str, content: str) -> Result | None:
    report = json_object(content)
    if (code := integer(report.get("returncode"))) is not None:
        parts = (text(report.get(key)) for key in ("output", "output_head", "output_tail"))
        return Result(call_id, "\n".join(filter(None, parts)), code == 0, code)
    output = _between(content, "output")
    if "<output_head>" in content and not output:
        output = f"{_between(content, 'output_head')}\n…\n{_between(content, 'output_tail')}"
    if status := _STATUS.search(content):
        return Result(call_id, output, status[1] == "0", int(status[1]))
    if content.startswith("The last command") and _TIMED_OUT in content:
        return Result(call_id, f"{output}\nThe command timed out.".strip(), False)
    return None


def _between(content: str, tag: str) -> str:
    return content.partition(f"<{tag}>")[2].rpartition(f"</{tag}>")[0].removeprefix("\n")


FORMAT = RunFormat(_NAME, _recognises, _episodes)
