"""Replaces one end user's values by slots such as `<name>`, in a text that all will share.

This is for what an agent writes while it serves a subject. A value is recognised by its shape, or
because the subject's own facts and episodes hold it.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from wellworn.model.codec import json_or_text
from wellworn.model.episode import Episode
from wellworn.model.fact import Fact
from wellworn.text.sets import wordset
from wellworn.text.values import Where, without_values
from wellworn.text.words import has_digit

_SHORTEST, _LONGEST = 2, 120  # of a value; a longer text is searched for values instead
_MAX_VALUES = 5_000
_DEPTH = 8
_GUESSED = "name"
"""The slot for a word guessed to be a name from its capital. In lower case, it stays."""

_TOKEN = re.compile(r"\w+(?:-\w+)*")
# Four digits, so that "429", "sha256" and "30 days" stay.
_ID_DIGITS = 4
_WORD = re.compile(r"[^\W\d_]{2,}")
_SENTENCE_START = re.compile(r"(?:^|[.!?:\n])\W*$")
# A sentence's first word has a capital anyway. It is a name if a person is then spoken of.
_SAID_OF_A_PERSON = re.compile(
    r"['’]s\b| (?:is|was|has|had|can|cannot|could|wants?|wanted|needs?|asks?|asked|says|said)\b"
)
_NOT_NAMES = wordset("""
    the this that there it he she they we you what who how why user customer client please my our
    your an and but if no not yes hi hello
""")


class PersonalValues:
    def __init__(self, subject: str, facts: Iterable[Fact], episodes: Iterable[Episode]) -> None:
        names: dict[str, str] = {}
        self._certain: set[str] = set()
        for value, name in islice(_values(subject, facts, episodes), _MAX_VALUES):
            if _SHORTEST <= len(value) <= _LONGEST and value.casefold() not in _NOT_NAMES:
                names.setdefault(value.casefold(), name)
                if name != _GUESSED:
                    self._certain.add(value.casefold())
        self._names = names

    def removed_from(self, text: str) -> str:
        text = without_values(text, Where.WRITTEN)
        folded = text.casefold()
        present = sorted((value for value in self._names if value in folded), key=len, reverse=True)
        if present:
            known = "|".join(map(re.escape, present))
            pattern = rf"(?<![A-Za-z0-9<])(?:{known})(?![A-Za-z0-9>])"
            text = re.sub(pattern, self._placeholder, text, flags=re.IGNORECASE)
        return _TOKEN.sub(lambda token: "<id>" if _is_long_id(token[0]) else token[0], text)

    def _placeholder(self, match: re.Match[str]) -> str:
        value = match[0].casefold()
        if match[0].islower() and value not in self._certain:
            return match[0]
        return f"<{self._names.get(value, 'value')}>"


def _is_long_id(token: str) -> bool:
    return sum(map(str.isdigit, token)) >= _ID_DIGITS


def _values(
    subject: str, facts: Iterable[Fact], episodes: Iterable[Episode]
) -> Iterator[tuple[str, str]]:
    """Each value, with the name that will stand for it."""
    yield subject, "customer"
    yield from ((word, _GUESSED) for word in _WORD.findall(subject.partition("@")[0]))
    for fact in facts:
        for _, text in _leaves(fact.value, "", _DEPTH):
            if fact.kind == "stated":
                yield text, _label(fact.key)
            yield from _ids_and_names(
                text, is_name="name" in fact.key.lower() and fact.kind == "stated"
            )
    for episode in episodes:
        for said in (episode.goal, episode.reply, episode.result):
            yield from _ids_and_names(said)
        for step in episode.steps:
            yield from _ids_and_names(step.prompt)
            for key, text in _leaves([step.input, json_or_text(step.observation)], "", _DEPTH):
                if key and key != "command" and not text.isdigit() and not _is_plain_word(text):
                    yield text, _label(key)
                yield from _ids_and_names(text, is_name="name" in key.lower())


def _is_plain_word(text: str) -> bool:
    """Whether it is one lower-case word, such as "pending": a tool's option, and not personal."""
    return text.isalpha() and text.islower() and text.isascii()


def _ids_and_names(text: str, *, is_name: bool = False) -> Iterator[tuple[str, str]]:
    for token in _TOKEN.findall(text):
        if len(token) >= _ID_DIGITS and has_digit(token) and not token.isdecimal():
            yield token, "id"
    for word in _WORD.finditer(text):
        if not word[0].istitle():
            continue
        opens = _SENTENCE_START.search(text[max(0, word.start() - 8) : word.start()])
        if is_name or not opens or _SAID_OF_A_PERSON.match(text, word.end()):
            yield word[0], "person" if is_name else _GUESSED


def _leaves(value: object, key: str, depth: int) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict) and depth:
        for name, item in value.items():
            yield from _leaves(item, str(name), depth - 1)
    elif isinstance(value, list | tuple) and depth:
        for item in value:
            yield from _leaves(item, key, depth - 1)
    elif isinstance(value, str | int) and not isinstance(value, bool):
        yield key, str(value).strip()


def _label(key: str) -> str:
    """The slot name for a key; "value" if the key may itself be private, like a card number."""
    return key if key != _GUESSED and re.fullmatch(r"[a-z_ ]{1,30}", key) else "value"
