"""Which failures a remedy may be for: the triggers to try on the history, widest first."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache

from wellworn.learn.fixes.attempts import Remedy
from wellworn.learn.fixes.cases import Case
from wellworn.lessons.fixes.failure import FAILS, MISSING_PATH
from wellworn.lessons.fixes.triggers import values_in
from wellworn.model.fix import Trigger
from wellworn.steps.errors import signature
from wellworn.steps.harm import harm_of_command
from wellworn.text.slots import SLOT, substituted
from wellworn.text.words import parts

MAX_TRIGGERS = 12
TELLING_WORDS = 5
"""A message with this many words identifies the error under any command."""
SHARED_AFFIX = 0.75
_SLOT = "<name>"

Cured = tuple[Case, Remedy]


def scopes(cured: Sequence[Cured]) -> Iterator[list[Trigger]]:
    """Lists of triggers for the remedy, the widest first."""
    first = cured[0][0]
    if first.cause:
        # A path may be missing for many reasons, so one run speaks for its own command alone.
        is_shown_once = first.cause == MISSING_PATH and len({case.run for case, _ in cured}) < 2
        if first.cause != FAILS and not is_shown_once:
            yield [Trigger(cause=first.cause)]
        own = (
            Trigger(cause=first.cause, command=case.command) for case, _ in cured if case.command
        )
        yield [*dict.fromkeys(own)][:MAX_TRIGGERS]
        return
    by_template: dict[str, list[Cured]] = {}
    for each in cured:
        by_template.setdefault(each[0].template, []).append(each)
    widened = [(case, _pattern(by_template[case.template], case)) for case, _ in cured]
    exact = [(case, _filled(case.template, case.values)) for case, _ in cured]
    of_its_command = cured[0][1].changes[-1].kind == "replace"
    for patterns, bound in ((widened, of_its_command), (widened, True), (exact, True)):
        triggers = (
            Trigger(pattern, command=case.command * _needs_command(case, pattern, bound))
            for case, pattern in patterns
        )
        yield [*dict.fromkeys(triggers)][:MAX_TRIGGERS]


def covers(trigger: Trigger, case: Case) -> bool:
    if trigger.command not in ("", case.command):
        return False
    return bool(trigger.cause) or _fits(trigger.error, case.error)


@lru_cache(maxsize=4096)
def _fits(pattern: str, error: str) -> bool:
    return values_in(signature(pattern), signature(error)) is not None


def _needs_command(case: Case, pattern: str, bound: bool) -> bool:
    error = signature(pattern)
    names_something = any(len(SLOT.sub("", value)) > 1 for value in error.values)
    if error.is_code_bug or case.rank:
        return not names_something
    if names_something or error.exception:
        return False
    return bound or len(error.words) < TELLING_WORDS


def _pattern(cured: Sequence[Cured], case: Case) -> str:
    """The case's error, with a slot for each value that these runs show not to matter."""
    values = []
    done = " ".join(
        change.new for _, remedy in cured for change in remedy.changes if change.kind == "run"
    )
    for i, value in enumerate(case.values):
        if place := _folder_acted_on(value, done):
            # The error is about whatever lies there, so its other values are circumstances.
            return _filled(case.template, [*[_SLOT] * i, f"{place}/{_SLOT}"])
        seen = {each.values[i]: each.run for each, _ in cured if len(each.values) > i}
        if len(set(seen.values())) > 1 and not _is_acted_on_harmfully(value, cured):
            values.append(_shared_form([*seen], value) if _lacks(case) else _SLOT)
        else:
            values.append(_SLOT if _is_circumstance(value, case, cured) else value)
    return _filled(case.template, values)


def _folder_acted_on(path: str, done: str) -> str:
    """The folder in which the remedy worked, if the path lies well inside it."""
    place = "/".join(path.split("/")[:2])
    return place if path.count("/") > 2 and path[0] != "/" and f" {place}" in done else ""


def _lacks(case: Case) -> bool:
    return signature(case.error).lacks_something


def _is_acted_on_harmfully(value: str, cured: Sequence[Cured]) -> bool:
    """Whether the remedy would be harmful for any other value, as a removal is."""
    lines = (
        change.new for _, remedy in cured for change in remedy.changes if change.kind != "edit"
    )
    return any(_harms_any(line, value) for line in lines if value in line)


@lru_cache(maxsize=4096)
def _harms_any(line: str, value: str) -> bool:
    general = substituted(line, {value: _SLOT})
    return line != general and bool(harm_of_command(general))


def _is_circumstance(value: str, case: Case, cured: Sequence[Cured]) -> bool:
    """Whether one run is enough to tell that any other value would have had the same remedy."""
    error = signature(case.error)
    if case.tool:
        return value in case.echoed or any(map(str.isdigit, value))
    if re.search(rf" --?\w[\w-]*[ =]['\"]?{re.escape(value)}", case.failed) and value[0] != "-":
        return all(
            r.changes[-1].kind == "replace" for _, r in cured
        )  # any wrong value of an option
    if error.is_code_bug or error.lacks_something or value.startswith("-"):
        return False
    if _is_acted_on_harmfully(value, cured):
        return False
    return error.is_identified_by_words or value in case.echoed


def _shared_form(values: list[str], own: str) -> str:
    """The values' common affix: `<name>_plugin` for `mail_plugin` and `tax_plugin`."""
    compound = [parts(value) for value in values if len(parts(value)) > 1]
    for end, fits, form in (
        (-1, str.endswith, f"{_SLOT}{{}}"),
        (0, str.startswith, f"{{}}{_SLOT}"),
    ):
        for affix, _ in Counter(words[end] for words in compound).most_common(1):
            if sum(fits(value, affix) for value in values) >= SHARED_AFFIX * len(values):
                return form.format(affix) if fits(own, affix) and own != affix else own
    return _SLOT


def _filled(template: str, values: Sequence[str]) -> str:
    rest = iter(values)
    return re.sub(_SLOT, lambda _: next(rest, _SLOT), template)
