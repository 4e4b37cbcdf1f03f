"""The values that a learned command took from its own error, as `createdb shop_1` takes a name."""

import re
from collections.abc import Iterable
from functools import reduce

from wellworn.lessons.fixes.triggers import same_message
from wellworn.model.fix import Change, Fix, Trigger
from wellworn.shell import arguments, split
from wellworn.steps.errors import signature
from wellworn.text.slots import NUMBER, whole

_VERSION = r"\d[\d.]*\d|\b[a-z]+\d\b(?!\.\d)"  # a lone digit is in too many commands by chance
_SHORTEST_NAME = 3


def echoed(error: str, changes: Iterable[Change]) -> list[str]:
    """The error's words, and the versions in it, that the changes repeat; longest first."""
    if not (given := " ".join(word for change in changes for word in _given(change))):
        return []
    names = (each.text for each in signature(error).tokens if len(each.text) >= _SHORTEST_NAME)
    found = dict.fromkeys([*names, *re.findall(_VERSION, error)])
    return sorted((value for value in found if holds(given, value)), key=len, reverse=True)


def _given(change: Change) -> list[str]:
    """A program and its plain subcommands are the remedy's own, even if the error names them."""
    if change.kind != "run":
        return [change.new] if change.kind == "set" else []
    words = ((word, each) for each in split(change.new) for word in each.words[1:])
    return [word for word, command in words if word in arguments(command) or not word.isalpha()]


def former_values(fix: Fix, error: str) -> list[str]:
    """What the fix's commands took from its own error, where this one has something else."""
    former = [value for value in echoed(fix.error, fix.changes) if not holds(error, value)]
    if not (former and same_message(signature(fix.error), signature(error))):
        return []
    # A name that also cured errors which did not hold it belongs to the remedy.
    has_one_error = len(fix.seen_with) <= 1
    return [v for v in former if has_one_error or _is_number(v) or v in fix.varies]


def carries_over(fix: Fix, trigger: Trigger, error: str) -> bool:
    """Whether the remedy suits an error that fits the trigger, perhaps but for a number or a word.

    One that names another value suits only if it may have a slot there, as its trigger has.
    """
    if not (former := former_values(fix, error)):
        return True
    if fix.hold or any(holds(trigger.error, value) for value in former):
        return False
    from wellworn.steps.harm import harm_of_command  # a hook seldom gets this far

    is_for_a_folder = "/<name>" in trigger.error  # the runs showed that all in it is alike
    return is_for_a_folder or not harm_of_command(reduce(slotted, former, fix.changes[-1].new))


def holds(text: str, value: str) -> bool:
    return bool(_pattern(value).search(text))


def slotted(command: str, value: str) -> str:
    return _pattern(value).sub(NUMBER if _is_number(value) else "<name>", command)


def _pattern(value: str) -> re.Pattern[str]:
    if _is_number(value):  # as in `python3.11` and `libssl1.1`
        return re.compile(rf"(?<![\d.]){re.escape(value)}(?!\.?\d)")
    return whole(value, "<")


def _is_number(value: str) -> bool:
    return value.replace(".", "").isdigit()
