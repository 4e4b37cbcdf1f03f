"""Whether an error, or what the agent said of it, points to the step that followed."""

import re
from collections.abc import Iterable

from wellworn.lessons.fixes.failure import named_values
from wellworn.shell import Command, name, purpose
from wellworn.steps.errors import Signature
from wellworn.text.paths import path_parts
from wellworn.text.words import parts, terms

_GIVES_A_CAUSE = re.compile(
    r"(?i)\b(?:because|since|needs?|must|ha(?:s|ve) to|requires?|forgot|missing|stale|outdated"
    r"|out of date|(?:is|are|was|were|has|have)(?:n['’]t| not)|not (?:yet|running|installed)"
    r"|(?<= )first[.,:]|(?:auto-?)?fix|retry|try again)"
)
_FEW_ARGUMENTS = 8
_ANY_ERROR = frozenset(terms("error failed failure run running test command file found code exit"))


def topic(text: str) -> set[str]:
    """The stems of a text's words, less those that any error has."""
    return {term for term in terms(text) if len(term) > 2 and not term.isdigit()} - _ANY_ERROR


def gives_a_cause(note: str) -> bool:
    return bool(_GIVES_A_CAUSE.search(note))


def error_points_to(error: Signature, failed: Command, step: Command) -> bool:
    """Whether the step deals with something that the error names."""
    values = {value.lower() for value in named_values(error)}
    values |= {piece for value in values for piece in path_parts(value.replace(":", "/"))}
    given = [word.lower() for word in (*step.words[1:], *step.variables) if " " not in word]
    pieces = {piece for word in given for piece in (word, *re.split(r"[/\\=<>@]", word)[-2:])}
    if any(len(value) > 2 for value in values & pieces):
        return True
    if error.lacks_something and any(len(v) > 3 and v in word for v in values for word in given):
        return True  # a package is often called a little more than its module
    if len(given) > _FEW_ARGUMENTS:  # of many files, one shares a word with any error
        return False
    if step.words and "/" in step.words[0]:  # a project's script is named after what it does
        given.append(step.program)
    shared = topic(" ".join(given)) & (topic(error.line) - topic(" ".join(failed.words)))
    return any(len(term) > 3 for term in shared)


def is_fixer(failed: Command, step: Command) -> bool:
    """Whether the step is the failed check's fixing form, such as the same with `--fix`."""
    if purpose(failed) != "check" or name(failed).split()[:1] != name(step).split()[:1]:
        return False
    new = {part for word in step.words if word not in failed.words for part in parts(word)}
    only_checked = any(
        word in ("--check", "-check") for word in failed.words if word not in step.words
    )
    is_twin = set(parts(name(failed))) <= set(parts(name(step)))
    return is_twin and (
        only_checked or not new.isdisjoint(["fix", "write", "apply", "autocorrect"])
    )


def agent_points_to(error: Signature, notes: Iterable[str]) -> bool:
    """Whether the agent, before it acted, spoke of the error or gave a cause."""
    about = topic(error.line)
    return any(gives_a_cause(note) or about & topic(note) for note in notes)
