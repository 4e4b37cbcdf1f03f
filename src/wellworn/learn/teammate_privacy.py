"""Removing a teammate's own words from an episode, before lessons for the team are learned.

The learners leave out what the person and their agent said. This takes out what the steps repeat of
it: a message, a name or any argument in the person's words, and their files outside the project.
The names of commands, their flags and their errors stay, since they are the lesson.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from wellworn.learn.calls import scalars
from wellworn.learn.phrases import topic
from wellworn.model.episode import Episode, Step
from wellworn.shell import name
from wellworn.shell.nesting import walk
from wellworn.text.identifying import anonymous
from wellworn.text.paths import path_parts
from wellworn.text.words import ALPHANUMERIC, parts

CUT = "…"
_MAX_CUTS = 200
_LONG_ECHO = 4
"""A step that shares this many words in a row with the person is quoting them."""
_QUOTED = re.compile(r"(?<!\w)(?<!-c )(?<!-lc )(['\"])([^'\"\n]+(?:\w'\w[^'\"\n]*)*)\1")
_ECHOED = re.compile(r"\b(?:echo|printf) ([^'\"|&;<>\n]+)")
_PLAIN_WORD = re.compile(r"[(*#]*[^\W\d_]+(?:['’-][^\W\d_]+)*[.,:;!?)*]*")
_JOINED = re.compile(r"(?<![\w-])[^\W_]+(?:[-_][^\W_]+)+")
_DOCUMENT = re.compile(r"\.(?:md|txt|docx?|odt|pdf|rtf|tex|xlsx?|pptx?|eml|png|jpe?g)\b")
_AT_HOME = re.compile(r"(?<![\w/])~[/\\]+(?![.…])[^\s'\"`:;,|&<>()]+")
_PROGRAMS = re.compile(r"[/\\](?:bin|Scripts|site-packages|node_modules)[/\\]")
_GENERAL = topic("run check start stop build install list show update all again now")
# What any project has, so that it says nothing of the person who asked for it.
_EVERYDAY = _GENERAL | topic(
    "add api app backend bin branch cache change check ci clean cli client code commit config "
    "coverage data database db debug default deploy dev development dist doc docker e2e env false "
    "feature file fix format frontend full head http https init install integration json latest "
    "lib lint local localhost log main master merge migrate migration new origin out output "
    "package prod production push readme release remote report script server service src staging "
    "status test tmp tool true type unit up upstream version web yaml"
)
_NO_VALUE = re.compile(r"(?<!\S)--?[^\W\d][\w-]*|(?<=\w)\.[a-z]{1,4}(?![\w.])|\b[A-Z_]+(?==)")
"""A flag, a file's ending, or a variable's name."""


def without_personal_words(episode: Episode) -> Episode:
    """The episode with a cut wherever a step repeats the person or names a file of their own."""
    said = "\n".join([episode.goal, *(step.prompt for step in episode.steps), episode.reply])
    person, folder = _Person(anonymous(said)), anonymous(episode.folder)
    steps = [_mapped(step, anonymous) for step in episode.steps]
    echoes = [*dict.fromkeys(echo for step in steps for echo in person.echoes(step))]
    echoes = sorted(echoes[:_MAX_CUTS], key=len, reverse=True)
    private = person.arguments(steps, folder)

    def cut(text: str) -> str:
        for echo in echoes:
            text = text.replace(echo, CUT)
        if private:
            text = ALPHANUMERIC.sub(lambda w: CUT if w[0].casefold() in private else w[0], text)
        return _AT_HOME.sub(lambda path: path[0] if _is_work(path[0], folder) else f"~/{CUT}", text)

    told = (replace(_mapped(step, cut), action=person.unechoed(step.action)) for step in steps)
    return replace(episode, steps=tuple(told), folder=folder)


def says_no_more(label: str, command: str) -> bool:
    """Whether an agent's words for a command are only those of the command itself."""
    return topic(label) <= topic(command) | _GENERAL


class _Person:
    def __init__(self, said: str) -> None:
        self._said, self._topic = said, topic(said)
        self._in_order = f" {_words(said)} "

    def echoes(self, step: Step) -> Iterator[str]:
        """The parts of the step's arguments that are in this person's words."""
        for text in (value for value in scalars(step.input) if isinstance(value, str)):
            lines = text.splitlines()
            if text == step.command:  # only a here-document has lines of prose
                lines = text.partition("<<")[2].splitlines()[1:]
            quoted = (found[2] for found in _QUOTED.finditer(text))
            passages = (each.strip() for each in (*lines, *quoted, *_ECHOED.findall(text)))
            yield from filter(self._is_echo, passages)
            for joined in _JOINED.finditer(text):
                least = 2 if _DOCUMENT.match(text, joined.end()) else 3
                words = topic(_words(joined[0]))
                is_new = least == 2 or joined[0] not in self._said
                if len(words & self._topic) >= least and is_new:
                    yield joined[0]

    def arguments(self, steps: Sequence[Step], folder: str) -> set[str]:
        """This person's words among the arguments, but for those that are the project's too.

        Such are the names of its commands and folders, and what an error said first.
        """
        own, common = set(), _all_words(folder)
        for step in steps:
            for text in (each for each in scalars(step.input) if _is_argument(each, step)):
                passed = _all_words(_NO_VALUE.sub(" ", text)) - common
                own |= {word for word in ALPHANUMERIC.findall(text) if word.casefold() in passed}
            if step.ok is False:
                common |= _all_words(step.observation) - _all_words(" ".join(own))
        names = (word for step in steps for word in _names(step.command or ""))
        return {word.casefold() for word in own if self._is_own(word)} - _all_words(" ".join(names))

    def _is_own(self, word: str) -> bool:
        return len(word) > 2 - (not word.isascii()) and bool(topic(word) & self._topic - _EVERYDAY)

    def unechoed(self, action: str) -> str:
        """A step told in words, less any long stretch of it that the person had said."""
        words = action.split()
        starts = range(len(words) - _LONG_ECHO + 1)
        echoed = [i for i in starts if self._has_said(" ".join(words[i : i + _LONG_ECHO]))]
        gone = {i + offset for i in echoed for offset in range(_LONG_ECHO)} - {0}
        kept = (CUT if i in gone else word for i, word in enumerate(words) if {i - 1, i} - gone)
        return " ".join(kept) if gone else action

    def _is_echo(self, passage: str) -> bool:
        words = passage.split()
        if not topic(passage) & self._topic:
            return False
        if len(words) < 3:
            unspaced = not passage.isascii() and sum(map(str.isalpha, passage)) > 3
            return unspaced or (len(words) == 2 and self._has_said(passage))
        return sum(bool(_PLAIN_WORD.fullmatch(word)) for word in words) >= 0.7 * len(words)

    def _has_said(self, text: str) -> bool:
        return f" {_words(text)} " in self._in_order


def _words(text: str) -> str:
    return " ".join(parts(text.casefold()))


def _all_words(text: str) -> set[str]:
    return set(ALPHANUMERIC.findall(text.casefold()))


def _is_argument(value: object, step: Step) -> bool:
    """A shell step's other input only describes its command."""
    return value == step.command if step.command else isinstance(value, str)


def _names(line: str) -> Iterator[str]:
    """The words that say what a line runs."""
    for command, _ in walk(line):
        yield from (name(command), command.program)


def _is_work(path: str, folder: str) -> bool:
    """Whether a path below a home folder is of the project, or of an installed program."""
    ours, theirs = (path_parts(each)[:3] for each in (folder, path))
    return (len(ours) > 1 and theirs[: len(ours)] == ours) or bool(_PROGRAMS.search(path))


def _mapped(step: Step, change: Callable[[str], str]) -> Step:
    def within(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: within(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [*map(within, value)]
        return change(value) if isinstance(value, str) else value

    texts = {part: getattr(step, part) for part in ("action", "input", "observation", "state")}
    return replace(step, **within(texts))
