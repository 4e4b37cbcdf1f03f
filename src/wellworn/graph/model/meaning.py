"""What short texts mean: how alike two are, and whether one tells of trouble or of an aside.

With the default embedding model these come from its vectors, through `probes`.
Without it, and for a language that it does not read, likeness
is that of spelling, and only plain English words of trouble are noticed.
"""

import math
import re
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, Protocol

from wellworn.graph.model import language, probes
from wellworn.text.sets import wordset

LONGEST_TEXT = 400
# The model has a token of its own for nearly every common English word, and for few others.
KNOWN_WORDS = 0.7
# What stands in for the probe's log odds, with a word of trouble and without one.
TROUBLED, UNREMARKABLE = 2.0, -1.0
_IDEOGRAPH = re.compile("[\u30a1-\u30fa\u4e00-\u9fff]")
_TROUBLE = wordset(
    "still remain remains stays unchanged fail fails failed failing failure refuses refused "
    "error wrong worse unable too stuck jammed blocked denied"
)


class Model(Protocol):
    def embed(self, texts: Sequence[str]) -> Any:
        """A unit vector for each text."""

    def knows(self, word: str) -> bool: ...


class Meaning:
    """Compares and classifies texts. `load` gives the model or None, when first needed."""

    def __init__(self, load: Callable[[], Model | None] | None = None) -> None:
        self._load = load
        self._vectors: dict[str, Any] = {}

    @cached_property
    def model(self) -> Model | None:
        return self._load() if self._load else None

    def of(self, texts: Sequence[str]) -> "Meaning":
        """This, if the model reads the language of these texts; else one that goes by spelling."""
        words = [w for text in texts for w in language.words(text[:LONGEST_TEXT]) if w.isalpha()]
        if not words or self.model is None:
            return Meaning()
        known = sum(word.isascii() and self.model.knows(word) for word in words)
        return self if known >= KNOWN_WORDS * len(words) else Meaning()

    def likeness(self, one: str, other: str) -> float:
        """How alike two texts are, from about 0 if unrelated to 1 if the same."""
        first, second = _trigrams(one), _trigrams(other)
        spelled = len(first & second) / math.sqrt(len(first) * len(second) or 1)
        if self.model is None:
            return spelled
        return max(spelled, float(self._vector(one) @ self._vector(other)))

    def trouble(self, report: str) -> float:
        """The log odds that a report says that something went wrong."""
        if self.model is None:
            return TROUBLED if any(cues(report)[:2]) else UNREMARKABLE
        return probes.log_odds("trouble", report[:LONGEST_TEXT], self._vector(report))

    def aside(self, action: str) -> float:
        """The log odds that an action is life around a task, whatever the task."""
        if self.model is None:
            return -math.inf
        text = probes.bare(action[:LONGEST_TEXT])
        return probes.log_odds("aside", text, self._vector(text))

    def _vector(self, text: str) -> Any:
        if text not in self._vectors and self.model:
            self._vectors[text] = self.model.embed([plain(text)])[0]
        return self._vectors[text]


def plain(text: str) -> str:
    """A text as the model is given it: a full stop would move its vector."""
    return text[:LONGEST_TEXT].strip().rstrip(".!")


def cues(text: str) -> tuple[bool, ...]:
    """Whether it has a word of trouble, a "not" and a "no". Likeness is nearly blind to these."""
    clauses = [language.words(clause) for clause in language.clauses(text[:LONGEST_TEXT])]
    affirmed = [
        words for words in clauses if not ("0" in words or language.is_negated(" ".join(words)))
    ]
    words = [word for clause in clauses for word in clause]
    return (
        any(_TROUBLE.intersection(clause) for clause in affirmed),
        any(
            word in ("not", "cannot", "nicht", "pas") or word.endswith(("n't", "n’t"))
            for word in words
        ),
        any(word in ("no", "nothing", "none") for word in words),
    )


def _trigrams(text: str) -> set[str]:
    words = (f" {re.sub(r'[0-9]+', '0', word)} " for word in language.content(text[:LONGEST_TEXT]))
    found = {word[n : n + 3] for word in words for n in range(len(word) - 2)}
    # In Chinese and Japanese one character says as much as three letters.
    return set(_IDEOGRAPH.findall(text[:LONGEST_TEXT])) or found
