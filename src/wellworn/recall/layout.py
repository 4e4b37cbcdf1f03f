"""Fitting blocks of advice into a budget. Lines go in whole or not at all: half a command harms."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from wellworn.text.budget import estimate_tokens
from wellworn.text.frame import CLOSING, OPENING, frame

MAX_CHARACTERS = 9_500
"""One client swaps injected text of over 10,000 characters for a preview."""
_FEWEST_CHARACTERS = 2_000  # left to the notes, however long the instructions before them


@dataclass(eq=False, slots=True)
class Block:
    """One item's lines."""

    head: str
    steps: Sequence[str] = ()
    warnings: Sequence[str] = ()
    heading: str = ""
    """Printed once, above the blocks that share it."""
    if_cut: str = ""
    """Printed when a step or a warning had to be left out."""
    kept: bool = False
    shown: dict[str, int] = field(default_factory=lambda: {"steps": 0, "warnings": 0})

    def lines(self) -> list[str]:
        steps, warnings = self.steps[: self.shown["steps"]], self.warnings[: self.shown["warnings"]]
        whole = len(steps) + len(warnings) == len(self.steps) + len(self.warnings)
        return [self.head, *steps, *([] if whole else [self.if_cut]), *warnings]


class _Room:
    def __init__(self, tokens: int, characters: int) -> None:
        self._tokens, self._characters = tokens, characters

    def take(self, *lines: str) -> bool:
        text = "".join(f"{line}\n" for line in lines if line)
        characters = _length(text)
        if characters > self._characters or (tokens := estimate_tokens(text)) > self._tokens:
            return False
        self._tokens -= tokens
        self._characters -= characters
        return True


def _length(text: str) -> int:
    """In UTF-16 units, as clients written in JavaScript count."""
    return len(text.encode("utf-16-le", "replace")) // 2


def lay_out(blocks: Sequence[Block], by_need: Sequence[Block], budget: int, after: str = "") -> str:
    """The framed text of `blocks`. Those that had no room are left with `kept` false."""
    for block in blocks:
        block.kept = True
        block.shown = {"steps": len(block.steps), "warnings": len(block.warnings)}
    text = text_of(blocks)
    characters = max(MAX_CHARACTERS - _length(after), _FEWEST_CHARACTERS)
    surely_fits = len(text) < min(budget, characters // 2)  # a token has a character at least
    if not (surely_fits or _Room(budget, characters).take(text)):
        cut_to(by_need, budget, characters)
        text = text_of(blocks)
    return text


def cut_to(blocks: Iterable[Block], tokens: int, characters: int = MAX_CHARACTERS) -> None:
    """Mark what fits in a frame, in this order: every head, then the warnings, then the steps."""
    blocks, room = [*blocks], _Room(tokens, characters)
    framed = room.take(OPENING + CLOSING)
    headings = {""}
    for block in blocks:
        heading = "" if block.heading in headings else block.heading
        block.kept = framed and room.take(heading, block.head, block.if_cut)
        block.shown = {"steps": 0, "warnings": 0}
        if block.kept:
            headings.add(heading)
    for part in ("warnings", "steps"):
        for block in blocks:
            for line in getattr(block, part) if block.kept else ():
                if not room.take(line):
                    break
                block.shown[part] += 1


def text_of(blocks: Iterable[Block], *, binding: bool = False) -> str:
    """The blocks that are kept, in a frame."""
    lines: list[str] = []
    heading = ""
    for block in blocks:
        if block.kept:
            if block.heading and block.heading != heading:
                lines.append(block.heading)
            heading = block.heading
            lines += block.lines()
    return frame("\n".join(lines), binding=binding)
