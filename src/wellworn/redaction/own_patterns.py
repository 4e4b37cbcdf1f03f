"""Runs the patterns of the `redact` setting under a time limit, since a repository may set them.

`re` cannot be interrupted, so a pattern that could backtrack is matched in a process of its own,
which ends itself when its time is up.
"""

import json
import os
import re
import sys
import threading
import weakref
from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING

from wellworn.errors import InputError
from wellworn.redaction.values import Span

if TYPE_CHECKING:
    from subprocess import Popen

MAX_PATTERNS = 200
MAX_CHARACTERS = 2_000
SECONDS = 2.0
"""What the patterns may take beyond an allowance that grows with the text."""

# With no choice to go back on but at its very end, a pattern's time is in step with the text.
_QUICK = re.compile(
    r"(?:\\.|\[\^?(?:\\.|[^\]\\])++\]|(?<!\))\{\d{1,2}\}|\(\?(?:i\)|<?[=!]|:)|[^\\\[{*+?|])*+"
    r"(?:(?<!\))(?:[*+]|\{\d{1,2},\d*\}))?"
)
_LONGEST_QUICK = 48
_MAX_QUICK = 10
_MATCHER = """
import faulthandler, json, re, sys, time
patterns, left = json.loads(input())
for line in sys.stdin:
    text = json.loads(line)
    left += 1e-3 + 1e-5 * len(text)
    faulthandler.dump_traceback_later(max(left, 1e-3), exit=True)
    start = time.process_time()
    spans = [match.span() for each in patterns for match in re.finditer(each, text)]
    left -= time.process_time() - start
    faulthandler.cancel_dump_traceback_later()
    print(json.dumps(spans), flush=True)
"""


class OwnPatterns:
    def __init__(self, patterns: Iterable[str]) -> None:
        given = list(dict.fromkeys(patterns))
        if len(given) > MAX_PATTERNS:
            raise InputError(f"`redact` has {len(given):,} patterns; the most is {MAX_PATTERNS}")
        compiled = [_compiled(pattern) for pattern in given]
        short = (each for each in compiled if len(each.pattern) <= _LONGEST_QUICK)
        self._quick = [each for each in short if _QUICK.fullmatch(each.pattern)][:_MAX_QUICK]
        self._others = [each.pattern for each in compiled if each not in self._quick]
        self._matchers: dict[int, Popen[str]] = {}  # by process: a fork must not share one
        self._lock = threading.Lock()

    def spans(self, text: str) -> list[Span]:
        """All that the patterns match. Raises InputError if they take too long."""
        found = [match.span() for pattern in self._quick for match in pattern.finditer(text)]
        return found + self._matched_apart(text) if self._others else found

    def _matched_apart(self, text: str) -> list[Span]:
        with self._lock:
            matcher = self._matchers.pop(os.getpid(), None) or self._started()
            if not (answer := _ask(matcher, text)):
                _stop(matcher)
                raise InputError(
                    f"a `redact` pattern takes too long: {self._named():.300}. Simplify it, in "
                    "the project's .wellworn.toml or in your settings.toml"
                )
            self._matchers[os.getpid()] = matcher  # not after an interrupt: it is a text behind
        return [(start, end) for start, end in json.loads(answer)]

    def _named(self) -> str:
        return " or ".join(f"'{pattern}'" for pattern in self._others)

    def _started(self) -> "Popen[str]":
        from subprocess import DEVNULL, PIPE, Popen

        command = [sys.executable, "-I", "-S", "-c", _MATCHER]
        matcher = Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, text=True)
        weakref.finalize(self, _stop, matcher)
        print(json.dumps([self._others, SECONDS]), file=matcher.stdin)
        return matcher


def _ask(matcher: "Popen[str]", text: str) -> str:
    with suppress(OSError):
        print(json.dumps(text), file=matcher.stdin, flush=True)
    return matcher.stdout.readline() if matcher.stdout else ""


def _stop(matcher: "Popen[str]") -> None:
    with suppress(OSError), matcher:  # which closes its pipes and waits for it
        matcher.kill()


def _compiled(pattern: str) -> re.Pattern[str]:
    try:
        if len(pattern) > MAX_CHARACTERS:
            raise ValueError(f"it is longer than {MAX_CHARACTERS:,} characters")
        return re.compile(pattern)
    except (re.error, OverflowError, RecursionError, ValueError) as error:
        raise InputError(f"the redaction pattern {pattern!r:.200} is not valid: {error}") from error
