"""What went wrong in a step or a run, in words that are safe to repeat."""

import re
from typing import Literal

from wellworn.learn.speech import is_order, shortened, statements
from wellworn.model.episode import Episode, Step
from wellworn.steps.errors import find_error
from wellworn.steps.verdict import verdict
from wellworn.text.plain import one_line
from wellworn.text.sentences import sentences
from wellworn.text.values import without_values

Verdict = Literal["worked", "unknown", "failed", "wrong"]

MAX_ERROR = 110
_CORRECTION = re.compile(
    r"(?i)^(?:no|nope|stop|wait|wrong)\b[,.!]"
    r"|\b(?:don['’]?t|do not|never|always) (?:use|run|call)\b"
    r"|\buse \S+(?: \S+)?,? (?:instead|not|rather)\b|\bwe use\b"
)


def error_of(step: Step) -> str:
    """The step's error without its values; "" if it has none, or if that gives orders."""
    error = find_error(step.observation, failed=step.ok is False)
    if error is None or is_order(error.line):
        return ""
    first = "".join(sentences(error.line)[:1])
    return one_line(without_values(first).rstrip(".。"), MAX_ERROR)


def correction_in(prompt: str) -> str:
    """The user's words if they correct the agent; else ""."""
    said = one_line(prompt)
    return shortened(without_values(said)) if _CORRECTION.search(said[:200]) else ""


def stated_reason(episode: Episode) -> str:
    """The reason that somebody gave for the run's failure. An agent's last message is none."""
    if episode.outcome != "failure" or episode.basis != "stated" or episode.explained is False:
        return ""
    said = episode.result if episode.explained else episode.reply or episode.result
    return shortened(". ".join(statements(said)[:2]))


def verdict_of(step: Step) -> Verdict:
    """The step's verdict within a method. A check that reports faults has worked."""
    found = verdict(step)
    return "worked" if found == "reported" else found
