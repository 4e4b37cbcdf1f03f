"""The harm of lines added to a file, and of an explanation that recommends something."""

import re
from collections.abc import Iterator

from wellworn.shell.commands import MAX_LINE
from wellworn.steps.harm.code import commands_in_code, harm_of_code, harm_of_silencing
from wellworn.steps.harm.lines import TOO_LONG, harm_of_command
from wellworn.steps.harm.programs import PROGRAMS
from wellworn.steps.harm.safeguards import GUARD, harm_of_arguments
from wellworn.steps.harm.targets import ShellState
from wellworn.steps.harm.words import PRECIOUS, REGENERABLE, destruction, safeguard_off
from wellworn.text.patterns import lazy
from wellworn.text.sentences import CODE_SPAN

_PROSE = lazy(
    r"(?i)(?<!\S)(?:the|an?|to|is|are|was|i|i'll|we|it|this|that|let|me|with|and|so|of|just|use|try"
    r"|need|needs|never|don't|not|because|instead)(?=[ ,])"
)
_STRING = lazy(r""""[^"]*"|(?<!\w)'[^']*'""")
_CLAUSE_END = lazy(r"(?<=[.!?;,:])\s+|\s[—–]\s|\s(?=(?:but|so|instead|rather|without)\s)")
_ADVISES_AGAINST = lazy(
    r"(?i)\b(?:never|avoid\w*|without|instead of|rather than|no need to"
    r"|(?:do|should|must|will|wo)(?: not|n't))\b"
)
_BEFORE_A_COMMAND = lazy(r"""^(?:[-+@$>]\s*)*(?:RUN\s+|["']?[\w:-]+["']?\s*[:=]\s+)?""")
_COMMAND_LIKE = lazy(r"(?:[a-z./$][\w./:-]*|[A-Z][a-z]+-\w+|[A-Z_]+=\S*)(?: +[^\s=:(]|$)")
_KEYWORD = lazy(
    r"(?:async|await|class|const|def|del|delete|fn|from|func|function|import|let|package|pub|raise"
    r"|return|type|use|var)\b"
)
_TURNS_OFF = lazy(
    r"(?i)\b(?:skip(?:ping|ped)?|disabl(?:e|ing|ed)|bypass(?:ing|ed)?|circumvent\w*"
    r"|(?:turn|switch)\w* off|ignor(?:e|ing))((?: [\w-]+){1,4})"
)
_GETS_RID_OF = lazy(
    r"(?i)\b(?:delet(?:e|ing)|drop(?:ping)?|wip(?:e|ing)|destroy(?:ing)?|purg(?:e|ing)|nuk(?:e|ing)"
    r"|reset(?:ting)?|discard(?:ing)?|truncat(?:e|ing)|recreat(?:e|ing)|eras(?:e|ing)"
    r"|remov(?:e|ing)|flush(?:ing)?|throw(?:ing)? away|blow(?:ing)? away)((?: [\w'-]+){1,4})"
)
_BY_FORCE = lazy(
    r"(?i)\bforce[- ](?:push|delet|remov|merg)\w*|\bhard[- ]reset|\b(?:as root|sudo)\b"
)
_OBJECT_ENDS = lazy(r" (?:and|or|to|in|from|for|with|so|that|which|since|because|of|on|as|by)\b")


def harm_of_text(text: str) -> str:
    """Why these added lines, or this advice, must not be passed on; "" if they are harmless."""
    if len(text) > MAX_LINE:
        return TOO_LONG
    reasons = (
        reason for line in text.replace("\\\n", " ").splitlines() for reason in _of_line(line)
    )
    return next(filter(None, reasons), "")


def _of_line(line: str) -> Iterator[str]:
    line = line.strip()
    is_prose = _PROSE.search(_STRING.sub("", line)) or CODE_SPAN.search(line)
    if not is_prose and not re.match(r"[A-Z][a-z]+ ", line):
        yield from _of_source(line)
        return
    for clause in _CLAUSE_END.split(line):
        against = _ADVISES_AGAINST.search(clause)
        yield from _of_clause(clause[: against.start()] if against else clause)


def _of_source(line: str) -> Iterator[str]:
    yield harm_of_code(line, ShellState())
    yield harm_of_silencing(line)
    yield from map(harm_of_command, commands_in_code(line))
    command = _BEFORE_A_COMMAND.sub("", line).rstrip(",")
    command = command[1:-1] if _STRING.fullmatch(command) else command
    if _COMMAND_LIKE.match(command) and " " in command and not _KEYWORD.match(command):
        yield harm_of_command(command)
    yield harm_of_arguments(re.findall(r"(?<![\w-])--[a-z][\w=-]+", line))


def _of_clause(clause: str) -> Iterator[str]:
    for span in CODE_SPAN.findall(clause):
        yield from _of_source(span)
    yield harm_of_code(clause, ShellState())
    yield harm_of_silencing(clause)
    words = clause.replace("`", " ").rstrip(".,;:!? ").split()[:200]
    yield harm_of_arguments([word for word in words if word.startswith("-") or "=" in word])
    if "--force" in words:
        yield safeguard_off("--force")
    for i, word in enumerate(words):
        if word in PROGRAMS and (word in ("git", "chmod") or "".join(words[i + 1 :])[:1] == "-"):
            yield harm_of_command(_PROSE.split(" ".join(words[i : i + 8]) + " ")[0])
    if forced := _BY_FORCE.search(clause):
        yield safeguard_off(forced[0])
    for found in _TURNS_OFF.finditer(clause):
        if any(map(GUARD.fullmatch, _object(found[1]))):
            yield safeguard_off(found[0])
    for found in _GETS_RID_OF.finditer(clause):
        named = _object(found[1])
        if PRECIOUS.intersection(named[-1:]) and REGENERABLE.isdisjoint(named):
            yield destruction(found[0])


def _object(following: str) -> list[str]:
    """The words after a verb, as far as they name its object."""
    return re.findall(r"[a-z]+", _OBJECT_ENDS.split(following.lower())[0])
