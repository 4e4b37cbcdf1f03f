"""Which phrases are about the same thing, and what several of them have in common."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain

from wellworn.text.sets import dice, wordset
from wellworn.text.slots import SLOT
from wellworn.text.words import stem, terms, words

ALIKE = 0.4
"""The share of their terms that two requests for one kind of task have in common."""

FILLER = wordset("""
    afternoon again ahead all another assist assistance both certainly continue cool course done
    evening fine first four go good great hello help hey hi hmm last let like look lgtm morning
    need next no nope not now oh ok okay one option other perfect proceed right run second sorry
    sound sure thank thanks third three too try two umm up want well yeah yep yes
""")
_FILLER = frozenset(map(stem, FILLER))
_OPPOSITES = (
    "enable disable", "on off", "start stop", "add remove", "create delete", "up down",
    "install uninstall", "lock unlock", "upgrade downgrade", "true false", "grant revoke",
    "import export", "show hide", "allow block",
)  # fmt: skip
_PAIRS = tuple(map(wordset, _OPPOSITES))


@lru_cache(maxsize=4_096)
def topic(text: str) -> frozenset[str]:
    """The terms that say what a phrase is about."""
    return frozenset(terms(SLOT.sub(" ", text))) - _FILLER


def opposed(a: str, b: str) -> bool:
    """Whether one asks for the reverse of the other, however alike their words."""
    if a == b:
        return False
    ours, theirs = set(words(a)), set(words(b))
    only_ours, only_theirs = ours - theirs, theirs - ours
    return any(pair & only_ours and pair & only_theirs for pair in _PAIRS)


def is_switch(word: str) -> bool:
    """Whether the word is one of two opposites, such as "on" and "off"."""
    return any(word in pair for pair in _PAIRS)


def alike(a: str, b: str) -> bool:
    """Whether two requests are for one kind of task."""
    return dice(topic(a), topic(b)) >= ALIKE and not opposed(a, b)


def typical(phrases: Sequence[str]) -> list[str]:
    """The distinct phrases, those that agree best with the rest first."""
    distinct = {phrase.casefold(): phrase for phrase in sorted(phrases) if phrase}
    if len(distinct) < 2:
        return [*distinct.values()]
    votes = Counter(chain.from_iterable(map(topic, phrases)))

    def agreement(phrase: str) -> float:
        own = topic(phrase)
        return sum(map(votes.__getitem__, own)) / (len(own) + 2)

    return sorted(distinct.values(), key=lambda phrase: (-agreement(phrase), -len(phrase), phrase))


def generalised(usual: str, requests: Sequence[str]) -> str:
    """The usual request, with a slot where the requests name different things in the same place."""
    ours, others = usual.split(), [request.split() for request in requests]
    slots = 0
    for i, word in enumerate(ours[1:], 1):
        held = sum(_mentions(request, word) for request in requests)
        if topic(word) and 2 * held <= len(requests):
            rivals = (rival for other in others for rival in _in_its_place(ours, i, other))
            if any(topic(rival) and not _mentions(usual, rival) for rival in rivals):
                ours[i], slots = f"<name{slots + 1}>" if slots else "<name>", slots + 1
    return " ".join(ours) if slots <= min(2, len(ours) // 3) else usual


def _mentions(text: str, word: str) -> bool:
    """Whether the text has the word, or a short form of it: "certs" for "certificate"."""
    return {term[:4] for term in topic(word)} <= {term[:4] for term in topic(text)}


def _in_its_place(ours: Sequence[str], index: int, theirs: Sequence[str]) -> list[str]:
    """Their words that stand between the same neighbours as ours at this index."""

    def around(words: Sequence[str], i: int) -> list[str]:
        return [word.lower() for word in (words[i - 1], *words[i + 1 : i + 2])]

    return [theirs[i] for i in range(1, len(theirs)) if around(theirs, i) == around(ours, index)]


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
