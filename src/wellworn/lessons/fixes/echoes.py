"""A fix's echoes: values that its remedy took from the failure, as `createdb shop_1` takes a name.

For a failure with other values, the remedy has slots in their place, or is not given.
"""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import reduce

from wellworn.lessons.fixes.triggers import same_message
from wellworn.model.fix import Change, Fix, Trigger
from wellworn.shell import Command, arguments, name, split
from wellworn.steps.errors import signature
from wellworn.text.slots import NUMBER, whole

_VERSION = r"\d[\d.]*\d|\b[a-z]+\d\b(?!\.\d)"  # a lone digit is in too many commands by chance
_SHORTEST_NAME = 3


def echoed(error: str, failed: str, change: Change) -> list[str]:
    """What the change repeats of an error, and of what its command was aimed at; longest first."""
    if not (given := _given(change)):
        return []
    words = (each.text for each in signature(error).tokens)
    named = [word for word in words if len(word) >= _SHORTEST_NAME or [word] == given]
    found = [v for v in (*named, *re.findall(_VERSION, error)) if holds(" ".join(given), v)]
    found += [word for word in _telling_operands(failed) if word in given]
    return sorted(dict.fromkeys(found), key=len, reverse=True)


def _given(change: Change) -> list[str]:
    """A program and its plain subcommands are the remedy's own, even if the error names them."""
    if change.kind not in ("run", "replace"):
        return [change.new] if change.kind in ("set", "wait", "argument") and change.new else []
    kept = {word for each in split(change.old) for word in each.words}
    words = ((w, each) for each in split(change.new) for w in each.words[1:] if w not in kept)
    return [word for word, command in words if word in arguments(command) or not word.isalpha()]


def _telling_operands(line: str) -> list[str]:
    """The last operand, and any with a digit: a branch or a ticket, but not a remote."""
    operands = [w for each in split(line)[:1] for w in arguments(each) if w[:1].isalnum()]
    return [w for w in operands if len(w) > 1 and (w == operands[-1] or any(map(str.isdigit, w)))]


def targets_of(fix: Fix) -> list[str]:
    """The echoes that its error does not hold, and so cannot be told by."""
    return [value for value in fix.echoes if not holds(fix.error, value)]


def former_values(fix: Fix, error: str, command: Command | None) -> list[str]:
    """The echoes for which this error, or this command, has something else."""
    now = f"{error} {command.text if command else ''}"
    return [
        value
        for value in fix.echoes
        if not holds(now, value)
        and (
            (command and name(command) == fix.command and holds(fix.failed, value))
            or (holds(fix.error, value) and same_message(signature(fix.error), signature(error)))
        )
    ]


def carries_over(fix: Fix, trigger: Trigger, former: list[str]) -> bool:
    """Whether the remedy may have slots for these: its trigger has, and they widen no harm."""
    if not former or fix.changes[-1].kind == "replace":  # that is told as what once worked
        return True
    if fix.hold or any(holds(trigger.error, value) for value in former):
        return False
    from wellworn.steps.harm import harm_of_command  # a hook seldom gets this far

    is_for_a_folder = "/<name>" in trigger.error  # the runs showed that all in it is alike
    return is_for_a_folder or not harm_of_command(with_slots(fix.changes[-1], former).new)


def with_slots(change: Change, values: Iterable[str]) -> Change:
    text = reduce(_slotted, values, change.new)
    is_refused = change.kind == "argument" and text != change.new
    return replace(change, new=f"<{change.target}>" if is_refused else text)


def holds(text: str, value: str) -> bool:
    return bool(_pattern(value).search(text))


def _slotted(text: str, value: str) -> str:
    return _pattern(value).sub(NUMBER if _is_number(value) else "<name>", text)


def _pattern(value: str) -> re.Pattern[str]:
    if _is_number(value):  # as in `python3.11` and `libssl1.1`
        return re.compile(rf"(?<![\d.]){re.escape(value)}(?!\.?\d)")
    return whole(value, "<")


def _is_number(value: str) -> bool:
    return value.replace(".", "").isdigit()
