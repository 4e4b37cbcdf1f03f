"""Applies a fix to the current command, where that is mechanical and harmless."""

import shlex
from difflib import SequenceMatcher

from wellworn.lessons.fixes.forms import quoting_hazard
from wellworn.model.fix import Fix
from wellworn.shell import Command, head_length, name, split

_CUT = "…"


def corrected_words(fix: Fix, command: Command) -> list[str] | None:
    """The command's words with the fix applied, quoted; None unless that is mechanical."""
    if len(fix.changes) != 1 or fix.hold or fix.varies:
        return None
    change = fix.changes[0]
    if change.kind == "quote":
        words = [_quoted(word, quoting_hazard(change.target)) for word in command.written]
    elif change.kind == "replace" and _CUT not in change.old + change.new:
        old, new = split(change.old), split(change.new)
        words = _edited(old[0], new[0], command) if len(old) == len(new) == 1 else []
    else:
        return None
    if not words or words == [*command.written]:
        return None
    from wellworn.steps.harm import harm_of_command  # a hook seldom gets this far

    return None if harm_of_command(" ".join([*command.variables, *words])) else words


def corrected_line(fix: Fix, line: str, command: Command) -> str | None:
    """The whole line, with the fix applied to this one of its commands."""
    if not (words := corrected_words(fix, command)) or not command.spans:
        return None
    start, end = command.spans[0][0], command.spans[-1][1]
    if line[start:end].split() != " ".join(command.written).split():
        return None  # a redirect stands among its words
    return f"{line[:start]}{' '.join(words)}{line[end:]}"


def _quoted(written: str, kind: str) -> str:
    """The word in single quotes, unless it has a variable or quotes that this would change."""
    is_literal = not any(mark in written for mark in "$`'\"~{")
    return f"'{written}'" if is_literal and kind and quoting_hazard(written) == kind else written


def _edited(old: Command, new: Command, present: Command) -> list[str]:
    """Apply the edit from `old` to `new` to `present`, if it changed only program or option."""
    matcher = SequenceMatcher(None, old.words, new.words, autojunk=False)
    edits = [edit[1:] for edit in matcher.get_opcodes() if edit[0] != "equal"]
    first = edits[:1] if edits and edits[0][0] < max(head_length(old), 1) else edits
    if len(first) != 1:
        return []
    start, end, since, until = first[0]
    removed, added = old.words[start:end], new.words[since:until]
    if all(word.startswith("-") for word in (*removed[:1], *added)):
        at = _place_of_option(old, start, removed, present) if len(edits) == 1 else None
    else:
        # Another program takes other options, but a wrapper passes them on.
        is_wrapper = name(old) == name(new) or not removed or not added
        is_head = end <= max(head_length(old), 1) and until <= head_length(new)
        known = end + (not removed or not added)  # a wrapper is known by what it wraps
        is_same = present.words[:known] == old.words[:known]
        at = start if is_head and is_same and (is_wrapper or len(edits) == 1) else None
    if at is None or (added[:1] and not removed and added[0] in present.words):
        return []
    return [*present.written[:at], *map(shlex.quote, added), *present.written[at + len(removed) :]]


def _place_of_option(
    old: Command, start: int, removed: tuple[str, ...], present: Command
) -> int | None:
    """The index in `present` of the removed words, or at which to insert a new option."""
    if not removed and present.words[:start] == old.words[:start]:
        return start
    if name(present) != name(old):
        return None
    if not removed:
        return len(present.words) if start == len(old.words) and "--" not in present.words else None
    places = range(len(present.words))
    return next((at for at in places if present.words[at : at + len(removed)] == removed), None)
