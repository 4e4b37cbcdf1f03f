"""Take a subject's values and words out of what was seen in their episode."""

import json
import re
from dataclasses import replace

from wellworn.learn.fixes.attempts import Remedy
from wellworn.lessons.fixes.commands import split_template
from wellworn.model.episode import Episode
from wellworn.model.fix import Change
from wellworn.shell import head_length
from wellworn.steps.errors import Signature
from wellworn.text.slots import SLOT, substituted
from wellworn.text.words import parts

_PLAIN_PHRASES = re.compile(
    r"(?:Too Many Requests|Not Found|Bad (?:Request|Gateway)|Service Unavailable|Forbidden"
    r"|Unauthorized|Conflict|Unprocessable \w+|Internal Server Error|Gateway Timeout)\b"
)


def said_by_user(episode: Episode) -> str:
    return "\n".join([episode.goal, *(step.prompt for step in episode.steps), episode.reply])


def own_words(error: Signature, arguments: object, said: str) -> list[str]:
    """The plain words of an error that may be the subject's: names, and what was passed in."""
    passed = set(parts(json.dumps(arguments, ensure_ascii=False, default=str)))
    names = set(re.findall(r"(?<=[\w,] )[^\W\d_a-z]\w+", said))
    standard = " ".join(_PLAIN_PHRASES.findall(error.line)).split()
    return [
        token.text
        for i, token in enumerate(error.tokens)
        if not token.is_value
        and token.text not in standard
        and (
            token.text in names
            or (token.plain in passed and len(token.text) > 3)
            or (i > 0 and token.text.istitle())
            or not token.text.isascii()
        )
    ]


def impersonal(change: Change, error: Signature) -> Change | None:
    """The change with a slot for every value; None if it cannot be said without them."""
    match change.kind:
        case "edit" | "reword" | "folder" | "quote" | "file":
            return None
        case "set":
            return replace(
                change, new=re.sub(r"=(?![01](?: |$))(?:'.*?'|\".*?\"|\S)*", "=<value>", change.new)
            )
        case "run" | "replace":
            return replace(change, new=_bare(change.new), old=_bare(change.old))
        case "argument" if not _is_public(change.new, error):
            return replace(change, new=f"<{change.target}>")
        case _:
            return change


def _is_public(value: str, error: Signature) -> bool:
    """Whether it is a form, a switch or a limit, or one of the choices that the tool listed."""
    is_choice = bool(re.search(r"(?i)one of|must be|expected|allowed|supported", error.line))
    return bool(
        re.fullmatch(r"|true|false|null|\d{1,4}|\W*<[^<>]+>", value)
        or (is_choice and value in parts(error.line))
    )


def _bare(line: str) -> str:
    """Programs, subcommands and flags, with a slot for each operand."""
    operands = {
        written: re.sub(r"=.*", "=<value>", written) if written[:1] == "-" else "<value>"
        for command in split_template(line)
        for written in (*command.variables, *command.written[head_length(command) :])
        if not SLOT.fullmatch(written.strip("'\""))
    }
    return substituted(line, operands)


def impersonal_remedy(remedy: Remedy, error: Signature) -> Remedy | None:
    """The remedy with no value and no note; None if it cannot be said without them."""
    changes = [impersonal(change, error) for change in remedy.changes]
    if None in changes:
        return None
    kept = tuple(filter(None, changes))
    feature = "; ".join(f"{c.kind} {c.target} {c.new * (c.kind != 'wait')}".strip() for c in kept)
    return replace(remedy, changes=kept, features=(feature,), notes=())
