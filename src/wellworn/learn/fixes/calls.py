"""Finding the remedy for the error of a tool other than the shell."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from wellworn.learn.fixes.attempts import Attempt, Recovery, Remedy
from wellworn.learn.fixes.queries import rewording, rewriting
from wellworn.lessons.fixes.failure import flat_arguments
from wellworn.model.episode import Step
from wellworn.model.fix import Change
from wellworn.steps.errors import Signature
from wellworn.steps.tools import is_bookkeeping, is_lookup
from wellworn.text.slots import NUMBER
from wellworn.text.words import parts

MAX_CHANGED = 3
"""A call with more arguments changed than this is a new request, and no retry."""
MAX_SETTING = 40

_PASSING = re.compile(
    r"(?i)\b(?:429|50[234])\b|too many requests|rate.?limit|temporar|try again|overloaded|throttl"
)
_REFUSAL = re.compile(
    r"(?i)invalid|unsupported|must|required|missing|unknown|bad request|\b4(?:00|06|15|22)"
)
_LIMIT = re.compile(
    r"(?i)limit|size|max|timeout|version|per_?page|batch|top_|concurren|depth|retr[yi]"
)
_WAITS = re.compile(r"(?i)sleep|wait|pause|delay|back_?off")
_KIND_AND_ID = re.compile(r"([A-Za-z_]+[_-])([A-Za-z]*\d[A-Za-z\d]*)")
_FORMS = {
    r"\d{4}-\d\d-\d\d": "<YYYY-MM-DD>",
    r"\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-][\d:]+)?": "<an ISO 8601 time>",
    r"\+\d{7,15}": "<+ and digits only>",
}


def recover(span: Sequence[Attempt], error: Signature, said: str) -> Recovery:
    """What came of the error that opens `span`.

    `said` is what the user has said in the episode: a value from there is the task's own.
    """
    failed = span[0].step
    for end, later in enumerate(span[1:], 1):
        step = later.step
        if step.declined or not later.failure.tool or not _is_retry(failed, step, error):
            continue
        if later.meets(error):
            break  # the search goes on from that failure
        if later.passed:
            changes = tuple(_changes(span[: end + 1], error, said))
            steps = tuple(each.index for each in span[1 : end + 1] if not each.only_looks)
            feature = "; ".join(_feature(change) for change in changes)
            return Recovery(
                [Remedy(changes, (feature,), "sole_cause", steps)] if changes else [], True
            )
    return Recovery()


def _feature(change: Change) -> str:
    return "wait" if change.kind == "wait" else f"{change.kind} {change.target} {change.new}"


def _is_retry(failed: Step, later: Step, error: Signature) -> bool:
    if later.action == failed.action:
        return True
    gone = re.search(r"(?i)deprecated|removed|unknown tool|no longer|not supported", error.line)
    return bool(gone and set(parts(failed.action)) & set(parts(later.action)))


def _changes(span: Sequence[Attempt], error: Signature, said: str) -> Iterator[Change]:
    failed, retry = (
        replace(a.step, input=flat_arguments(a.step.input)) for a in (span[0], span[-1])
    )
    between = [a.step for a in span[1:-1] if a.passed and not a.only_looks and not a.step.declined]
    if retry.action != failed.action:
        yield Change("replace", retry.action, failed.action)
        return
    keys = [
        key for key in failed.input | retry.input if failed.input.get(key) != retry.input.get(key)
    ]
    if _PASSING.search(error.line):
        waits = [step for step in between if _WAITS.search(step.command or step.action)]
        keys = [key for key in keys if _is_setting(retry.input.get(key), key)]
        if waits or not keys:
            yield Change("wait", _duration(waits[-1]) if waits else "")
    elif not keys:
        calls = [s for s in between if not s.command and not is_bookkeeping(s.action)]
        doing = [step for step in calls if not is_lookup(step.action)] or calls
        yield from (Change("call", _call(step, failed)) for step in doing[-1:])
    elif len(keys) == 1 and (
        reworded := rewording(keys[0], failed, retry, error) or rewriting(keys[0], failed, retry)
    ):
        yield reworded
        return
    else:
        keys = _at_fault(keys, failed, retry, error)
    arguments = [_argument(key, failed, retry, error, said) for key in keys]
    telling = [c for c in arguments if c.new != f"<{c.target}>" or not c.old]
    # "Pass another value" says nothing: say where the value came from, if that is known.
    unknown = [c.target for c in arguments if c.new == f"<{c.target}>"]
    lookups = [*_lookups(between, failed, retry, unknown)]
    yield from lookups
    yield from (c for c in telling if not (lookups and c.target == lookups[0].target))


def _at_fault(keys: list[str], failed: Step, retry: Step, error: Signature) -> list[str]:
    """The changed arguments that the error is about."""
    said = set(parts(error.line)) - {"id"}

    def is_named(key: str) -> bool:
        old = failed.input.get(key)
        words = {word for word in parts(old) if word.isalpha()} if isinstance(old, str) else set()
        return bool(said & set(parts(key))) or bool(words and words <= said)

    named = [key for key in keys if is_named(key)]
    moved = [failed.input[key] for key in named if key not in retry.input]
    named += [key for key in keys if key not in failed.input and retry.input[key] in moved]
    settings = [k for k in keys if _is_setting(retry.input.get(k), k) or k not in failed.input]
    found = [*dict.fromkeys(named)] or (keys if _REFUSAL.search(error.line) else settings)
    return found if len(found) <= MAX_CHANGED else []


def _is_setting(value: Any, key: str) -> bool:
    return isinstance(value, bool) or (isinstance(value, int | float) and bool(_LIMIT.search(key)))


def _duration(step: Step) -> str:
    seconds = re.search(r"\d+(?:\.\d+)?", json.dumps(step.input))
    in_ms = any("ms" in parts(key) or "milli" in key for key in step.input)
    return f"{seconds[0]} {'ms' if in_ms else 's'}" if seconds else ""


def _call(step: Step, failed: Step) -> str:
    if " " in step.action and not step.input:
        return step.action
    arguments = (f"{key}=<{key}>" if key in failed.input else f"{key}=…" for key in step.input)
    return f"{step.action}({', '.join(arguments)})"


def _lookups(between: list[Step], failed: Step, retry: Step, keys: list[str]) -> Iterator[Change]:
    """A change that names the call whose result held the accepted value."""
    values = [str(retry.input[key]) for key in keys[:1] if len(str(retry.input[key])) > 2]
    sources = [step for step in between if any(value in step.observation for value in values)]
    for step in sources[-1:]:
        if not step.command and not is_bookkeeping(step.action):
            yield Change("call", _call(step, failed), target=keys[0])


def _argument(key: str, failed: Step, retry: Step, error: Signature, said: str) -> Change:
    old, new = failed.input.get(key), retry.input.get(key)
    was = f"<{key}>" if key in failed.input else ""
    if key not in retry.input:
        return Change("argument", "", was, key)
    renamed = [k for k, value in failed.input.items() if value == new and k not in retry.input]
    if renamed:
        return Change("argument", f"<{renamed[0]}>", "", key)
    return Change("argument", _described(key, old, new, error, said) or f"<{key}>", was, key)


def _described(key: str, old: Any, new: Any, error: Signature, said: str) -> str:
    """The value if it is a setting, else its form if that was the trouble, else nothing."""
    if isinstance(new, bool) or new is None:
        return json.dumps(new)
    if old is not None and type(old) is not type(new) and str(old) in str(new):
        kinds: dict[type, str] = {str: "a string", list: "a list", dict: "an object"}
        return f"<the same, as {kinds.get(type(new), 'a number')}>"
    if isinstance(new, int | float):
        return str(new) if _is_setting(new, key) else ""
    return _described_text(key, old, new, error, said) if isinstance(new, str) else ""


def _described_text(key: str, old: Any, new: str, error: Signature, said: str) -> str:
    old = old if isinstance(old, str) else ""
    for pattern, form in _FORMS.items():
        if re.fullmatch(pattern, new):
            return "" if re.fullmatch(pattern, old) else form
    if old and new in (old.upper(), old.lower()):
        return f"<the same, in {'upper' if new.isupper() else 'lower'} case>"
    if old and new.endswith(old) and not new.removesuffix(old).isalnum():
        return f"{new.removesuffix(old)}<{key}>"
    was, now = _KIND_AND_ID.fullmatch(old), _KIND_AND_ID.fullmatch(new)
    if was and now and was[1] != now[1] and set(parts(was[1])) <= set(parts(error.line)):
        return now[1] + (NUMBER if now[2].isdigit() else "<id>")
    personal = {"id", "name", "email", "address", "city", "query", "user", "phone"} & {*parts(key)}
    is_option = re.fullmatch(r"[A-Za-z][A-Za-z_/+.-]*\d?", new) and len(new) <= MAX_SETTING
    return new if is_option and not personal and new.lower() not in said.lower() else ""
