"""A procedure as a SKILL.md, and the mark by which we know that file again."""

import hashlib
import re
import sys
import unicodedata
from dataclasses import dataclass
from uuid import UUID

import yaml

from wellworn.formats.skills.files import field, split_front_matter
from wellworn.model.ids import short_id
from wellworn.model.procedure import Procedure, ProcedureStep
from wellworn.text.plain import one_line, plain
from wellworn.text.words import parts

NOTICE = "Notes from earlier work, exported by wellworn. They may be out of date."
_NAME_CHARACTERS = 55  # of the 64 allowed, leaving room to tell namesakes apart
_DESCRIPTION_CHARACTERS = 500  # of the 1,024 allowed; making it inert can double it
_ID, _DIGEST = "wellworn-id", "wellworn-digest"


# A client may replace a placeholder by nothing, which would join its neighbours into a command.
_AFTER_PLACEHOLDER = re.compile(r"(\$(?:ARGUMENTS(?:\[\d+\])?|\d+|\{\w+\}))(?=[!@])")
_RUNS = re.compile(r"(?<=!)(?=[`{$\[])|(?<=[`~])(?=!)")
# Inside a word or after one of these signs, @ starts no mention: git@host, "@scope/name", "$@".
_AT_SIGN = re.compile(r"""(?<!\\)(\\*+)(?<![^\W_])(?<!(?<!\\)["'=/:$])@""")


@dataclass(frozen=True, slots=True)
class ExportMark:
    """What the front matter of a SKILL.md that we exported says about it."""

    procedure: UUID
    is_edited: bool
    """Someone has changed the file since we wrote it."""


def skill_name(procedure: Procedure) -> str:
    letters = unicodedata.normalize("NFKD", procedure.name or procedure.goal)
    words = parts(letters.encode("ascii", "ignore").decode())
    name = "-".join(words)
    if len(name) > _NAME_CHARACTERS:
        name = name[: _NAME_CHARACTERS + 1].rpartition("-")[0]
    return name or f"procedure-{short_id(procedure.id)}"


def skill_text(procedure: Procedure, name: str) -> str:
    fields = {
        "name": name,
        "description": _description(procedure),
        "metadata": {_ID: str(procedure.id)},
    }
    head = yaml.safe_dump(fields, sort_keys=False, allow_unicode=True, width=sys.maxsize)
    body = f"---\n\n{markdown(procedure, 1)}\n\n<!-- {NOTICE} -->\n"
    digest = _digest(f"---\n{head}{body}")
    return f"---\n{head}  {_DIGEST}: sha256-{digest}\n{body}"


def markdown(procedure: Procedure, level: int) -> str:
    steps = (_step(number, step) for number, step in enumerate(procedure.steps, 1))
    parts = [
        f"{'#' * level} {one_line(procedure.goal)}",
        procedure.situation and f"When: {one_line(procedure.situation)}",
        "\n".join(steps),
        *(f"Warning: {one_line(warning)}" for warning in procedure.warnings),
    ]
    return escaped_for_clients("\n\n".join(filter(None, parts)))


def mark_of(text: str) -> ExportMark | None:
    """The file's export mark; None if we did not write the file."""
    metadata = split_front_matter(text)[0].get("metadata")
    if not isinstance(metadata, dict):
        return None
    try:
        procedure = UUID(field(metadata, _ID))
    except ValueError:
        return None
    written = field(metadata, _DIGEST)
    rest = text.replace(f"  {_DIGEST}: {written}\n", "", 1)
    return ExportMark(procedure, written != f"sha256-{_digest(rest)}")


def _digest(text: str) -> str:
    """A hash of the words alone: editors and formatters change white space unasked."""
    return hashlib.sha256(one_line(text).encode()).hexdigest()[:16]


def _description(procedure: Procedure) -> str:
    when = f" When: {procedure.situation}" if procedure.situation else ""
    line = one_line(f"{procedure.goal.rstrip('. ')}.{when}", _DESCRIPTION_CHARACTERS)
    line = "".join(filter(str.isprintable, line))
    # Some readers end the front matter at any three hyphens, and some refuse tags in it.
    line = re.sub(r"-{3,}", "—", line).replace("<", "‹").replace(">", "›")
    return escaped_for_clients(line)


def _step(number: int, step: ProcedureStep) -> str:
    marker = f"{number}. "
    optional = "(optional) " if step.optional else ""
    expected = f"\nExpect: {one_line(step.expected_result)}" if step.expected_result else ""
    first, *rest = f"{optional}{step.action.strip()}{expected}".splitlines()
    indented = (f"{' ' * len(marker)}{line}".rstrip() for line in rest)
    return "\n".join([f"{marker}{first}", *indented])


def escaped_for_clients(text: str) -> str:
    """The text, changed so that a client which reads it runs no command and includes no file.

    Clients run !`command` and blocks fenced with ```!, and take @path as a file to include. Some
    look for these before they parse Markdown, so code blocks are no shelter. Each change is a space
    or a backslash, which leaves most commands meaning the same to a shell.
    """
    text = _AFTER_PLACEHOLDER.sub(r"\1\\", plain(text))
    text = _RUNS.sub(" ", text).replace("<!--", r"<\!--")  # a comment could pose as our marker
    # After an even number of backslashes, the sign is not escaped yet.
    return _AT_SIGN.sub(lambda found: found[0] if len(found[1]) % 2 else f"\\{found[0]}", text)
