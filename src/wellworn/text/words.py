"""The words by which a text is found. Stores index these, so a change here needs a re-index."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from wellworn.text.patterns import lazy

try:
    from Stemmer import Stemmer as stemmer  # noqa: N813
except ImportError:  # the same algorithm in Python, where the compiled one has no wheel
    from snowballstemmer import stemmer

MAX_WORD = 40
"""Anything longer is a hash or a blob, which nobody types."""
PREFIX_MARK = "*"
LAST_LATIN = "\u024f"

_STOP_WORDS = """
    a about also am an and any are as at be been being but by can could did do does doing for from
    had has have he her here him his how i if in into is it its just me might my of on or our
    please shall she should so some such than that the their them then there these they this those
    to us very was we were what when where which who why will with would you your
"""
CONTRACTED = frozenset({"d", "ll", "m", "re", "s", "t", "ve"})
"""What an apostrophe leaves over."""
STOP_WORDS = CONTRACTED.union(_STOP_WORDS.split())

# Thai, kana and Han are written without spaces; Hangul joins its particles to the word.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af"
_INDIC = "\u0900-\u0963\u0966-\u0dff"  # `\w` leaves out their vowel signs
_WORD = lazy(
    rf"([{_UNSPACED}]+)|(\b[CcFf](?:\+\+|#)|[{_INDIC}]+|[^\W_{_UNSPACED}]+)",
)
_ASCII_WORD = lazy(r"()(\b[CcFf](?:\+\+|#)|[A-Za-z0-9]+)")  # the same, and quick to compile
ALPHANUMERIC = lazy(r"[^\W_]+")
_HUMP = lazy(r"[A-Z]+(?=[A-Z][a-z]{2})|[A-Z]?[a-z]+|[A-Z]+s?|\d+")
_JOINT = lazy(r"(?<=[a-z])(?=[A-Z])|_")
_PREFIX = 4
_ACCENT = lazy("[\u0300-\u036f]")
# The clippings of programmers, where only one word is ever meant.
CLIPPED = {
    "auth": "authentication", "cert": "certificate", "config": "configuration", "db": "database",
    "dep": "dependency", "deps": "dependencies", "dev": "development", "dir": "directory",
    "doc": "document", "docs": "documentation", "env": "environment", "k8s": "kubernetes",
    "lib": "library", "msg": "message", "perf": "performance", "pkg": "package",
    "prod": "production", "repo": "repository", "var": "variable", "certs": "certificates",
    "dirs": "directories", "libs": "libraries", "repos": "repositories", "vars": "variables",
}  # fmt: skip
_CLIPPING = lazy(rf"(?<!\S)(?:{'|'.join(CLIPPED)})(?=[,.:;?!]?(?:\s|$))", re.IGNORECASE)
# Snowball leaves these apart from "fail" and from "verify", "notify" and their kind.
_JOINED_ENDINGS = {"failur": "fail", "ifi": "if"}


def words(text: str) -> list[str]:
    """Lower-case words in order. `getUser` gives itself and its parts; Han text gives pairs."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", text)))
    found: list[str] = []
    for unspaced, word in (_ASCII_WORD if text.isascii() else _WORD).findall(text):
        if unspaced:
            found.extend(_pairs(unspaced))
        elif len(word) <= MAX_WORD:
            found.append(word.casefold())
            if not word[1:].islower() and word.isalpha() and len(parts := _HUMP.findall(word)) > 1:
                found.extend(part.lower() for part in parts)
    return found


def parts(text: str) -> list[str]:
    """The runs of letters and digits, in lower case: ["src", "getuser"] for `src/getUser`."""
    return ALPHANUMERIC.findall(text.lower())


def has_digit(text: str) -> bool:
    return any(map(str.isdecimal, text))


def terms(text: str) -> list[str]:
    """The stems of the words that carry meaning, in order and with repeats."""
    return [stem(word) for word in words(text) if word not in STOP_WORDS]


def features(text: str) -> list[str]:
    """What is indexed: each term, and its first letters, which `local` shares with `localize`."""
    return indexed(text)[0]


def indexed(text: str) -> tuple[list[str], set[str]]:
    """Its `features`, and the words that a mistyped one could be corrected to."""
    found = words(text)
    stems = [stem(word) for word in found if word not in STOP_WORDS]
    spellings = {word for word in found if len(word) > _PREFIX and word.isalpha()}
    return stems + [term[:_PREFIX] + PREFIX_MARK for term in stems], spellings


def spaced(text: str) -> str:
    """The text with its identifiers split into words: "get User id" for `getUser_id`."""
    return _JOINT.sub(" ", text)


def unhyphenated(name: str) -> str:
    """The name with one space for each run of hyphens, underscores and white space."""
    return " ".join(name.replace("-", " ").replace("_", " ").split())


def spelled_out(text: str) -> str:
    """The text with clipped words in full, for a sentence encoder. Paths are left alone."""
    return _CLIPPING.sub(lambda clipped: CLIPPED.get(clipped[0].lower(), clipped[0]), text)


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """The Snowball stem of an English word, or of the word that it is clipped from."""
    word = CLIPPED.get(word, word)
    is_short = len(word) < 4 and not word.endswith("y")  # "aws" is no plural, but "try" has "tried"
    if is_short or not word.isascii() or has_digit(word):
        return word
    found: str = stemmer("english").stemWord(word)  # one each time: threads cannot share it
    ending = next(filter(found.endswith, _JOINED_ENDINGS), "")
    return found.removesuffix(ending) + _JOINED_ENDINGS.get(ending, "")


def _pairs(run: str) -> Iterator[str]:
    return (run[start : start + 2] for start in range(max(1, len(run) - 1)))
