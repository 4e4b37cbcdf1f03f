"""A project's own instructions to its agents. What they say needs no advice, and outranks it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from wellworn.lessons.fixes.commands import split_template
from wellworn.model.fix import Fix
from wellworn.shell import Command, name, purpose
from wellworn.text.sentences import CODE_SPAN
from wellworn.text.slots import SLOT

if TYPE_CHECKING:
    from wellworn.model.procedure import Procedure, ProcedureStep

_Words = tuple[str, ...]

# The patterns are texts, compiled on first use: most hooks never reach them.
_CLAUSE_END = r"\n|[.;:!?](?=\s|$)|, (?=(?:use|run|prefer|always)\b)|\bbut\b|—| - "
_FORBIDS = (
    r"\b(?:never|do not|don't|must not|avoid|not|instead of|rather than|no longer)"
    r"(?: ever)?(?: (?:use|run|call|invoke|using|running))? (.+)"
)
_ONLY_SOMETIMES = r"\b(?:without|before|until|unless|while|when|if|after|on|in|from|against)\b"
# Programs that do one job. A project that names one of them has chosen it over the others.
_RIVALS = (
    frozenset({"npm", "pnpm", "yarn", "bun"}),
    frozenset({"pip", "uv", "poetry", "pipenv", "pdm"}),
    frozenset({"make", "just", "task", "mise"}),
)
_SAME_JOB = {"add": "install", "i": "install", "ci": "install", "sync": "install"}


class ProjectInstructions:
    """The texts of files such as CLAUDE.md, against which lessons are checked."""

    def __init__(self, texts: Sequence[str], unread: Sequence[str] = ()) -> None:
        """Texts that this agent has not read can go against a lesson, but do not hold one."""
        self._text = _joined(texts)
        self._all = f"{self._text}\n\n{_joined(unread)}"

    def covers_or_forbids(self, lesson: Procedure | Fix) -> bool:
        """Whether they hold the lesson already, or say otherwise."""
        if str(lesson.id) in self._text:  # it was exported to them
            return True
        if isinstance(lesson, Fix):
            return self._covers_or_forbids_fix(lesson)
        steps = [step for step in lesson.steps if not step.optional]
        if lesson.kind == "caution":
            return False  # it warns against its steps, so finding them here is no repetition
        commands = [command for step in steps for command in _step_commands(step)]
        return any(map(self._forbids, commands)) or self._covers(steps, lesson.warnings)

    def _covers_or_forbids_fix(self, fix: Fix) -> bool:
        """Whether they forbid its remedy, or give it in one section with its error or command."""
        written = [change.new for change in fix.changes if change.kind == "advice"]
        remedies = [f"`{line}`" for line in fix.commands] + written
        if any(self._forbids(command) for each in remedies for command in _commands(each)):
            return True
        signs = [sign for sign in (_flat(fix.command), _flat(fix.error)) if sign.strip()]
        return bool(remedies) and any(
            any(sign in section for sign in signs) and all(_says(section, r) for r in remedies)
            for section in map(_flat, re.split(r"\n#+ ", self._text))
        )

    def _covers(self, steps: list[ProcedureStep], warnings: list[str]) -> bool:
        """Whether they give every step and warning, but for steps that only read or edit a file."""
        text, telling = self._flat_text, [s for s in steps if s.kind not in ("edit", "read")]
        return (
            bool(telling)
            and all(
                _flat(s.action) in text or _has_each(text, split_template(s.command))
                for s in telling
            )
            and all(_says(text, warning) for warning in warnings)
        )

    def _forbids(self, command: Command) -> bool:
        """Whether they forbid the command, or name another program for its job."""
        words = _words(command)
        if any(_is_case_of(words, forbidden) for forbidden in self._forbidden):
            return True
        program, job = _job(command)
        rivals = next((family for family in _RIVALS if program in family), frozenset())
        chosen = {other for other, its_job in self._jobs if its_job == job and other in rivals}
        return bool(job and chosen) and program not in chosen

    @cached_property
    def _flat_text(self) -> str:
        return _flat(self._text)

    @cached_property
    def _forbidden(self) -> list[_Words]:
        clauses = re.split(_CLAUSE_END, self._all)
        rules = filter(None, (re.search(_FORBIDS, clause) for clause in clauses))
        return [words for rule in rules for words in _named(rule[1]) if words]

    @cached_property
    def _jobs(self) -> set[tuple[str, str]]:
        programs = "|".join(sorted(program for family in _RIVALS for program in family))
        lines = re.findall(rf"(?m)(?:`|^[ \t$]*|&& )((?:{programs}) [^`\n]+)", self._all)
        return {_job(command) for line in lines for command in split_template(line)[:1]}


def _joined(texts: Sequence[str]) -> str:
    return "\n\n".join(texts).lower().replace("**", "").replace("\\\n", "").replace("’", "'")


def _named(rule: str) -> Iterator[_Words]:
    """The commands that a prohibition opens with. One with a condition forbids nothing outright."""
    if re.search(_ONLY_SOMETIMES, CODE_SPAN.sub("", rule).replace("in this", "")):
        return
    if listed := re.match(rf"(?:{CODE_SPAN.pattern}(?:,? or |,? and |, |/)?)+", rule):
        yield from (
            _words(c) for code in CODE_SPAN.findall(listed[0]) for c in split_template(code)
        )
    elif any(
        (first := re.split(r"[ ,)]", rule)[0]) in family - {"make", "just"} for family in _RIVALS
    ):
        yield (first,)


def _is_case_of(words: _Words, forbidden: _Words) -> bool:
    return words[:1] == forbidden[:1] and set(forbidden) <= set(words)


def _job(command: Command) -> tuple[str, str]:
    program, *rest = name(command).lower().split() or [""]
    job = " ".join(word for word in rest if word not in ("run", "pip"))
    return program, _SAME_JOB.get(job, job)


def _step_commands(step: ProcedureStep) -> list[Command]:
    return _commands(step.action) if step.kind == "text" else split_template(step.command)


def _commands(words: str) -> list[Command]:
    """Those in somebody's own words, which may also be a command with no backticks."""
    quoted = [code for line in words.splitlines() for code in CODE_SPAN.findall(line)]
    return [
        command
        for code in quoted or [words.removeprefix("Run ")]
        for command in split_template(code)
    ]


def _words(command: Command) -> _Words:
    return tuple(word.lower().removeprefix("./") for word in command.words)


def _says(flat_text: str, words: str) -> bool:
    """Whether the text has these words, or else each command that they quote."""
    return _flat(words) in flat_text or ("`" in words and _has_each(flat_text, _commands(words)))


def _has_each(flat_text: str, commands: list[Command]) -> bool:
    """Whether the text has each of the commands, up to their options."""
    telling = [command for command in commands if purpose(command) != "setup"]
    return bool(telling) and all(_flat(_core(command)) in flat_text for command in telling)


def _core(command: Command) -> str:
    """The command without slots, and without last one-letter flags, which only tune the output."""
    words = [word for word in command.words if not SLOT.search(word)]
    while len(words) > 1 and re.fullmatch(r"-[a-zA-Z]{1,2}", words[-1]):
        words.pop()
    return " ".join(words)


def _flat(text: str) -> str:
    """Words alone, between spaces, so that markup and line breaks make no difference."""
    words = re.findall(r"[\w-]+(?:[.:/][\w-]+)*", text.lower())
    return f" {' '.join(words)} "
