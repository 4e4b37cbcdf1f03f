"""One recovery as a sighting: a key that the same remedy for the same error always gets."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from wellworn.learn.fixes import notes, privacy
from wellworn.learn.fixes.attempts import Recovery
from wellworn.learn.fixes.differences import names
from wellworn.model.failure import is_missing_file
from wellworn.model.fix import Change
from wellworn.model.fix_commands import parsed
from wellworn.text.shell import head_length, name
from wellworn.text.signatures import Signature
from wellworn.text.signatures.slots import ARGUMENTS, NUMBER, SLOT, substituted

IDENTIFYING_WORDS = 6
"""A message with so many fixed words identifies the error; its values are then circumstances."""

_SOMETHING_IS_MISSING = re.compile(
    r"(?i)no such|not found|no module|(?:can|could) ?not find|missing|not (?:set|defined|installed)"
)


@dataclass(frozen=True, slots=True)
class Seen:
    """The detail of a sighting. Its texts have slots, and `values` says what stood in them."""

    error: str
    changes: tuple[Change, ...]
    worked: bool
    values: dict[str, str] = field(default_factory=dict)
    circumstantial: tuple[str, ...] = ()
    """The slots whose values this run alone shows not to matter."""
    exact: str = ""
    command: str = ""
    tool: str = ""
    notes: tuple[str, ...] = ()


def seen(recovery: Recovery, folder: str, said: str, *, private: bool) -> Seen | None:
    error, failed = recovery.error, recovery.span[0]
    arguments = [*failed.step.input.values()] if recovery.command is None else ()
    own = privacy.own_words(error, arguments or _operands(recovery), said) if private else []
    template, values = _template(error, own)
    slots = {value: slot for slot, value in values.items() if len(value) > 2 and value[0] != "-"}
    slots |= {f"{folder}/": "", folder: "."} if len(folder) > 1 else {}
    changes = tuple(_slotted(change, slots, folder) for change in recovery.changes)
    is_edit = changes[0].kind == "edit"
    command = name(recovery.command) if recovery.command else ""
    command = "" if is_edit and not changes[0].target else command
    tool = failed.failure.tool
    if private:
        shared = [privacy.impersonal(change, error) for change in changes]
        if None in shared:
            return None
        return Seen(
            template, tuple(filter(None, shared)), recovery.worked, command=command, tool=tool
        )
    sentences = notes.sentences(a.step.note for a in recovery.span[1:3]) if is_edit else []
    return Seen(
        template,
        changes,
        recovery.worked,
        values,
        tuple(slot for slot in values if _is_circumstance(slot, values[slot], recovery, changes)),
        error.exact,
        command,
        tool,
        tuple(substituted(sentence, slots) for sentence in sentences),
    )


def _operands(recovery: Recovery) -> tuple[str, ...]:
    command = recovery.command
    return command.words[head_length(command) :] if command else ()


def _template(error: Signature, own_words: list[str]) -> tuple[str, dict[str, str]]:
    """The line with a slot for each value, and those values."""
    slots: dict[str, str] = {}
    line, position = "", 0
    for token in error.tokens:
        if token.text and (token.is_value or token.text in own_words):
            if re.fullmatch(r"[\d.,:$-]+", token.text):
                slot = NUMBER
            else:
                slot = slots.setdefault(token.text, f"<name{len(slots) + 1 if slots else ''}>")
            line += error.line[position : token.start] + slot
            position = token.start + len(token.text)
    return line + error.line[position:], {slot: value for value, slot in slots.items()}


def _slotted(change: Change, slots: Mapping[str, str], folder: str) -> Change:
    def general(text: str) -> str:
        return substituted(text.replace(f"{folder}/", "") if len(folder) > 1 else text, slots)

    if change.kind in ("argument", "call", "wait"):
        return change
    return replace(change, new=general(change.new), old=general(change.old))


def _is_circumstance(
    slot: str, value: str, recovery: Recovery, changes: tuple[Change, ...]
) -> bool:
    error = recovery.error
    if error.of_the_work and recovery.command:
        return False
    if recovery.command is None:
        passed = map(str, recovery.span[0].step.input.values())
        return any(value in argument for argument in passed) or bool(re.search(r"\d", value))
    in_remedy = any(slot in change.new for change in changes)
    if value in _operands(recovery) and not is_missing_file(error):
        # The command's own argument, echoed: the remedy must handle it the same way.
        return in_remedy or all(slot not in change.old and value[0] != "-" for change in changes)
    if in_remedy and changes[0].kind != "edit":
        return False
    in_words = any(value.lower() in change.new.lower() for change in changes)
    telling = len(error.words) >= IDENTIFYING_WORDS and not _SOMETHING_IS_MISSING.search(error.line)
    return telling and not in_words


def key(detail: Seen, error: Signature) -> str:
    """What is equal between two sightings of one fix."""
    wording = [word.removesuffix("s") for word in error.words[:IDENTIFYING_WORDS]]
    remedy = [f"{change.kind} {_gist(change, detail, error)}" for change in detail.changes]
    return "\n".join([detail.tool, " ".join(wording) or error.exception, *remedy])


def _gist(change: Change, detail: Seen, error: Signature) -> str:
    match change.kind:
        case "edit":
            # Lines that deal with the very thing that is missing are no use for another.
            lacking = _SOMETHING_IS_MISSING.search(error.line)
            touched = set(SLOT.findall(change.new + change.old)) if lacking else set()
            return " ".join([change.target, *(v for k, v in detail.values.items() if k in touched)])
        case "set":
            return " ".join(sorted(re.findall(r"(\w+)=", change.new)))
        case "run":
            return " ".join(sorted(names(re.sub(r" -\w\b", "", _without_arguments(change.new)))))
        case "replace":
            old, new = (parsed(text)[:1] for text in (change.old, change.new))
            if old and new and name(old[0]) != name(new[0]) and name(old[0]) != ARGUMENTS:
                return f"{name(old[0])} > {name(new[0])}"
            return _without_arguments(f"{change.old} > {change.new}").replace("=", " ")
        case "wait":
            return ""
        case _:
            return f"{change.target} {change.new}"


def _without_arguments(command: str) -> str:
    return command.replace(f" {ARGUMENTS}", "")
