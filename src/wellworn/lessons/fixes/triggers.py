"""Compares an error with a fix's trigger, and gives the index keys for looking fixes up."""

from collections.abc import Iterator
from difflib import SequenceMatcher

from wellworn.lessons.fixes.failure import FAILS, Failure
from wellworn.model.fix import Fix, Trigger
from wellworn.shell import name
from wellworn.steps.errors import Signature, signature
from wellworn.steps.errors.signature import ErrorToken
from wellworn.text.slots import SLOT, bound

ROOT = "<project root>"
SAME_WORDING = 0.8
"""The share of tokens that two lines have in common when they are one message."""
MAX_KEY = 200
ANY_ERROR, ANY_COMMAND = "written", "sign"
"""The keys of the fixes that may answer any line, and of those that have signs."""


def key_of(trigger: Trigger) -> str:
    if trigger.cause:
        return f"cause {trigger.cause} {trigger.command * (trigger.cause == FAILS)}"[
            :MAX_KEY
        ].strip()
    return f"error {signature(trigger.error).family}"[:MAX_KEY]


def keys_of_fix(fix: Fix) -> set[str]:
    """The fix's index keys. One without triggers may match any error, by part of a line."""
    keys = {key_of(trigger) for trigger in fix.triggers} or {ANY_ERROR}
    return keys | ({ANY_COMMAND} if fix.signs else set())


def keys_of_failure(failure: Failure) -> set[str]:
    """The index keys of every fix that may match the failure."""
    keys = {ANY_ERROR, ANY_COMMAND}
    for error in failure.errors:
        keys |= {f"error {family}"[:MAX_KEY] for family in error.candidate_families}
        if cause := failure.cause(error):
            keys.add(key_of(Trigger(cause=cause[0])))
        elif told := failure.cause_without_command(error):
            keys.add(key_of(Trigger(cause=told)))
    return keys | {key_of(Trigger(cause=FAILS, command=name(c))) for c in failure.blamed(None)}


def same_message(known: Signature, seen: Signature) -> bool:
    """Whether the two lines differ only in their values."""
    return _pairs(known, seen) is not None


def values_in(known: Signature, error: Signature) -> dict[str, str] | None:
    """The values that `error` has in the slots of `known`; None if it is another error."""
    if (pairs := _pairs(known, error)) is None:
        return None
    present, values = dict(pairs), dict[str, str]()
    for token in (each for each in known.tokens if each.is_value):
        other = present.get(token)
        slots = bound(token.text, _from_the_root(other.text, token.text)) if other else None
        if slots is not None:
            values = slots | values
        elif not (SLOT.fullmatch(token.text) or (other and other.plain == token.plain)):
            return None
    return values


def _from_the_root(path: str, known: str) -> str:
    """`path` from the first folder of `known` on: a fix's paths are relative to the project."""
    top, is_path, _ = known.partition("/")
    at = path.find(f"/{top}/") if is_path and top and path.startswith("/") else -1
    return path[at + 1 :]


def _pairs(known: Signature, seen: Signature) -> list[tuple[ErrorToken, ErrorToken]] | None:
    """The aligned tokens of two errors; None if they are different messages."""
    if known.exception and known.family == seen.family == known.exception:
        return []
    differ = known.exception and seen.exception and known.exception != seen.exception
    if differ and (known.is_code_bug or seen.is_code_bug):
        return None
    sizes = len(known.tokens), len(seen.tokens)
    needed = SAME_WORDING * sum(sizes) / 2
    pairs = list(_aligned(known.tokens, seen.tokens)) if min(sizes) >= needed else []
    if not pairs or len(pairs) < needed:
        return None
    return pairs if _decisive(known) == _decisive(seen) else None


def _decisive(error: Signature) -> set[str]:
    """The numbers and negations, which make two errors differ however much else they share."""
    return {word for word in error.words if word.isdigit() or word in ("not", "no")}


def _aligned(
    known: tuple[ErrorToken, ...], seen: tuple[ErrorToken, ...]
) -> Iterator[tuple[ErrorToken, ErrorToken]]:
    def shape(tokens: tuple[ErrorToken, ...]) -> list[str]:
        return ["" if token.is_value else token.plain.removesuffix("s") for token in tokens]

    matcher = SequenceMatcher(None, shape(known), shape(seen), autojunk=False)
    for operation, i, end, j, stop in matcher.get_opcodes():
        for one, other in zip(known[i:end], seen[j:stop], strict=False):
            if operation == "equal" or SLOT.search(one.text):
                yield one, other
