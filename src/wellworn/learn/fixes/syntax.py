"""Remedies for a line that the shell could not parse. Whole lines are compared, not commands."""

import re
from collections.abc import Sequence

from wellworn.learn.fixes.attempts import Attempt, CausalLink, Remedy
from wellworn.learn.fixes.comparing import likeness, shortened_command, tokens
from wellworn.lessons.fixes.failure import has_inline_text
from wellworn.model.fix import Change
from wellworn.shell import Command
from wellworn.steps import files
from wellworn.steps.errors import Signature

SAME_LINE, SURELY_THE_SAME = 0.35, 0.6
_SOON = 3
_SYNTAX = frozenset(["$(", "do", "done", "then", "fi", "bash", "sh", "pwsh", "powershell", "EOF"])
_OPENING_MOVE = re.compile(r"\s*cd \S+\s*(?:&&|;|\n)\s*")


def respelled(span: Sequence[Attempt], error: Signature) -> Remedy | None:
    """The remedy, if much the same line then got through in another syntax or another shell."""
    found = (
        _respelled(span[0], later, error) for later in span[1:] if later.commands and later.passed
    )
    return max(filter(None, found), key=lambda remedy: remedy.closeness, default=None)


def moved_to_a_file(span: Sequence[Attempt], failed: Command) -> Remedy | None:
    """The remedy, if the text that the command was given then got through as a file."""
    written: list[str] = []
    for later in [each for each in span[1:] if not each.only_looks][:_SOON]:
        written += map(files.base_name, files.whole_files(later.step))
        for retry in later.commands if later.passed and not files.is_file_tool(later.step) else ():
            reads_it = any(word.endswith(file) for word in retry.words[1:] for file in written)
            is_the_job = retry.program.rstrip("3") in " ".join(failed.words)
            if reads_it and is_the_job and not has_inline_text(retry):
                given = (re.sub(r"\S*[/\\](?=[^/\\]+$)", "…/", word) for word in retry.words)
                change = Change(
                    "file", shortened_command(" ".join(given)), shortened_command(failed.text)
                )
                return Remedy((change,), ("file",), "sole_cause", (later.index,))
    return None


def _joined(attempt: Attempt) -> str:
    """Its line without an opening `cd` or comments, and with `;` for the ends of lines."""
    text = _OPENING_MOVE.sub("", attempt.failure.command.replace("\\\n", " "), 1)
    lines = (line.strip() for line in text.splitlines())
    joined = "; ".join(line for line in lines if line and not line.startswith("#"))
    return re.sub(r"(\bdo|\bthen|\belse|['{(|&]);", r"\1", joined)


def _respelled(failure: Attempt, later: Attempt, error: Signature) -> Remedy | None:
    old, new = _joined(failure), _joined(later)
    closeness = likeness(old, new)
    if closeness < SAME_LINE:
        return None
    changes = []
    if later.step.action != failure.step.action:
        changes.append(Change("argument", later.step.action, failure.step.action, "tool"))
    before, after = set(tokens(old)), tokens(new)
    added = [t for t in dict.fromkeys(after) if t not in before and (t in _SYNTAX or t[:2] == "--")]
    gone = [token for token in tokens(error.line) if token in before and token not in after]
    if not changes and (
        added or (gone and closeness >= SURELY_THE_SAME) or (closeness > 0.8 and old != new)
    ):
        added = added or [token for token in dict.fromkeys(after) if token not in before]
        about = gone or [t for t in tokens(error.line) if t in before][:2]
        changes.append(
            Change("replace", shortened_command(new, added), shortened_command(old, about))
        )
    link: CausalLink = "sole_cause" if closeness >= SURELY_THE_SAME else "possible_cause"
    features = ("respell", *(f"-{token}" for token in gone[:1]), *(f"+{t}" for t in added[:3]))
    return Remedy(tuple(changes), features, link, (later.index,), closeness) if changes else None
