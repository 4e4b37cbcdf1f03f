"""A lenient parser for command lines inside any text, which keeps each word's position."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from wellworn.redaction.values import Span
from wellworn.text.patterns import lazy

_TOKEN = lazy(
    r"""<<-?[ ]?["']?(?P<end>\w{1,40}+)["']?(?P<rest>[^\n]*+)\n(?P<body>.*?)\n[ \t]*+(?P=end)\b
      | (?P<sign><<<|\|\|?|&&|[;\n()`]|\$\()
      | (?P<redirect>\d?>++[ ]?&?[^\s;|&)]*+)
      | (?P<word>(?:"(?:[^"\\]|\\.)*+"|'[^']*+'|\\.|[^\s"'\\|&;()`<>$]++|\$(?!\())++)""",
    re.VERBOSE | re.DOTALL,
)
_PARTS = lazy(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_NO_VERB = lazy(r"[ /=$]")
_ASSIGNMENT = lazy(r"(\w+)=")
_RUNNERS = frozenset(
    "bash sh zsh ssh docker podman kubectl heroku fly python python3 node ruby php".split()  # noqa: SIM905
)
_PRINTS_VARIABLE = lazy(
    r"(?:print|log|puts|echo)[ (]+[\w.]{0,20}(?i:env(?:iron)?)(?:\.get)?\W{1,3}(\w+)"
)
_WRAPPERS = frozenset({"sudo", "env", "time", "npx", "then", "do", "else", "if", "command"})


class Word(NamedTuple):
    text: str
    span: Span


class CommandWords:
    def __init__(self, *, is_piped: bool = False, variable: str = "") -> None:
        self.words: list[Word] = []
        self.fed: list[Word] = []  # by a here-string or a here-document
        self.is_piped, self.file = is_piped, ""  # that its output is written to
        self.variable = variable  # that takes its output

    @property
    def program(self) -> str:
        return self.words[0].text.rpartition("/")[2].lower() if self.words else ""

    @property
    def verbs(self) -> set[str]:
        words = (word.text for word in self.words if not _NO_VERB.search(word.text))
        return verbs_in(" ".join([self.program, *words]))

    def innermost(self) -> CommandWords:
        """The printing command that it runs in a shell, container or interpreter; or itself."""
        if self.program not in _RUNNERS:
            return self
        for index, word in enumerate(self.words[1:], 1):
            inner = CommandWords(is_piped=self.is_piped, variable=self.variable)
            if read := _PRINTS_VARIABLE.search(word.text):
                inner.words = [Word("printenv", word.span), Word(read[1], word.span)]
            elif word.text.partition(" ")[0] in ("echo", "printenv", "cat"):
                rest = " ".join(each.text for each in self.words[index:])
                inner.words = [Word(each.strip("\"'"), word.span) for each in rest.split()]
            if inner.words:
                return inner
        return self


def verbs_in(text: str) -> set[str]:
    """`get` for `get-secret-value`, `config:get` and `getSecret` alike."""
    return {part.lower() for part in _PARTS.findall(text)}


@lru_cache(maxsize=8)  # a line is asked what it is fed, and then what it prints
def commands_in(text: str) -> list[CommandWords]:
    found, is_fed, assigned = [CommandWords()], False, ""
    for token in _TOKEN.finditer(text):
        command, sign = found[-1], token["sign"]
        if word := token["word"]:
            cut = len(word) > 1 and word[0] == word[-1] and word[0] in "\"'"
            read = Word(word[1:-1] if cut else word, (token.start() + cut, token.end() - cut))
            if is_fed:
                command.fed.append(read)
            elif not command.words and (assignment := _ASSIGNMENT.match(word)):
                assigned = assignment[1]
            elif command.words or word not in _WRAPPERS:
                command.words.append(read)
        elif token["body"] is not None:
            command.fed.append(Word(token["body"], token.span("body")))
            if token["rest"].lstrip().startswith("|"):  # cat <<EOF | store put TOKEN
                found.append(CommandWords())
                found[-1].words = [Word(each, (0, 0)) for each in token["rest"].strip(" |").split()]
                found[-1].fed = command.fed
            found.append(CommandWords())
        elif token["redirect"]:
            if token[0][0] != "2" and "&" not in token[0]:
                command.file = token[0].lstrip("1> ") or "?"
        elif sign != "<<<":
            takes = assigned if sign in ("$(", "`") and not command.words else ""
            found.append(CommandWords(is_piped=sign == "|", variable=takes))
            assigned = ""
        is_fed = sign == "<<<"
    return [command for command in found if command.words]
