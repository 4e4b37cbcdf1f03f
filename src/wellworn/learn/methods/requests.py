"""What a run was asked to do, without the names and values of the occasion."""

import re

from wellworn.learn.calls import scalars
from wellworn.learn.methods.observations import MAX_ACTS
from wellworn.learn.phrases import topic
from wellworn.learn.speech import statements
from wellworn.model.episode import Step
from wellworn.text.slots import with_slot

NAME = re.compile(r"(?<=[\w,>] )(?:[A-Z][a-z]+|[A-Z]{2,}(?<!ID))\b(?: [A-Z]\w+)*")
_SLOTS = re.compile(r"(?: (?:from|to|on|in|for|at|and|named|is))?(?: an?| the)?[ ,(]*<\w+>\)?")
_TALK = re.compile(r"(?i)\b(?:I(?:['’]\w+| (?!is)[a-z]+)|hi|hello|hey)\b")
_MINE = re.compile(r"(?i)\b(?:my|me)\b")
_INTRODUCTION = re.compile(r"(?i)^(?:my|the|I am|I['’]m|this is|it['’]s)\b.*<(?:id|name|email)>")


def request_in(goal: str, steps: list[Step]) -> list[str]:
    """The sentences that say what is wanted."""
    if is_title(goal):
        return statements(_with_parameters(goal, steps), 1)
    return _impersonal(goal, steps)


def passed_texts(steps: list[Step]) -> list[str]:
    """The texts in their arguments, longest first, since one may be part of another."""
    texts = (value for step in steps for value in scalars(step.input) if isinstance(value, str))
    return sorted((text for text in dict.fromkeys(texts) if len(text) > 2), key=len, reverse=True)


def is_title(goal: str) -> bool:
    """Whether it is worded as a task, not as a customer's talk."""
    return not _TALK.search(goal[:200]) and (len(goal.split()) <= 8 or not _MINE.search(goal[:200]))


def _with_parameters(goal: str, steps: list[Step]) -> str:
    """A value that the calls take from the goal becomes a slot, named as its parameter is."""
    for step in steps[:MAX_ACTS]:
        for key, value in step.input.items():
            is_value = isinstance(value, str) and 2 < len(value) < 60 and not value.islower()
            if is_value and value in goal[1:] and step.command is None:
                goal = with_slot(goal, value, f"<{key}>")
    return goal


def _impersonal(talk: str, steps: list[Step]) -> list[str]:
    """A customer's sentences, without the introductions, names and values."""
    for value in passed_texts(steps):
        if not value.islower():
            talk = talk.replace(value, "<id>")
    said = (NAME.sub("<name>", sentence) for sentence in statements(talk))
    kept = (_SLOTS.sub("", each).strip(" ,") for each in said if not _INTRODUCTION.match(each))
    return [sentence for sentence in kept if len(topic(sentence)) > 1]
