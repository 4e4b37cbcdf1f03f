"""The little grammar that reading an observation takes: words, clauses and negation.

The word lists are English. In another language words and clauses are still found and compared.
"""

import re
import sys
from collections.abc import Mapping
from functools import lru_cache

from wellworn.text.sentences import bare_sentences
from wellworn.text.sets import wordset
from wellworn.text.words import CONTRACTED, STOP_WORDS
from wellworn.text.words import stem as stem

_WORD = re.compile(r"(?<![\w.])-?\d+(?:\.\d+)?(?!\w)|\w+(?:['’-]\w+)*")
_CLAUSE_END = re.compile(r"[\n;:,()—]|[.!?](?!\w)|\bbut\b")
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")

SHORT_TEXT = 300
LONGEST_NUMBER = sys.float_info.max_10_exp

ARTICLES = frozenset({"a", "an", "the", "some"})


NEGATIONS = wordset("no not none never nothing neither nor cannot without")
# What follows these is a thing: "a dog called Rex", "a box holding pins".
NAMING = wordset("called named")
HOLDING = wordset("containing holding")
PREPOSITIONS = HOLDING | wordset(
    "about above across after against along around at before behind below beside between by "
    "for from in inside into near of on onto over through to toward towards "
    "under until with"
)
# Here "don't" is one word, so a letter alone is a name, as in "terminal D".
_STOP_WORDS = STOP_WORDS - CONTRACTED
FUNCTION_WORDS = _STOP_WORDS | ARTICLES | PREPOSITIONS | NAMING | wordset("may must now too while")


def words(text: str) -> list[str]:
    """Words and numbers, in lower case."""
    return [*_remembered_words(text)] if len(text) <= SHORT_TEXT else _WORD.findall(text.lower())


@lru_cache(maxsize=8192)  # every pass of the compiler reads the same actions and replies
def _remembered_words(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(text.lower()))


def located_words(text: str) -> list[re.Match[str]]:
    return list(_WORD.finditer(text))


def number(value: object) -> float | None:
    """The number that a value is or spells, if any."""
    if isinstance(value, bool):
        return None
    if isinstance(value, float):
        return value if value == value else None
    if isinstance(value, int) and value.bit_length() < sys.float_info.max_exp:
        return float(value)
    if isinstance(value, str) and len(value) < LONGEST_NUMBER and _NUMBER.fullmatch(value.strip()):
        return float(value)
    return None


def is_negation(word: str) -> bool:
    return word in NEGATIONS or word.endswith(("n't", "n’t"))


def content(text: str) -> list[str]:
    """The stems of the words that carry a text's meaning."""
    return [stem(w) for w in words(text) if w not in FUNCTION_WORDS and not is_negation(w)]


def clauses(text: str) -> list[str]:
    return [part.strip() for part in _CLAUSE_END.split(text) if part.strip()]


def sentences(text: str) -> list[str]:
    """The sentences, without their closing marks."""
    return bare_sentences(text)


def wording(text: str) -> list[str]:
    """The words without the numbers: what stays the same while a reading creeps."""
    return [word for word in words(text) if number(word) is None]


def weight_of(word: str, weights: Mapping[str, float]) -> float:
    """The weight of the word's stem, or else of the word less its ending, as 0.1.0 saved it."""
    if (found := weights.get(stem(word))) is not None:
        return found
    roots = (word.removesuffix(ending) for ending in ("", "s", "es", "ed", "ing"))
    forms = (each for root in roots for each in (root, root[:-1]) if _is_form_of(each, root))
    return next((weights[form] for form in forms if form in weights), 0)


def _is_form_of(form: str, root: str) -> bool:
    return root in (form, f"{form}e", form + form[-1:])


def is_negated(clause: str) -> bool:
    return any(map(is_negation, words(clause)))


def find_run(haystack: list[str], run: list[str]) -> int | None:
    """Where `run` first stands, unbroken, in `haystack`."""
    for start, word in enumerate(haystack):
        if run and word == run[0] and haystack[start : start + len(run)] == run:
            return start
    return None


def common_order(first: list[str], second: list[str]) -> list[tuple[int, int]]:
    """The positions of the most words that two texts have in the same order."""
    best = [[0] * (len(second) + 1) for _ in range(len(first) + 1)]
    for i in reversed(range(len(first))):
        for j in reversed(range(len(second))):
            is_same = first[i] == second[j]
            best[i][j] = best[i + 1][j + 1] + 1 if is_same else max(best[i + 1][j], best[i][j + 1])
    pairs, i, j = [], 0, 0
    while i < len(first) and j < len(second):
        if first[i] == second[j]:
            pairs.append((i, j))
            i, j = i + 1, j + 1
        elif best[i + 1][j] >= best[i][j + 1]:
            i += 1
        else:
            j += 1
    return pairs


def contains(text: str, phrase: str) -> bool:
    """Whether the phrase's words stand together in the text, whatever their case."""
    return find_run(words(text), words(phrase)) is not None


def mentions(text: str, phrase: str, share: float | None = None) -> bool:
    """Whether the text says the phrase: "no leak shows" does not say "leak shows".

    With a `share`, one clause need only hold that much of the phrase's meaning, in any order.
    """
    if share is not None:
        wanted = set(content(phrase))
        return bool(wanted) and any(
            is_negated(clause) == is_negated(phrase)
            and len(wanted.intersection(content(clause))) >= share * len(wanted)
            for clause in clauses(text)
        )
    run = words(phrase)
    if len(clauses(phrase)) > 1:
        return contains(text, phrase)
    for clause in map(words, clauses(text)):
        start = find_run(clause, run)
        if start is not None and not any(map(is_negation, clause[max(0, start - 2) : start])):
            return True
    return False


def slug(text: str, most: int = 5) -> str:
    """A short name for a node, from the first words of its text that mean something."""
    found = [re.sub(r"\W", "-", word).strip("-") for word in words(text)]
    telling = [word for word in found if word not in FUNCTION_WORDS] or found
    return "-".join(telling[:most]) or "step"
