"""Slots: the `<name>` that stands in a text for whatever value a task had there."""

import re
from collections.abc import Mapping

SLOT = re.compile(r"<\w+>")
NUMBER = "<n>"


def substituted(text: str, replacements: Mapping[str, str]) -> str:
    """The text with each key replaced where it stands whole, and not as part of a longer name."""
    keys = [key for key in sorted(replacements, key=len, reverse=True) if key and key in text]
    if not keys:
        return text
    whole = "|".join(
        re.escape(key) if SLOT.fullmatch(key) else rf"(?<![\w<-]){re.escape(key)}(?![\w>-])"
        for key in keys
    )
    return re.sub(whole, lambda found: replacements[found[0]], text)


def bound(template: str, text: str) -> dict[str, str] | None:
    """The value of each slot, if the text fits the template."""
    slots, literals = SLOT.findall(template), SLOT.split(template)
    if not text.startswith(literals[0]) or not text.endswith(literals[-1]):
        return None
    values, position = {}, len(literals[0])
    for i, (slot, literal) in enumerate(zip(slots, literals[1:], strict=True), 1):
        end = len(text) - len(literal) if i == len(slots) else text.find(literal, position + 1)
        if end <= position:
            return None
        values[slot], position = text[position:end], end + len(literal)
    return values if position == len(text) else None


def whole(value: str, joiners: str = "") -> re.Pattern[str]:
    """A pattern for the value where no letter, digit or one of the `joiners` touches it."""
    return re.compile(rf"(?<![\w{joiners}]){re.escape(value)}(?![\w{joiners}])")


def with_slot(text: str, value: str, slot: str) -> str:
    """The text with the slot wherever the value stands as a word, outside any other slot."""
    return whole(value).sub(lambda at: at[0] if text.endswith("<", 0, at.start()) else slot, text)
