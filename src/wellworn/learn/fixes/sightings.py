"""One recovery as a sighting: a key that the same remedy for the same error always gets."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from wellworn.learn.fixes import notes, privacy
from wellworn.learn.fixes.attempts import Recovery
from wellworn.learn.fixes.differences import names
from wellworn.model.failure import is_missing_program
from wellworn.model.fix import Change
from wellworn.model.fix_commands import parsed
from wellworn.text.shell import head_length, name
from wellworn.text.signatures import Signature
from wellworn.text.signatures.slots import ARGUMENTS, NUMBER, SLOT, substituted

KEY_WORDS = 6
"""Errors whose first so many words agree are one."""

_OWN_FOLDER = re.compile(r"^/(?:home|Users|tmp|private)/.*/(?=.)")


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
    speaker = recovery.command.program if recovery.command and not is_missing_program(error) else ""
    template, values = _template(error, own, speaker)
    slots = {value: slot for slot, value in values.items() if len(value) > 2 and value[0] != "-"}
    slots |= {f"{folder}/": "", folder: "."} if len(folder) > 1 else {}
    for word in name(recovery.command).split() if recovery.command else ():
        slots.pop(word, None)  # what starts one program need not start another
    if recovery.changes[0].kind == "edit":  # in code, a name that the error mentions is no value
        quoted = set(re.findall(r"['\"]([^'\"]+)['\"]", error.line))
        slots = {value: slot for value, slot in slots.items() if value in quoted}
    changes = tuple(_slotted(change, slots, folder) for change in recovery.changes)
    is_edit = changes[0].kind == "edit"
    command = name(recovery.command) if recovery.command and not recovery.one_off else ""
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
        {slot: _OWN_FOLDER.sub("/…/", value) for slot, value in values.items()},
        tuple(slot for slot in values if _is_circumstance(slot, values[slot], recovery, changes)),
        error.exact,
        command,
        tool,
        tuple(substituted(sentence, slots) for sentence in sentences),
    )


def _operands(recovery: Recovery) -> tuple[str, ...]:
    command = recovery.command
    return command.words[head_length(command) :] if command else ()


def _template(error: Signature, own_words: list[str], speaker: str) -> tuple[str, dict[str, str]]:
    """The line with a slot for each value, and those values."""
    slots: dict[str, str] = {}
    line, position = "", 0
    for token in error.tokens:
        if token.text not in ("", speaker) and (token.is_value or token.text in own_words):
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
    if change.kind == "set":  # another variable needs another value
        slots = {value: slot for value, slot in slots.items() if f"{value}=" not in change.new}
    return replace(change, new=general(change.new), old=general(change.old))


def _is_circumstance(
    slot: str, value: str, recovery: Recovery, changes: tuple[Change, ...]
) -> bool:
    error = recovery.error
    if error.of_the_work and recovery.command:
        return False
    if error.is_told_by_its_words and "/" in value and all(slot not in c.new for c in changes):
        return True
    if recovery.command is None:
        passed = map(str, recovery.span[0].step.input.values())
        return any(value in argument for argument in passed) or bool(re.search(r"\d", value))
    # The command's own argument, echoed, if the remedy treats any such argument alike.
    if value not in _operands(recovery) or value[0] == "-" or error.lacks_something:
        return False
    return any(slot in change.new for change in changes) or all(slot not in c.old for c in changes)


def key(detail: Seen, error: Signature) -> str:
    """What is equal between two sightings of one fix."""
    wording = [word.removesuffix("s") for word in error.words[:KEY_WORDS]]
    remedy = [f"{change.kind} {_gist(change, detail, error)}" for change in detail.changes]
    return "\n".join(
        [detail.tool, error.condition or " ".join(wording) or error.exception, *remedy]
    )


def _gist(change: Change, detail: Seen, error: Signature) -> str:
    match change.kind:
        case "edit":
            # Lines that deal with the very thing that is missing are no use for another.
            touched = SLOT.findall(change.new + change.old) if error.lacks_something else []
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
