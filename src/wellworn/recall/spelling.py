"""Mending slips of the keys, towards words that the store holds."""

import re
from collections.abc import Callable, Collection
from string import ascii_lowercase

from wellworn.recall.catalog import Catalog
from wellworn.text.codes import code
from wellworn.text.words import STOP_WORDS, stem

_WORD = re.compile(r"\b[A-Za-z][a-z]{4,19}\b")
_MAX_SUSPECTS = 8
_LONG = 8  # a shorter word with a letter changed or dropped is too often another real word


def corrected(text: str, catalogs: Collection[Catalog], is_word: Callable[[str], bool]) -> str:
    """The text with each unknown word replaced by a stored one that is a single slip away."""
    typed = dict.fromkeys(map(str.lower, _WORD.findall(text)))
    unknown = [word for word in typed if word not in STOP_WORDS and not is_word(word)]
    for catalog in catalogs if unknown else ():
        counts = catalog.frequencies([code(stem(word)) for word in unknown])
        unknown = [word for word, count in zip(unknown, counts, strict=True) if not count]
    mended = {}
    for word in unknown[:_MAX_SUSPECTS]:
        guesses = {code(guess): guess for guess in _guesses(word)}
        if held := {found for catalog in catalogs for found in catalog.spelled(guesses)}:
            mended[word] = next(guesses[each] for each in guesses if each in held)
    return _WORD.sub(lambda word: mended.get(word[0].lower(), word[0]), text) if mended else text


def _guesses(word: str) -> list[str]:
    """Likeliest first. The first letter is seldom the wrong one."""
    cuts = [(word[:place], word[place:]) for place in range(1, len(word))]
    long = len(word) >= _LONG
    swapped = [head + tail[1] + tail[0] + tail[2:] for head, tail in cuts[:-1]]
    omitted = [head + new + tail for head, tail in [*cuts, (word, "")] for new in ascii_lowercase]
    added = [head + tail[1:] for head, tail in cuts if long or head[-1] == tail[0]]
    changed = [head + new + tail[1:] for head, tail in cuts if long for new in ascii_lowercase]
    return swapped + omitted + added + changed
