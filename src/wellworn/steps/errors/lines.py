"""Which lines of an output look as if they said what went wrong.

These are only candidates: the learner of fixes counts which of them successes print too.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from wellworn.text.memo import memoized
from wellworn.text.patterns import lazy

SEARCHED_CHARACTERS = 30_000
"""Of a longer output, only this many characters at each end are read."""
MAX_LINE = 400
MAX_ERRORS = 4
CUT = "…"
"""The line that marks where an output was shortened."""
_BRIEF_LINES = 4

TRACEBACK = "Traceback (most recent call last):"
SHELL_PREFIX = (
    r"(?:(?:\S*[/\\])?-?(?:ba|z|da|k|fi)?sh(?:\.exe)?|\(eval\)):"
    r"(?: ?(?:-c|eval|line \d+|\d+):|\w+:(?=\d+:))* "
)
"""The start of a POSIX shell's own error, such as `bash: line 3: `."""

# A line with none of these is passed over without trying a pattern.
_HINTS = (
    *("rror", "ERR", "xception", "Traceback", "fatal", "FATAL", "panic", "FAIL", "fail", "Fail"),
    *("not ", "Not ", "no ", "No ", "n't ", "denied", "refused", "nknown", "nrecogni", "nvalid"),
    *("nable to", "issing", "Too Many", "exceeded", "timed out", "already", "E: ", "must "),
    *("required", "nauthorized", "orbidden", "navailable", "HTTP", "nsupported", "illegal"),
    *("sh:", "(eval):"),
)
_VERDICT_HINTS = ("FAIL", "fail", "not ok ", "assert ", " error", " exception", " issue", "✖ ")
_EXCEPTION = lazy(
    r"(?:E +|Caused by: |Uncaught |Exception in thread \S+ )?(?:[\w$]+(?:\.|::))*"
    r"\w*(?:Error|Exception)(?: \[\w+\])?(?::|$)"
)
_LABELLED = lazy(
    r"(?:\S{1,80}:? ){0,2}?\[?(?:fatal|FATAL|panic|[Ee]rror|ERROR|ERR!|ERR_\w+|E(?=: ))"
    r"(?:\[\w+\]| TS\d+| \d+ \(\w+\)(?: at line \d+)?)?"
    r"(?::|\]|(?<=ERR!))|(?:npm )?error \S|\{\s*\"errors?\": ?[\"{\[]"
)
# The next three are sought in lower case, which is several times quicker than ignoring case.
_UNMISTAKABLE = lazy(
    r"command not found|: not found$|no such file or directory|permission denied"
    r"|no module named|is not recognized as|cannot find (?:module|package)|connection refused"
    r"|(?:unknown|unrecognized|invalid|illegal|no such) (?:flag|option|command|argument)"
    r"|\(http [45]\d\d\)|too many requests|no matches found|address already in use"
    r"|cannot load such file|no rule to make target|cannot find path|^parsererror:"
    r"|(?:unrecognized|unexpected) (?:subcommand|argument)|missing script|valid statement separator"
)
_COMPLAINT = lazy(
    r"\b(?:cannot|can't|could not|couldn't|unable to|failed to|not found|no such|denied"
    r"|refused|not (?:set|installed|allowed|supported|running)|invalid|missing|unknown|timed out"
    r"|is required|must be|does not \w+|exceeded|unsupported|unauthorized|forbidden)\b"
)
_UNINFORMATIVE = lazy(
    r"\*\*\* \[|command failed|exited with|a complete log|usage:"
    r"|^\W*(?:remember|important|tip)\b|^(?!error \w+ing \w).*exit (?:code|status)"
    r"|task failed|could not compile|aborting due to|errors? (?:during|generated)|^hint:|^warning"
    r"|failed with an exception|see the full stack|re-run \w+ (?:with|using) the"
    r"|^at line:\d|^\+ (?:categoryinfo|fullyqualifiederrorid|~)"
    r"|^npm (?:err!|error) (?:code|errno|path|syscall|command|$)|^(?:raise|throw|except) "
    r"|^error:? (?:(?!\d)\w+ \(|\S+\.py\b|collecting)|^\W*(?:errors?)?\W*$"
)
_FAILED_CHECK = lazy(
    r"(?m)^[ \t]*(?:--- FAIL|FAIL(?:ED|URES?)?\b|not ok \d|test result: FAILED|BUILD FAIL)"
    r"|^E +assert |^.{0,40}\d+ passed, (?:\d+ \w+, )*[1-9]\d* (?:failed|errors?|exceptions?)"
    r"|^[= ]*+(?:Tests?:? +)?(?:\d+ \w+, )*[1-9]\d* (?:failed|failing|failures?|issues?:)"
    r"|^Found [1-9]\d* errors?|^✖ \d+ problems?"
    r"|^\S* ?ERROR task failed"  # all that mise leaves of a check whose output was cut short
)
_TASK_FAILED = lazy(
    r"(?im)^(?!exit code)[^\n]{1,120}?"
    r"(?:exited with (?:code|status) [1-9]|\] Error [1-9]|(?:task|script|command) failed)"
    r"[^\n]{0,80}$"
)
_QUOTED_CODE = lazy(r"[>\s]*\d+(?: +\d+)? +[│|]|\d+[:-]\s")
"""A numbered line of the source, as linters and compilers show it."""
_TWO_WORDS = lazy(r"[^\W\d]{2}[,:]? +[^\W\d]{2}|[^\x00-\x7f]{4}")
_BOX = "│┃║╷╵ "
"""The characters of a box that some tools draw around an error."""
_DIAGNOSTIC = lazy(r"[\w./\\-]+\.\w{1,5}(?::\d+:\d+:|:\d+: error|\(\d+,\d+\):) ")


@memoized(256)
def failed_check(output: str) -> bool:
    """Whether a test runner, linter or build says that it failed, whatever its exit status."""
    output = searched_part(output)
    return any(map(output.__contains__, _VERDICT_HINTS)) and bool(_FAILED_CHECK.search(output))


def error_lines(output: str, *, failed: bool = True) -> list[str]:
    """The few lines that best say what went wrong, best first.

    With `failed` false the step claimed success, and only an unmistakable error is believed.
    The output of a step that only reads should not be passed: it may be quoting one.
    """
    return [line for _, line, _ in _errors(searched_part(output), failed)]


def excerpt(output: str, *, failed: bool) -> str:
    """The few lines of an output for which `error_lines` and `failed_check` answer the same."""
    output = searched_part(output)
    kept = [
        f"{TRACEBACK}\n{line}" if raised else line
        for _, line, raised in sorted(_errors(output, failed))
    ]
    if failed_check(output) and (verdict := _FAILED_CHECK.search(output)):
        start = output.rfind("\n", 0, verdict.end()) + 1
        kept.append(output[start : start + MAX_LINE].partition("\n")[0].strip())
    return "\n".join(dict.fromkeys(kept))


def error_like_lines(output: str) -> list[str]:
    """The lines of a successful step that would be taken for errors had it failed."""
    output = searched_part(output)
    lines = [line[:MAX_LINE] for line in output.splitlines()]
    return [lines[i].strip() for _, i in islice(_ranked(lines, output, True), MAX_ERRORS)]


def task_failure_line(output: str) -> str:
    """The first line in which a task runner reports a failed task; empty if there is none."""
    may_have = any(hint in output for hint in ("fail", "xited", "] Error"))
    found = _TASK_FAILED.search(output[-SEARCHED_CHARACTERS:]) if may_have else None
    return found[0][:MAX_LINE].strip() if found else ""


def is_brief(output: str) -> bool:
    """Whether the output is so short that, if the step failed, it must say why."""
    lines = [line for line in output[: 2 * SEARCHED_CHARACTERS].splitlines() if line.strip()]
    return len(lines) <= _BRIEF_LINES and CUT not in lines


def may_hide_an_error(output: str) -> bool:
    """Whether the output of a step that claimed success is worth a closer look."""
    complains = is_brief(output) and error_like_lines(output)
    return bool(complains or task_failure_line(output) or error_lines(output, failed=False))


def is_recognised(line: str) -> bool:
    """Whether the line is worded as an error, and is not a mere fallback."""
    return any(_ranked([line], line, True)) or bool(_EXCEPTION.match(line))


def is_unmistakable(line: str) -> bool:
    """Whether the line is an error whatever the exit status was."""
    return any(rank < 2 for rank, _ in _ranked([line], line, False))


@memoized(256)
def _errors(output: str, failed: bool) -> tuple[tuple[int, str, bool], ...]:
    """Each error line as (line number, text, whether it ends a traceback), best first."""
    failed = failed or failed_check(output)
    lines = [_unframed(line[:MAX_LINE].rstrip()) for line in output.splitlines()]
    raised = _traceback_ends(lines) if TRACEBACK in output else set()
    ranks = {i: rank for rank, i in _ranked(lines, output, failed)} | dict.fromkeys(raised, 0)
    # Of several exceptions the last one counts.
    ranked = [(rank, i if rank else -i) for i, rank in ranks.items()]
    distinct: dict[str, int] = {}
    for _, i in sorted(ranked):  # many failed assertions must not crowd another error out
        line = lines[abs(i)]
        distinct.setdefault("" if "Assert" in line else line.partition(": ")[2] or line, abs(i))
    found = [(i, lines[i].strip(), i in raised) for i in distinct.values()]
    if not found and failed:
        return tuple((0, line, False) for line in _last_resort(lines))
    return tuple(found[:MAX_ERRORS])


def _unframed(line: str) -> str:
    return line if line.isascii() else line.strip(_BOX)


def searched_part(output: str) -> str:
    """The output, or both ends of a long one."""
    if len(output) <= 2 * SEARCHED_CHARACTERS:
        return output
    return f"{output[:SEARCHED_CHARACTERS]}\n{output[-SEARCHED_CHARACTERS:]}"


def _traceback_ends(lines: list[str]) -> set[int]:
    """The lines that end a Python traceback, whatever the exception is called."""
    ends, inside = set(), False
    for i, line in enumerate(lines):
        if line.endswith(TRACEBACK):
            inside = True
        elif inside and re.match(r"[A-Za-z_][\w.]*[a-zA-Z](?:: |$)", line):
            ends.add(i)
            inside = False
    return ends


def _ranked(lines: Iterable[str], output: str, failed: bool) -> Iterator[tuple[int, int]]:
    """The rank and number of each of the output's lines that may be an error."""
    hints = [*filter(output.__contains__, _HINTS)]
    for i, line in enumerate(map(str.strip, lines)):
        if any(map(line.__contains__, hints)):
            if (rank := _rank(line, failed)) is not None:
                yield rank, i
        elif failed and ":" in line and _DIAGNOSTIC.match(line):
            yield 3, i


@memoized(4096)
def _rank(line: str, failed: bool) -> int | None:
    """How likely the line is the error, 0 being likeliest; None if it is no error."""
    if ("sh:" in line or "(eval):" in line) and re.match(SHELL_PREFIX, line):
        return None if "warning" in line else 1
    if _QUOTED_CODE.match(line):
        return None
    if _EXCEPTION.match(line) and not line.startswith("Error:"):
        return 0
    lower = line.lower()
    if line.startswith("= note:"):  # a compiler's remark counts only when its error says nothing
        rank = 4 if failed else None
    elif _UNMISTAKABLE.search(lower):
        rank = 1
    elif _LABELLED.match(line):
        rank = 2
    elif failed and _DIAGNOSTIC.match(line):
        rank = 3
    else:
        rank = 4 if failed and _COMPLAINT.search(lower) else None
    return None if not rank or _UNINFORMATIVE.search(lower) or _FAILED_CHECK.match(line) else rank


def _last_resort(lines: list[str]) -> list[str]:
    """The fallback for an unknown wording: a check's verdict, or else the first or last line."""
    said = [line.strip() for line in lines if line.strip()]
    for i, line in enumerate(said):
        if _FAILED_CHECK.match(line):
            return said[i - 1 : i] if "[setup failed]" in line else [line]
    plain = [line for line in said if not _UNINFORMATIVE.search(line.lower())]
    plain = [line for line in plain if _TWO_WORDS.search(line)] or plain
    return plain[:1] if len(plain) <= MAX_ERRORS else plain[-1:]
