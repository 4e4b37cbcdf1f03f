"""What the agent said of an error's cause and of its remedy."""

import re
from collections import Counter
from collections.abc import Sequence

from wellworn.learn.fixes.attribution import gives_a_cause, topic
from wellworn.learn.fixes.comparing import names
from wellworn.model.episode import Step
from wellworn.model.fix import Change
from wellworn.steps.errors import Signature
from wellworn.text.sentences import sentences
from wellworn.text.words import parts

MIN_LENGTH, MAX_LENGTH = 16, 200
MAX_NOTE = 260
MAX_SENTENCES, MAX_NOTES = 6, 3

_OPENING = re.compile(
    r"(?i)^(?:(?:thought|ah+|oh|oops|ok(?:ay)?|so|right|hmm|wait|also)\b[^\w`]+)+"
)
_DECIDES = re.compile(r"(?i)\b(?:needs? to|should|must|have to|I'll|I will|I can|let me|forgot)\b")
_WAVERS = re.compile(
    r"(?i)\?|\b(?:maybe|wait|actually|check|verify|see if|look at|investigate|to test)\b"
    r"|^(?:Or|If|Alternatively|Now)\b|^[^\w`]"
)
_OF_THE_FOLDER = re.compile(r"(?i)\b(?:cd|[cp]wd|dir\w*|folder|paths?|root|shell)\b|[^\x00-\u2fff]")
"""A sentence must have one of these words to explain a change of folder."""


def quotes(text: str, line: str) -> bool:
    """Whether the text has the line's words, in order."""
    return " ".join(parts(line)) in " ".join(parts(text))


def subject(error: str, changes: Sequence[Change]) -> set[str]:
    """The stems of the error, and of what the remedy changed."""
    changed = (name for change in changes for name in names(change.new) ^ names(change.old))
    return topic(" ".join([error, *changed]))


def explanations(steps: Sequence[Step], error: Signature, changes: Sequence[Change]) -> list[str]:
    """The sentences about the error, from the steps between it and the retry that worked."""
    about, found = subject(error.line, changes), []
    for step in [step for step in steps if step.note][:MAX_NOTES]:
        for sentence in (_OPENING.sub("", s) for s in sentences(step.note)):
            is_whole = MIN_LENGTH <= len(sentence) <= MAX_LENGTH and "…" not in sentence
            if is_whole and not (_WAVERS.search(sentence) or quotes(sentence, error.line)):
                shared = len(topic(sentence) & about)
                is_answer = step is steps[0] and len(step.note) <= 2 * MAX_LENGTH
                explains = gives_a_cause(sentence) or not sentence.isascii()
                is_off = changes[-1].kind == "folder" and not _OF_THE_FOLDER.search(sentence)
                if shared + explains + is_answer > 1 and not is_off:
                    found.append(sentence[0].upper() + sentence[1:].rstrip(":："))
    return found[:MAX_SENTENCES]


def most_telling(
    own: Sequence[Sequence[str]], runs: Sequence[Sequence[str]], about: set[str]
) -> str:
    """One run's sentences on the cause and the decision, which agree best with other runs."""
    said = Counter(term for run in runs for term in topic(" ".join(run)))

    def worth(sentence: str) -> float:
        terms = topic(sentence)
        agreed = sum((said[term] - 1) / len(runs) + 0.5 * (term in about) for term in terms)
        return agreed / (len(terms) + 8) + 0.03 * gives_a_cause(sentence)

    def told(run: Sequence[str]) -> tuple[float, str]:
        decision = max(filter(_DECIDES.search, run), key=worth, default="")
        cause = max((s for s in run if not _DECIDES.search(s)), key=worth, default="")
        chosen = [sentence for sentence in run if sentence in (cause, decision)]
        if len(" ".join(chosen)) > MAX_NOTE:
            chosen = [decision]
        text = " ".join(s if s[-1] in ".!。！" else f"{s}." for s in dict.fromkeys(chosen))
        return max(map(worth, chosen), default=0) + 0.3 * min(map(worth, chosen), default=0), text

    return max(map(told, own), default=(0.0, ""))[1]
