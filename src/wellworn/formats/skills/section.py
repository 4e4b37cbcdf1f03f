"""Our marked section of an instruction file, such as AGENTS.md. The rest is never touched."""

import re
from collections.abc import Sequence
from uuid import UUID

from wellworn.errors import FormatError
from wellworn.formats.skills.writing import NOTICE, markdown
from wellworn.model.procedure import Procedure

_START = "<!-- wellworn:start. `wellworn skills export` rewrites what follows, to the end mark. -->"
_END = "<!-- wellworn:end -->"
_MARKS = re.compile(r"(?:^|(?<=\A\ufeff))<!-- wellworn:(start|end)\b[^\r\n]*?-->", re.MULTILINE)
_ENTRY_END = re.compile(r"(<!-- wellworn:procedure ([0-9a-f]{8}(?:-?[0-9a-f]{4}){6}) -->)")


def entry(procedure: Procedure) -> str:
    """The procedure as Markdown with its id, by which a hook knows that the agent has it."""
    return f"{markdown(procedure, 3)}\n\n<!-- wellworn:procedure {procedure.id} -->"


def entries_in(text: str) -> dict[UUID, str]:
    """The text of each entry in our section, by its procedure's id."""
    start, end = _span(text) or (0, 0)
    *pieces, _ = _ENTRY_END.split(text[start:end].replace("\r\n", "\n").partition(NOTICE)[2])
    return {
        UUID(id): f"{body.lstrip()}{mark}"
        for body, mark, id in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True)
    }


def with_section(text: str, entries: Sequence[str]) -> str:
    """The text with our section replaced, added at its end, or, for no entries, taken out."""
    newline = "\r\n" if "\r\n" in text else "\n"
    parts = [_START, "## Procedures that have worked here", NOTICE, *entries, _END]
    section = "\n\n".join(parts).replace("\n", newline)
    if (span := _span(text)) is None:
        # Always one line break, so that taking the section out gives back the very same bytes.
        return f"{text}{newline if text else ''}{section}{newline}" if entries else text
    before, after = text[: span[0]], text[span[1] :]
    if entries:
        return f"{before}{section}{after}"
    return before.removesuffix(newline) if after == newline else before + after


def without_section(text: str) -> str:
    return with_section(text, [])


def _span(text: str) -> tuple[int, int] | None:
    if not (marks := list(_MARKS.finditer(text))):
        return None
    if [mark[1] for mark in marks] != ["start", "end"]:
        line = text.count("\n", 0, marks[-1].start()) + 1
        raise FormatError(
            f"line {line}: there must be one wellworn:start mark and then one wellworn:end; "
            "mend or delete the marks"
        )
    return marks[0].start(), marks[1].end()
