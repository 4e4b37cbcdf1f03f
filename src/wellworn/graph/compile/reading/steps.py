"""A step while the default reader works on it."""

import re
from dataclasses import dataclass

from wellworn.graph import english
from wellworn.graph.model import language
from wellworn.graph.traces import spelled
from wellworn.model.episode import Episode, Step

_NUMBERED = re.compile(r"\d")
_JOINT = re.compile("[-_]")


@dataclass(slots=True, eq=False)
class ReadStep:
    run: int
    number: int
    step: Step
    text: str
    form: str
    """Its words, less its numbers and the words that only its own goal has."""
    name: str
    aside: float = -99
    """The log odds that it is no part of the task."""
    is_usual: bool = False
    """Each of several runs has a step in these words, and this run has no other."""
    incidental: bool = False
    failed: bool = False
    remedy: bool = False


def tell(episodes: list[tuple[int, Episode]]) -> list[list[ReadStep]]:
    goals = [set(language.words(episode.goal)) for _, episode in episodes]
    common = set.intersection(*goals) | language.FUNCTION_WORDS
    return [
        [
            _told(run, number, step, goal - common)
            for number, step in enumerate(episode.steps, 1)
            if not step.declined and step.action.strip()
        ]
        for (run, episode), goal in zip(episodes, goals, strict=True)
    ]


def _told(run: int, number: int, step: Step, values: set[str]) -> ReadStep:
    text = step.command or " ".join([step.action, *map(spelled, step.input.values())])
    is_value = (
        (word, bool(_NUMBERED.search(word) or values.intersection([word, *_JOINT.split(word)])))
        for word in language.words(text)
    )
    form = " ".join("#" if varies else word for word, varies in is_value) or text
    return ReadStep(run, number, step, text, form, f"{run}.{number}", failed=step.ok is False)


def gist(text: str) -> set[str]:
    """The stems of what a step does, whichever time round it is."""
    words = (word.removeprefix("re-") for word in language.words(text))
    return set(language.content(" ".join(w for w in words if w not in english.ONCE_MORE)))


def adds_nothing(first: Step, again: Step) -> bool:
    """Whether doing the first step once more is all that the other one asks."""
    if first.input or again.input:
        return (first.action, first.input) == (again.action, again.input)
    known, own = gist(first.action), gist(again.action)
    is_short_for_it = says_again(again.action) or "it" in language.words(again.action)
    return own <= known and (own == known or len(own) > 1 or is_short_for_it)


def says_again(text: str) -> bool:
    is_unspaced = any(mark in text for mark in english.AGAIN_UNSPACED)
    return is_unspaced or any(language.contains(text, phrase) for phrase in english.AGAIN)


def redoes(first: str, again: str) -> bool:
    """Whether it has a word of the first with "re" before it: "refocus", "re-export"."""
    own = (word[2:].lstrip("-") for word in language.words(again) if word.startswith("re"))
    return not gist(first).isdisjoint(language.stem(word) for word in own if len(word) > 3)
