"""How two commands differ, and each cut down to the part that does."""

import re
from collections.abc import Collection, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from wellworn.shell import Command, head_length
from wellworn.text.memo import memoized
from wellworn.text.plain import one_line
from wellworn.text.sets import dice
from wellworn.text.slots import whole

MAX_SHOWN = 130
"""A longer command is cut."""
MAX_TOKENS = 300
_OPENING, _CONTEXT = 44, 24

_TOKEN = re.compile(r"--?\w[\w-]*|\w+(?:[.:-]\w+)*|[!=<>]=|&&|\|\||\$\(|[^\w\s]")


class WordChange(NamedTuple):
    removed: tuple[str, ...]
    added: tuple[str, ...]


@memoized(4096)
def tokens(text: str) -> tuple[str, ...]:
    """The command's options, names and punctuation. A path or a query is several tokens."""
    return tuple(_TOKEN.findall(text[: 20 * MAX_TOKENS])[:MAX_TOKENS])


@memoized(4096)
def names(text: str) -> frozenset[str]:
    return frozenset(token for token in tokens(text) if token[-1].isalnum())


@memoized(4096)
def _features(command: Command) -> tuple[frozenset[str], frozenset[str]]:
    """The words of its name, and all of its words. A query or a message is many, a path one."""
    head = names(" ".join(command.words[: max(head_length(command), 1)]))
    return head, frozenset(
        name for word in command.words for name in (names(word) if " " in word else [word])
    )


def similarity(one: Command, other: Command) -> float:
    """From 0 to 1, how alike two commands are. The name counts as much as all arguments."""
    head, whole = (dice(a, b) for a, b in zip(_features(one), _features(other), strict=True))
    return max(whole, (whole + head) / 2)


def likeness(line: str, other: str) -> float:
    """From 0 to 1, how alike two whole command lines are."""
    return dice(names(line), names(other))


def edits(old: Sequence[str], new: Sequence[str]) -> list[WordChange]:
    matcher = SequenceMatcher(None, old, new, autojunk=False)
    return [
        WordChange(tuple(old[i:end]), tuple(new[j:stop]))
        for operation, i, end, j, stop in matcher.get_opcodes()
        if operation != "equal"
    ]


def resemble(one: str, other: str) -> bool:
    """Whether they look like two spellings of one name."""
    if min(len(one), len(other)) > 2 and (one in other or other in one):
        return True
    return SequenceMatcher(None, one.lower()[:100], other.lower()[:100]).ratio() >= 0.7


def shortened_command(text: str, about: Collection[str] = ()) -> str:
    """The command on one line. Of a long one, its opening and the places of the tokens `about`."""
    text = one_line(text.replace("\\\n", " "))
    if len(text) <= MAX_SHOWN:
        return text
    words = [*re.finditer(r"\S{1,40}", text)]
    kept = {i for i, word in enumerate(words) if word.start() < _OPENING}

    def length(chosen: set[int]) -> int:
        return sum(len(words[i][0]) + 1 for i in chosen)

    telling = [token for token in about if token[-1].isalnum() or len(token) > 1]
    places = (whole(token, "-").search(text) for token in telling)
    for place in filter(None, places):
        start, end = place.start() - _CONTEXT // 2, place.end() + _CONTEXT
        near = {i for i, word in enumerate(words) if word.end() > start and word.start() < end}
        if length(kept | near) <= MAX_SHOWN:
            kept |= near
    if len(kept) == max(kept) + 1:
        return one_line(text, MAX_SHOWN)
    pieces = (
        text[words[i - 1].end() if i - 1 in kept else word.start() : word.end()]
        if i in kept
        else " … " * (i - 1 in kept)
        for i, word in enumerate(words)
    )
    return one_line("".join(pieces))
