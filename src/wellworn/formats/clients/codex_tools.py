"""What Codex's tools take and answer, whether the model calls them itself or from a script."""

import re

from wellworn.formats.conversation.events import Result, cut_short, refused
from wellworn.formats.fields import Record, integer, json_object, mapping, text
from wellworn.steps.objections.refusals import is_refusal

HEADER = re.compile(
    r"(?:(?:Chunk ID|Wall time|Exit code|Process|Original|Total) ?.*\n){1,8}Output:\n?"
)
EXIT_CODE = re.compile(r"(?:exited with code|Exit code:) (-?\d{1,10})")
RUNNING = re.compile(r"running with session ID (\d+)")

_LIMIT_KEYS = ("yield_time_ms", "max_output_tokens", "timeout_ms")
_REJECTED = re.compile(r"(?i).{0,80}?\brejected by (?:the )?user")
_ABORTED = re.compile(r"(?i).{0,80}?\baborted by (?:the )?user|aborted$")
_FAILED = re.compile(r"(?i)(?:\w+ ){0,2}(?:failed|error)\b")


def without_limits(given: Record) -> Record:
    return {key: value for key, value in given.items() if key not in _LIMIT_KEYS}


def plain_result(call_id: str, output: str) -> Result:
    """The result in an answer that has no header."""
    wrapped = json_object(output)
    if (code := integer(mapping(wrapped.get("metadata")).get("exit_code"))) is not None:
        return Result(call_id, text(wrapped.get("output")), code == 0, code)
    if _REJECTED.match(output) or is_refusal(output):
        return refused(call_id, output)
    if _ABORTED.match(output):
        return cut_short(call_id)
    return Result(call_id, output, False if _FAILED.match(output) else None)
