"""The tool calls that Codex's model makes from JavaScript, where the rollout has no item for them.

The commands are read from the script's text, and their results from what the script printed.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from wellworn.formats.clients.codex_tools import (
    EXIT_CODE,
    HEADER,
    RUNNING,
    plain_result,
    without_limits,
)
from wellworn.formats.clients.javascript import TooComplexError, tool_calls
from wellworn.formats.conversation.events import (
    Call,
    Event,
    InjectedText,
    Result,
    UnreadableCall,
    cut_short,
)
from wellworn.formats.fields import Record, integer, mapping, mappings, text
from wellworn.model.instant import Instant
from wellworn.text.patterns import lazy

_POLL = "write_stdin"
_SHELLS = {"exec_command": "cmd", "shell_command": "command", "shell": "command"}
_OPENING = lazy(
    r"Script (completed|failed|terminated|running with cell ID (\S+))\n(?:.*\n){0,3}?Output:\n?"
)
_CUT_NOTE = lazy(r"\A(?:Warning: truncated output.*\n)?(?:Total output lines: \d+\n\n?)?")
_ERROR = "Script error:\n"
_OWN_ERROR = lazy(r"\w+Error\b")
_RESULT_START = lazy(rf'(?m)^{HEADER.pattern}|\{{\s*"')
_PRINTED_CODE = lazy(r"(?im)^\W{0,4}exit(?:[_ ]?code)?\W{1,3}?(-?\d{1,10})\b")
_MAX_RESULTS = 200


class _CommandResult(NamedTuple):
    output: str = ""
    exit_code: int | None = None
    process: str = ""


@dataclass(slots=True)
class _Script:
    id: str
    source: str
    at: Instant | None
    calls: list[tuple[str, str]] | None = None
    """Each tool's name, and the id of the call that its answer is for. None until it has begun."""
    printed: list[str] = field(default_factory=list)


class Scripts:
    def __init__(self) -> None:
        self.have_items = self.have_command_items = False
        """Whether the rollout has its own records of the scripts' calls, or of their commands."""
        self._awaited: dict[str, _Script | None] = {}  # by the call of `exec` or `wait`
        self._cells: dict[str, _Script] = {}  # those that are still running
        self._processes: dict[str, str] = {}  # the call that started each
        self._last_command = ""

    def __contains__(self, call_id: str) -> bool:
        return call_id in self._awaited

    def begin(self, call_id: str, source: str, at: Instant | None) -> None:
        self._awaited[call_id] = _Script(call_id, source, at)

    def wait(self, call_id: str, cell: str) -> None:
        self._awaited[call_id] = self._cells.pop(cell, None)

    def abandon(self) -> Iterator[Event]:
        """The calls of the scripts that were stopped before they answered."""
        for script in filter(None, self._awaited.values()):
            yield from self._calls(script)
            yield from (cut_short(call) for _, call in script.calls or () if call)

    def output(self, call_id: str, output: object) -> Iterator[Event]:
        if (script := self._awaited.pop(call_id)) is None:
            return
        first, *parts = [text(part.get("text")) for part in mappings(output)] or [text(output)]
        if self.have_items or self.have_command_items:  # a stopped command has no item
            yield InjectedText("\n".join([first, *parts]))
        if not (opening := _OPENING.match(first)):
            if plain_result("", first).declined:
                yield from self._calls(script)
                yield from (plain_result(call, first) for _, call in script.calls or () if call)
            return  # else it was not accepted, and nothing ran
        parts = [*filter(None, [first[opening.end() :]]), *parts]
        script.printed += [_CUT_NOTE.sub("", part) for part in parts]
        if not (opening[1] == "failed" and f"{_ERROR}SyntaxError" in "".join(parts[-1:])):
            yield from self._calls(script)
        if opening[2]:
            self._cells[opening[2]] = script
        elif script.calls:
            yield from self._results(script, script.calls, failed=opening[1] == "failed")

    def _calls(self, script: _Script) -> Iterator[Event]:
        if script.calls is not None or self.have_items:
            return
        script.calls = []
        try:
            found = tool_calls(script.source)
        except TooComplexError:
            yield UnreadableCall()
            return
        if not found and re.search(r"\btools\s*\[|=\s*tools\b", script.source):
            yield UnreadableCall()
        for number, (name, argument) in enumerate(found, 1):
            call_id, given = f"{script.id}/{number}", _arguments(argument)
            if name == _POLL:
                call_id = self._processes.get(str(given.get("session_id")), self._last_command)
            elif name in _SHELLS and self.have_command_items:
                call_id = ""
            elif not given.get(_SHELLS.get(name, "input")) and name in (*_SHELLS, "apply_patch"):
                call_id = ""
                yield UnreadableCall()
            else:
                yield Call(call_id, name, given, script.at, is_scripted=True)
            self._last_command = call_id if name in _SHELLS else self._last_command
            script.calls.append((name, call_id))

    def _results(
        self, script: _Script, calls: list[tuple[str, str]], *, failed: bool
    ) -> Iterator[Event]:
        printed, error = script.printed, ""
        if failed:
            before, _, error = "\n".join(printed).rpartition(_ERROR)
            printed = [before, error] if HEADER.match(error) else [before]
        if len(calls) == 1 and error and not (_OWN_ERROR.match(error) or HEADER.match(error)):
            answer = plain_result(calls[0][1], error)
            yield answer if answer.declined else Result(calls[0][1], error, False)
            return
        commands = [call for name, call in calls if name in (*_SHELLS, _POLL)]
        for name, call in calls:
            if call and call not in commands and not failed:  # a tool that fails throws
                alone = "\n".join(printed) if len(calls) == 1 else ""
                catches_errors = "catch" in script.source or "Settled" in script.source
                is_sure = name == "apply_patch" and not catches_errors
                yield Result(call, alone, is_sure or None)
        reports = _command_results(printed, len(commands), tells_code=".exit_code" in script.source)
        for call, (output, code, process) in zip(commands, reports, strict=False):
            if process:
                self._processes[process] = call
            if call:
                yield Result(call, output, None if code is None else code == 0, code)


def _arguments(argument: Any) -> Record:
    if not isinstance(argument, dict):
        return {"input": argument} if isinstance(argument, str) else {}
    given = {key: value for key, value in without_limits(argument).items() if value is not None}
    # A script can nest one list in another until it holds billions of values.
    return {key: value for key, value in given.items() if _is_flat(value)}


def _is_flat(value: Any) -> bool:
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return not any(isinstance(item, dict | list) for item in items)


def _command_results(printed: list[str], count: int, *, tells_code: bool) -> list[_CommandResult]:
    """One result for each of `count` commands; none if their outputs cannot be told apart."""
    found = [report for part in printed for report in _results_in_text(part)] if count else []
    if len(found) == count:
        return found
    parts = ["\n".join(printed)] if count == 1 else printed
    if len(parts) != count:
        return []
    codes = [_PRINTED_CODE.search(part) if tells_code else None for part in parts]
    return [_CommandResult(x, int(c[1]) if c else None) for x, c in zip(parts, codes, strict=True)]


def _results_in_text(printed: str) -> Iterator[_CommandResult]:
    """The results that a script printed whole: as a header with the output, or as JSON."""
    at = 0
    for _ in range(_MAX_RESULTS):
        if not (found := _RESULT_START.search(printed, at)):
            return
        at = found.end()
        if found[0].startswith("{"):
            try:
                value, at = json.JSONDecoder().raw_decode(printed, found.start())
            except (ValueError, RecursionError):
                continue
            yield from _results_in_json(value)
        else:
            code, process = EXIT_CODE.search(found[0]), RUNNING.search(found[0])
            following = HEADER.search(printed, at)
            end = following.start() if following else len(printed)
            if code or process:
                status = int(code[1]) if code else None
                yield _CommandResult(printed[at:end], status, process[1] if process else "")
                at = end


def _results_in_json(value: object) -> Iterator[_CommandResult]:
    answer = mapping(value)
    if "exit_code" in answer or ("session_id" in answer and "output" in answer):
        process = str(answer.get("session_id") or "")
        yield _CommandResult(text(answer.get("output")), integer(answer.get("exit_code")), process)
    else:
        for inner in answer.values() if answer else mappings(value):
            yield from _results_in_json(inner)
