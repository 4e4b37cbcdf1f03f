"""Cutting a long text into passages, each short enough to have one meaning."""

from wellworn.text.sentences import sentences

WORDS = 50
_LONGEST = WORDS * 3 // 2  # a sentence is cut only past this


def passages(text: str) -> list[str]:
    """Whole sentences, about `WORDS` words at a time. Every text has one passage at least."""
    found: list[list[str]] = [[]]
    for words in map(str.split, sentences(text)):
        for start in range(0, len(words), step := WORDS if len(words) > _LONGEST else _LONGEST):
            piece = words[start : start + step]
            if found[-1] and len(found[-1]) + len(piece) > WORDS:
                found.append([])
            found[-1] += piece
    return [*map(" ".join, found)]
