"""How long each kind of text may be, and how it is shortened."""

# The wire format's own lengths, in code points. A cut text has one more, the ellipsis.
RESOURCE_VALUE = 280
CLAIM = 220
EVIDENCE = 140
SUMMARY = 180
NOTE = 220
LIST_ITEM = 160
EVIDENCE_ITEMS = 4

# The wire format leaves these unbounded.
NAME = 200
DETAIL = 600
TAGS = 12


def cut(text: str, limit: int) -> str:
    text = text.strip()
    return text if len(text) <= limit else text[:limit].rstrip() + "…"


def cut_middle(text: str, limit: int) -> str:
    """Keep more of the end than of the start: that is where an error says what went wrong."""
    text = text.strip()
    if len(text) <= limit:
        return text
    head = limit // 3
    return f"{text[:head].rstrip()}…{text[head - limit :].lstrip()}"


def cut_output(text: str, limit: int) -> str:
    """Text of several lines is likely to be a program's output, whose last lines matter."""
    return cut_middle(text, limit) if "\n" in text.strip() else cut(text, limit)
