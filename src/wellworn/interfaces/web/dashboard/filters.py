"""The Jinja filters that put values into words."""

import json
import re
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from difflib import unified_diff
from itertools import groupby
from textwrap import dedent
from typing import Any

from markupsafe import Markup, escape

from wellworn.browsing.lists import MAX_COUNTED
from wellworn.curation.actions import outline
from wellworn.interfaces.web.dashboard import diagram
from wellworn.lessons import rule_wording
from wellworn.lessons.content import Content
from wellworn.lessons.fixes.forms import BACKTICKS, BARE_GROUP, QUOTED, UNQUOTED
from wellworn.lessons.fixes.wording import abbreviated_pair, remedy_text
from wellworn.model.fact import value_text
from wellworn.model.fix import Fix, Sign
from wellworn.model.ids import short_id
from wellworn.model.instant import now
from wellworn.model.procedure import Procedure, ProcedureStep
from wellworn.text.plain import counted, head_and_tail, one_line

_CODE = re.compile(r"`` (.{1,2000}?) ``|`([^`\n]{1,2000})`")
_OPTION = re.compile(r"(?<= )--?[a-z][a-z-]{0,20}", re.IGNORECASE)
_UNITS = (("day", 86_400), ("hour", 3_600), ("minute", 60))
_GIST, _SHORTEST_HEADLINE, _HEADLINE = 48, 25, 130  # characters
_RELATIVE_FOR = 14 * 86_400
"""An older time reads better as a date."""
_HAZARDS = {
    "equals": "===",
    "option": "--include=*.py",
    "query": "items?page=2",
    "brackets": "package[extra]",
    "parenthesis": "app/(group)",
    "backslash": r"C:\folder",
}
"""An example of each kind of word that a shell may change or refuse."""


def prose(text: str) -> Markup:
    """The text, with what stands in backticks set as code. No other markup is honoured."""
    pieces, end = [], 0
    for match in _CODE.finditer(text):
        pieces += [escape(text[end : match.start()]), _code(match[1] or match[2])]
        end = match.end()
    return Markup().join([*pieces, escape(text[end:])])


def _code(command: str) -> Markup:
    """A command as HTML code. A line may not break after an option's dash."""
    unbroken = _OPTION.sub(r'<span class="unbroken">\g<0></span>', str(escape(command)))
    return Markup("<code>{}</code>").format(Markup(unbroken))


def gist(step: ProcedureStep) -> Markup:
    """A step in a few words: its command, if it has one."""
    if step.command:
        return Markup("<code>{}</code>").format(one_line(step.command, _GIST))
    return escape(one_line(step.action.replace("`", ""), _GIST))


def remedy_line(fix: Fix) -> str:
    """The remedy in one line, to stand under the error."""
    if (change := fix.changes[0]).kind == "replace" and len(fix.changes) == 1 and not fix.tool:
        old, new = abbreviated_pair(change.old, change.new)
        return f"`` {old} `` failed, and `` {new} `` worked."
    return one_line((remedy_text(replace(fix, note="")) or remedy_text(fix)).partition("\n`")[0])


def commands_with(sign: Sign) -> str:
    """The commands that have a sign, in words."""
    if sign.start == BARE_GROUP:
        return "a command with `(…)` as an argument"
    which = f"`{sign.start}`" if sign.start else "any command"
    for mark, quoting in ((UNQUOTED, "an unquoted"), (QUOTED, "a quoted")):
        if sign.word.startswith(mark):
            if (kind := sign.word.removeprefix(mark)) == BACKTICKS:
                return f"{which} with {quoting} pair of backticks"
            return f"{which} with {quoting} word like `{_HAZARDS.get(kind, kind)}`"
    return f"{which} with `{sign.word}`" if sign.word else f"a command that starts with {which}"


def origin(lesson: Procedure | Fix) -> str:
    """How the lesson was made. A compiled graph is stored as "written", but says so here."""
    match lesson:
        case Procedure(origin="written", graph={"provenance": {"demonstrations": [_, *more]}}):
            return f"Compiled from {counted(1 + len(more), 'demonstration')}"
    return lesson.origin.capitalize()


def headline(request: str) -> str:
    """The request's first line; if that is very short, the start of the whole."""
    first = request.strip().partition("\n")[0]
    return one_line(first if len(first) >= _SHORTEST_HEADLINE else request, _HEADLINE)


def passages(text: str) -> list[tuple[bool, str]]:
    """Runs of lines, each with whether it is indented as code."""
    runs = groupby(text.splitlines(), lambda line: line.startswith("    "))
    return [(is_code, dedent("\n".join(lines))) for is_code, lines in runs]


def sentence(text: str) -> str:
    ending = "" if text.endswith((".", "?", "!")) else "."
    return f"{text[:1].upper()}{text[1:]}{ending}"


def when(moment: datetime) -> Markup:
    exact = f"{moment:%Y-%m-%d %H:%M} UTC"
    tag = Markup('<time datetime="{}" title="{}">{}</time>')
    return tag.format(moment.isoformat(timespec="seconds"), exact, _ago(moment))


def _ago(moment: datetime) -> str:
    seconds = now().timestamp() - moment.timestamp()
    if not -60 < seconds < _RELATIVE_FOR:
        return f"{moment.day} {moment:%b %Y}"
    spans = (f"{counted(int(seconds // size), u)} ago" for u, size in _UNITS if seconds >= size)
    return next(spans, "just now")


def differences(old: Content, new: Content) -> list[tuple[str, str]]:
    """The lines that changed and those around them, each with its sign: +, -, a space or @."""
    lines = list(unified_diff(outline(old), outline(new), lineterm="", n=2))[3:]
    return [(line[0], "⋯" if line[0] == "@" else line[1:]) for line in lines]


FILTERS: dict[str, Callable[..., Any]] = {
    "capped": lambda n: f"{n - 1:,}+" if n >= MAX_COUNTED else f"{n:,}",
    "commands_with": commands_with,
    "counted": counted,
    "cut": head_and_tail,
    "day": lambda day: f"{day.day} {day:%b}",
    "differences": differences,
    "gist": gist,
    "headline": headline,
    "json": lambda value: json.dumps(value, indent=2, ensure_ascii=False),
    "line": one_line,
    "name": diagram.name_of,
    "number": lambda value: f"{value:,}",
    "origin": origin,
    "passages": passages,
    "prose": prose,
    "remedy": remedy_text,
    "remedy_line": remedy_line,
    "rule_source": rule_wording.source_text,
    "sentence": sentence,
    "short": short_id,
    "times": diagram.times,
    "unfilled": diagram.unfilled,
    "when": when,
    "wording": diagram.wording,
    "written": value_text,
}
