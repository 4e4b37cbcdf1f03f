"""Whether a step failed."""

from typing import Literal

from wellworn.model.episode import Step
from wellworn.shell import job, name, split
from wellworn.steps.echoed_status import echoed_failure
from wellworn.steps.errors import failed_check, find_error
from wellworn.steps.errors.candidates import hides_status
from wellworn.steps.errors.signature import MERGE_CONFLICT
from wellworn.steps.files import is_shell
from wellworn.steps.tools import kind_of
from wellworn.text.patterns import lazy

Verdict = Literal["worked", "unknown", "reported", "failed", "wrong"]
"""How a step went. "wrong": it could not start, as with an unknown flag. "failed": it started and
went badly. "reported": it worked but had bad news, such as no match or a merge conflict.
"""

_WRONG_CALL = lazy(
    r"(?i)command not found|: not found|no such file|no module named|no rule to make|missing script"
    r"|(?:unknown|unrecognized|invalid|no such) (?:flag|option|command|argument|task|recipe)"
    r"|permission denied|is not recognized|no matches found|no task|does not contain recipe"
    r"|cannot find path|parameter cannot be found"
)
_SHELL_ERROR = lazy(r"(?m)^(?:\S{0,40}sh|\(eval\)):.{0,200}(?:command not|no matches) found")
_REAL_ERROR = lazy(r"(?i)error|HTTP|denied|blocked")
_OPENS_WITH_AN_ERROR = lazy(r'(?i)\s*(?:error\b|\{\s*"error": ?["{\[]|429 |http [45])')
_QUIET_JOBS = ("look", "query", "setup")
_WAITS = ("sleep", "wait", "Start-Sleep")


def verdict(step: Step) -> Verdict:
    """How the step went, by its exit status and by what in its output can be believed."""
    output = step.observation
    acts = _acts(step)
    if step.ok is False or (not is_shell(step) and acts and _OPENS_WITH_AN_ERROR.match(output)):
        return _how_it_failed(output, acts, said_so=True)
    # The output of a look may quote an error, and a passing run may log one.
    if acts and is_shell(step):
        if echoed_failure(step.command or "", output):
            return _how_it_failed(output, acts, said_so=True)
        hidden = hides_status(step.command or "") or step.ok is None
        error = hidden and (MERGE_CONFLICT.search(output) or find_error(output, failed=False))
        if error or failed_check(output) or ("found" in output and _SHELL_ERROR.search(output)):
            return _how_it_failed(output, acts, said_so=False)
    return "worked" if step.ok else "unknown"


def failed(step: Step) -> bool:
    """Whether it ended badly in any way, even behind a pipe that hides its exit status."""
    return verdict(step) not in ("worked", "unknown")


def _acts(step: Step) -> bool:
    """Whether it does more than look or ask."""
    if not is_shell(step):
        return kind_of(step.action) in ("act", "editing")
    return any(
        job(c) not in _QUIET_JOBS and name(c) not in _WAITS for c in split(step.command or "")
    )


def reports_an_error(step: Step) -> bool:
    """Whether a tool's call failed, or claimed success with a result that opens with an error."""
    return step.ok is False or bool(_OPENS_WITH_AN_ERROR.match(step.observation))


def _how_it_failed(output: str, acts: bool, *, said_so: bool) -> Verdict:
    if MERGE_CONFLICT.search(output):
        return "reported"
    error = None if failed_check(output) else find_error(output, failed=said_so)
    if error is not None and _WRONG_CALL.search(error.line):
        return "wrong"
    return "failed" if acts or _REAL_ERROR.search(output) else "reported"
