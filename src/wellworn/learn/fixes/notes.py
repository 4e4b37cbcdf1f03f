"""The one sentence of an agent's notes that best says what the remedy was."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from wellworn.text.signatures.slots import parts

MIN_LENGTH, MAX_LENGTH = 25, 200
MAX_SENTENCES = 4

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n")
_OPENING = re.compile(r"(?i)^(?:(?:thought|ah+|oh|oops|ok(?:ay)?|so|right|hmm|wait|also)\b\W+)+")
_RESOLVES = re.compile(
    r"(?i)\b(?:needs? to|should|must|have to|I'll|I will|I can|forgot|because)\b"
)
_WAVERS = re.compile(r"(?i)\?|\b(?:maybe|wait|actually|check|see if|reproduc\w+ script)\b|^Or |```")


def sentences(notes: Iterable[str]) -> list[str]:
    """Those that give a cause or a decision."""
    found = (_OPENING.sub("", s.strip()) for note in notes for s in _SENTENCE_END.split(note))
    fit = [
        sentence[0].upper() + sentence[1:]
        for sentence in found
        if MIN_LENGTH <= len(sentence) <= MAX_LENGTH
        and sentence.endswith(".")
        and _RESOLVES.search(sentence)
        and not _WAVERS.search(sentence)
    ]
    return fit[:MAX_SENTENCES]


def most_telling(runs: Sequence[Sequence[str]], topic: str) -> str:
    """The sentence that says most of what the other runs say, and of the topic."""
    said = Counter(word for run in runs for word in _words(" ".join(run)))
    about = _words(topic)

    def worth(sentence: str) -> float:
        words = _words(sentence)
        agreed = sum((said[word] - 1) / len(runs) + 0.5 * (word in about) for word in words)
        return agreed / (len(words) + 8) + 0.02 * bool(re.search(r"need to|should", sentence))

    return max((sentence for run in runs for sentence in run), key=worth, default="")


def _words(text: str) -> set[str]:
    return {word[:6] for word in parts(text) if len(word) > 3}
