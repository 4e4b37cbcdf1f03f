"""The few words that mended a query, or any other long argument of a tool."""

import re
from difflib import SequenceMatcher

from wellworn.learn.fixes.comparing import MAX_SHOWN, edits, likeness, shortened_command, tokens
from wellworn.model.episode import Step
from wellworn.model.fix import Change
from wellworn.steps.errors import Signature
from wellworn.text.words import parts

MIN_WORDS, MAX_WORDS = 3, 200
MAX_CHANGED = 4
"""With more words changed than this, it is another query."""

SAME_TEXT = 0.75

_WORD = re.compile(r"'[^']*'|[\w.]+|\S")


def rewording(key: str, failed: Step, retry: Step, error: Signature) -> Change | None:
    """The few words replaced in a query; None unless the error names one that was taken out."""
    texts = [step.input.get(key) for step in (failed, retry)]
    old, new = ([*_WORD.finditer(text)] if isinstance(text, str) else [] for text in texts)
    if not all(MIN_WORDS <= len(words) <= MAX_WORDS for words in (old, new)):
        return None
    matcher = SequenceMatcher(None, [w[0] for w in old], [w[0] for w in new], autojunk=False)
    edits = [edit for edit in matcher.get_opcodes() if edit[0] != "equal"]
    removed = [old[start:end] for _, start, end, _, _ in edits if end > start]
    added = [new[start:end] for _, _, _, start, end in edits if end > start]
    if len(removed) != 1 or len(added) != 1 or max(map(len, removed + added)) > MAX_CHANGED:
        return None
    was, now = (w[0].string[w[0].start() : w[-1].end()] for w in removed + added)
    named = {part for value in error.values for part in parts(value)}
    is_literal = "'" in was + now  # a value of the task's own
    is_query = " " in old[0].string
    if is_literal or not is_query or named.isdisjoint(parts(was)):
        return None
    return Change("reword", now, was, key)


def rewriting(key: str, failed: Step, retry: Step) -> Change | None:
    """A long text, such as a script, as it failed and as it worked, if it is still the same one."""
    old, new = (step.input.get(key) for step in (failed, retry))
    if not (isinstance(old, str) and isinstance(new, str)) or len(old) < MAX_SHOWN:
        return None
    is_code = any(mark in old for mark in ";{}")
    changed = [token for edit in edits(tokens(old), tokens(new)) for token in edit.added]
    if not (is_code and changed and likeness(old, new) >= SAME_TEXT):
        return None
    return Change("reword", shortened_command(new, changed), shortened_command(old, changed), key)
