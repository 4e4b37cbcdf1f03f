"""The values that are known by their shape, and the slot that stands for each."""

import re
from enum import Flag, auto

from wellworn.text.identifying import ADDRESS, without_addresses


class Where(Flag):
    PROSE = auto()
    """A request or a label, which need only say what kind of task it is."""
    COMMAND = auto()
    """A word of a command, which must stay one that can be run."""
    WRITTEN = auto()
    """What an agent writes for a subject. The subject's own records give its other values."""


_PROSE, _COMMAND, _WRITTEN = Where
_VERSION = r"(?<![\w.])(v?)\d+\.\d+\.\d+(?:-[\w.]*\w)?(?!\.?\d)"
_HASH = r"(?=\d*[a-f])(?=[a-f]*\d)[0-9a-f]{7,40}\b"
_PHONE = r"(?<![\w+])(?:\+\d{1,3}[ .-]?)?(?:\(\d{2,4}\) ?|\d{2,4}[ .-])\d{3,4}[ .-]\d{3,4}\b"

# In the order in which they are replaced.
_TABLE = (
    (_PROSE, "<url>", re.compile(r"https?://\S+")),
    (_PROSE | _WRITTEN, "<email>", ADDRESS),
    (_WRITTEN, "<phone>", re.compile(_PHONE)),
    (_PROSE, "<path>", re.compile(r"(?<![\w.>])(?:~?/|[A-Z]:\\)(?:[\w.@-]+[/\\])+[\w.@-]*")),
    (_COMMAND, "<host>", re.compile(r"(?<![\w.])(?!127\.|0\.)\d{1,3}(?:\.\d{1,3}){3}(?![\w.])")),
    (_PROSE | _COMMAND, "<date>", re.compile(r"\b\d{4}-\d\d-\d\d(?:T[\d:]+Z?)?")),
    (_PROSE | _COMMAND, "<id>", re.compile(r"\b[0-9a-f]{8}-[0-9a-f-]{27}\b")),
    (_COMMAND, "<tag>", re.compile(rf"{_VERSION}(?=\.\.)")),
    (_COMMAND, r"\1<version>", re.compile(_VERSION)),
    (_PROSE, "<version>", re.compile(r"\bv?\d+\.\d+\.\d+[\w.-]*\b")),
    (_COMMAND, "<id>", re.compile(rf"(?<=\w-){_HASH}(?:-\w{{5}}\b)?")),
    (_COMMAND, "<commit>", re.compile(rf"\b{_HASH}")),
    (_COMMAND, "<number>", re.compile(r"(?<= )\d{4,}\b")),
    (_COMMAND, "<id>", re.compile(r"\b[A-Z]{1,6}-?\d{3,}\b")),
    (
        _PROSE,
        "<number>",  # but not a status of HTTP
        re.compile(r"(?<![\w.-])[#$€£]?\d[\d,.]*\d(?:st|nd|rd|th)?\b(?<!\b[45][02]\d)"),
    ),
    (_PROSE, "<id>", re.compile(r"(?<![\w/-])(?=[\w/-]*[A-Za-z])(?=(?:[\w/-]*?\d){3})[\w/-]{5,}")),
    (_PROSE, "<id>", re.compile(r"\b(?=[A-Z]*\d)(?=\d*[A-Z])[A-Z\d]{6,}\b")),
)
_ROWS = {place: [row[1:] for row in _TABLE if place in row[0]] for place in Where}


def without_values(text: str, where: Where = Where.PROSE) -> str:
    """The text with a slot for each value: "Refund <id>" for "Refund A1B2C3"."""
    if where is Where.COMMAND:
        text = without_addresses(text, "<email>")
    for slot, pattern in _ROWS[where]:
        text = pattern.sub(slot, text)
    return text
