"""What is stored of an episode: enough to learn from, and never a file's contents."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from wellworn.learn.calls import MAX_DEPTH, scalars
from wellworn.learn.differences import (
    CUT,
    DIFFERENCES,
    Difference,
    differences_after_errors,
    kept_differences,
)
from wellworn.model.episode import Episode, Step
from wellworn.shell import only_reads, purpose, split
from wellworn.steps import files
from wellworn.steps.errors.candidates import error_candidates, hides_status, shows_a_file
from wellworn.steps.errors.lines import (
    TRACEBACK,
    error_like_lines,
    excerpt,
    failed_check,
    is_brief,
    task_failure_line,
)
from wellworn.steps.objections.hearsay import hearsay
from wellworn.steps.objections.refusals import is_refusal
from wellworn.text.plain import head_and_tail
from wellworn.text.sentences import sentence_spans

MAX_GOAL = 4000
MAX_SITUATION, MAX_OUTCOME = 100_000, 20_000
"""Of an episode that somebody recorded, which may be a whole conversation."""
MAX_TEXT = 2000
"""Of a command, a note, a prompt, or what a demonstrator saw."""
MAX_VALUE = 500
"""Of an argument. A tool's result that is no longer than this is kept whole."""
MAX_OUTPUT = 240
"""A command's output that is no longer than this is kept whole; of others, errors and last line."""
MAX_JSON = 20_000
"""Of a JSON result up to this size, the values that later calls use are kept."""
MAX_ITEMS = 50
ECHO_WORDS = 5
"""A sentence of a note that shares this many words in a row with an output is quoting it."""

_CODE_BLOCK = re.compile(r"```.*?(?:```|\Z)", re.DOTALL)


def trimmed(episode: Episode) -> Episode:
    """The episode cut down to what is stored and learned from. It must already be redacted."""
    steps, differences = episode.steps, differences_after_errors(episode.steps)
    last_used = {str(value): i for i, step in enumerate(steps) for value in scalars(step.input)}
    heard, is_told = hearsay(episode), episode.source == "recorded"
    kept = [
        replace(
            step,
            action=_cut(step.action, MAX_TEXT),
            input=_input(step, differences.get(i)),
            observation=_observation(steps, i, last_used),
            note=_cut(_own_words(steps, i), MAX_TEXT),
            prompt=_cut(step.prompt, MAX_TEXT),
            hearsay=heard.get(i, "")[:MAX_VALUE],
        )
        for i, step in enumerate(steps)
    ]
    return replace(
        episode,
        goal=head_and_tail(episode.goal, MAX_SITUATION if is_told else MAX_GOAL),
        steps=tuple(kept),
        start=replace(episode.start, observation=_cut(episode.start.observation, MAX_TEXT)),
        result=_cut(episode.result, MAX_OUTCOME if is_told else MAX_TEXT),
        reply=_cut(episode.reply, MAX_TEXT),
    )


def _cut(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + CUT


def _input(step: Step, differences: dict[str, Difference] | None) -> dict[str, Any]:
    edits = bool(files.edited_files(step))
    kept: dict[str, Any] = {}
    for key, value in step.input.items():
        if isinstance(value, str) and edits and (patched := files.PATCHED_FILE.findall(value)):
            headers = [f"*** Update File: {path}" for path in patched[:MAX_ITEMS]]
            kept[key] = "\n".join(["apply_patch <<EOF", *headers, "EOF"])
        elif key == "command" and isinstance(value, str):
            kept[key] = _command(value)
        else:
            kept[key] = CUT if edits and key in files.TEXT_KEYS else _bounded(value, MAX_DEPTH)
    if differences and not kept_differences(step):
        kept[DIFFERENCES] = differences
    return kept


def _command(line: str) -> str:
    line = files.without_here_strings(line, CUT)
    for command in split(line) if "<<" in line else ():
        if command.heredoc and purpose(command) == "write":
            line = line.replace(f"\n{command.heredoc}", f"\n{CUT}\n", 1)
        elif len(command.heredoc) > MAX_TEXT // 2:
            line = line.replace(command.heredoc, _cut(command.heredoc, MAX_TEXT // 2 - 1) + "\n", 1)
    return _cut(line, MAX_TEXT)


def _bounded(value: Any, depth: int) -> Any:
    if isinstance(value, str):
        return _cut(value, MAX_VALUE)
    if not isinstance(value, dict | list | tuple):
        return value
    if not depth:
        return CUT
    if isinstance(value, dict):
        return {key: _bounded(item, depth - 1) for key, item in list(value.items())[:MAX_ITEMS]}
    return [_bounded(item, depth - 1) for item in value[:MAX_ITEMS]]


def _observation(steps: Sequence[Step], i: int, last_used: dict[str, int]) -> str:
    step = steps[i]
    output, failed = step.observation, step.ok is False
    if not output or step.declined or (failed and is_refusal(output)):
        return _cut(output, MAX_OUTPUT)
    if files.is_shell(step):
        return _shell_output(step)
    if files.is_file_tool(step):
        return _cut(output.strip().partition("\n")[0], MAX_OUTPUT) if failed else ""
    if not step.input and not output.startswith(("{", "[")):
        return head_and_tail(output, MAX_TEXT)
    if len(output) <= MAX_VALUE:
        return output
    if failed:
        return excerpt(output, failed=True)
    return _used_later(output, i, last_used) or _cut(output, MAX_OUTPUT)


def _shell_output(step: Step) -> str:
    line, output, failed = step.command or "", step.observation, step.ok is False
    if len(output) <= MAX_OUTPUT and not shows_a_file(line) and TRACEBACK not in output:
        return output
    if only_reads(line):
        return "\n".join(
            _cut(each.line, MAX_OUTPUT) for each in error_candidates(line, output, failed)
        )
    if error_candidates(line, output, failed) or failed_check(output):
        kept = [excerpt(output, failed=failed), task_failure_line(output)]
        return "\n".join([*dict.fromkeys(filter(None, kept)), *CUT * (not is_brief(output))])
    if shows_a_file(line):
        return ""
    # What a success complains of is the control group: it is no error when the command fails.
    noise = [] if hides_status(line) else error_like_lines(output)
    last = output.rstrip().rpartition("\n")[2].strip()
    return "\n".join(_cut(each, MAX_OUTPUT) for each in dict.fromkeys([*noise, last]))


def _used_later(output: str, index: int, last_used: dict[str, int]) -> str:
    """A JSON result with only the values that later calls pass on."""
    if len(output) > MAX_JSON or not output.startswith(("{", "[")):
        return ""

    def used(value: Any) -> bool:
        return any(last_used.get(str(scalar), -1) > index for scalar in scalars(value))

    def pruned(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: pruned(item) for key, item in value.items() if used(item) or used(key)}
        return [pruned(item) for item in value if used(item)] if isinstance(value, list) else value

    try:
        kept = _bounded(pruned(json.loads(output)), MAX_DEPTH)
    except (ValueError, RecursionError):
        return ""
    return json.dumps(kept, ensure_ascii=False)


def _own_words(steps: Sequence[Step], i: int) -> str:
    """The note, less quoted code and the sentences that repeat a recent output."""
    note, recent = steps[i].note[: 4 * MAX_TEXT], steps[max(i - 2, 0) : i]
    if not steps[i].input:
        return note
    note = _CODE_BLOCK.sub(CUT, note)
    if all(step.ok is not False for step in recent):
        return note
    shown = " ".join(head_and_tail(step.observation, MAX_JSON) for step in recent).lower()
    sentences = (note[span.start : span.end] for span in sentence_spans(note))
    return "".join(sentence for sentence in sentences if not _echoes(sentence, shown)).strip()


def _echoes(sentence: str, shown: str) -> bool:
    words = sentence.lower().split()
    runs = (words[i : i + ECHO_WORDS] for i in range(len(words) - ECHO_WORDS + 1))
    return any(" ".join(run).strip(".\"'`") in shown for run in runs)
