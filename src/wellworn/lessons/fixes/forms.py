"""Normalised commands ("forms"), and the signs and cues by which a risky one is recognised.

A sign is a command's start, or a word in it, that has predicted a failure. Cues are tokens that
every line with the sign contains, so a hook can rule most lines out cheaply.
"""

from __future__ import annotations

import re
from itertools import accumulate
from typing import TYPE_CHECKING

from wellworn.shell import Command, split
from wellworn.text.memo import memoized
from wellworn.text.patterns import lazy
from wellworn.text.plain import plain

if TYPE_CHECKING:  # the hook before each command has no time to import the model
    from wellworn.model.fix import Sign

MAX_FORM = 300
UNQUOTED, QUOTED = "unquoted:", "quoted:"
ANYWHERE = "(anywhere)"
"""The `start` of a sign whose words may stand anywhere in a line, however deeply nested."""
BACKTICKS = "backticks"
BARE_GROUP = "bare:parenthesis"
"""The form of a line that has `(…)` as an argument, as fish and PowerShell allow."""

_QUOTED = lazy(r"""'[^']*'?|"(?:[^"\\]|\\.)*"?|\\.|\$\{[^}]*\}|\$\([^)]*\)|\$.""", re.DOTALL)
_LITERAL = lazy(r"""'[^']*'|\\.|"(?:[^"\\`]++|\\.)*+(`)?(?:[^"\\]++|\\.)*+["]""", re.DOTALL)
_NUMBER = lazy(r"(?<![\w-])\d+(?![\w-])")
_RUN = lazy(r"[\w-]+")
_SPECIAL = lazy(r"[`=*?\[(\\]")  # every hazard holds one
_HAZARDS = {
    "equals": r"=.",
    "option": r"-[^*?]*+[*?]",
    "query": r"[^*?]*+\?\w",
    "brackets": r"[^*?\[]++\[.*\]",
    "parenthesis": r"[\w./-]*/\(",
    "backslash": r"[A-Za-z]:\\",
}
"""Kinds of word that a shell may change or refuse, although they are meant as they stand."""
_BARE_GROUP = lazy(r"(?m)^[^#\n]*?(?<!\bthen)(?<!\bdo)(?<!\belse)(?<!\bif)(?<=[\w-]) \((?![()])")
_HAZARD = lazy("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _HAZARDS.items()))


def quoting_hazard(written: str) -> str:
    """Why an unquoted word needs quotes, such as "query" for `a?b=1`; "" if it does not."""
    if "`" in written and "<<" not in written and "`" in _LITERAL.sub(r"\1", written):
        return BACKTICKS
    found = _HAZARD.match(written)
    if found and found.lastgroup != "backslash":
        found = _HAZARD.match(_QUOTED.sub("q", written))
    return (found.lastgroup or "") if found else ""


@memoized(4096)
def normal_form(command: Command) -> str:
    """The command on one line, with 0 for each number and a marker for each quoting hazard."""
    names = [variable.partition("=")[0] + "=" for variable in command.variables]
    text = _NUMBER.sub("0", " ".join(" ".join([*names, *command.words]).split())[:MAX_FORM])
    if command.dialect != "posix" or not _SPECIAL.search("".join(command.written[1:])):
        return text
    operands = () if command.program in ("[", "[[") else command.written[1:]
    marks = {UNQUOTED + kind for kind in map(quoting_hazard, operands) if kind}
    words = (word for word in command.words[1:] if word not in operands)
    marks |= {QUOTED + kind for kind in map(quoting_hazard, words) if kind}
    return " ".join([text, *sorted(marks)])


def has_bare_group(line: str) -> bool:
    if "(" not in line:
        return False
    return bool(_BARE_GROUP.search(_QUOTED.sub("q", line.partition("<<")[0])))


def normal_word(word: str) -> str:
    """The word as it appears in a normal form."""
    return _NUMBER.sub("0", word)


def has_sign(sign: Sign, form: str) -> bool:
    """Whether a command with this normal form has the sign."""
    if not sign.word:
        return f"{form} ".startswith(f"{sign.start} ")
    if sign.word not in form or f" {sign.start} " not in f"  {form} ":
        return False
    word = re.escape(sign.word)
    return bool(re.search(rf"(?<![\w-]){word}(?![\w:/-])|\s{word}:", form))


def cues_of_sign(sign: Sign) -> set[str]:
    """The cues that every line with this sign has, and few other lines do.

    Sets can be compared by checksums, so a hook rules a line out without the store or its text.
    """
    if sign.start == ANYWHERE:
        return loose_cues(sign.word)
    return {*_RUN.findall(f"{sign.start} {sign.word}")} if sign.word else {f"^ {sign.start}"}


def cues_of_line(line: str) -> set[str]:
    """The line's cues: each prefix of each command's normal form, and each word in it."""
    cues = loose_cues(line := plain(line))
    for each in [*map(normal_form, split(line)), *[BARE_GROUP] * has_bare_group(line)]:
        cues.update(_RUN.findall(each), accumulate(each.split(" "), "{} {}".format, initial="^"))
    return cues


def loose_cues(text: str) -> set[str]:
    """Cues that ignore quotes, case and version numbers, with one for each short option."""
    cues = {"~+"} if "+" in text else set()
    for spelling in {text, text.replace("'", "").replace('"', "").replace("\\", "")}:
        for run in set(_RUN.findall(spelling.lower())):
            if run[0] == "-" and run[1:].isalpha():
                cues.update(f"~-{letter}" for letter in run[1:])
            elif word := run.rstrip("0123456789"):
                cues.add(f"~{word}")
    return cues
