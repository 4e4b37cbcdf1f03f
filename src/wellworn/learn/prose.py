"""Putting phrases together into a goal or a sentence."""

import re
from collections.abc import Iterable, Sequence


def capitalised(text: str) -> str:
    first = text.partition(" ")[0]
    return (
        text[:1].upper() + text[1:]
        if re.fullmatch(r"[^\W\d_]+(?:-[a-z]+)?[,:]?", first) and first.islower()
        else text
    )


def lowered(text: str) -> str:
    return text[:1].lower() + text[1:] if text[1:2].islower() else text


def joined(labels: Sequence[str]) -> str:
    """Several labels as one, saying only once the words that they all open or close with."""
    parts = [lowered(each).split() for each in labels]
    if len(parts) > 1 and (opening := _shared(parts)) > 1:
        parts[1:] = [part[opening:] for part in parts[1:]]
    elif len(parts) > 1 and (closing := _shared([part[::-1] for part in parts])) > 1:
        parts[:-1] = [part[:-closing] for part in parts[:-1]]
    return capitalised(listed(" ".join(part) for part in parts))


def _shared(parts: Sequence[Sequence[str]]) -> int:
    columns = enumerate(zip(*parts, strict=False))
    return next((i for i, column in columns if len(set(column)) > 1), 0)


def listed(parts: Iterable[str]) -> str:
    """The parts as "a, b and c"."""
    *others, last = parts
    return f"{', '.join(others)} and {last}" if others else last
