"""Whether a user's message starts a new task, or follows up on the current one."""

import re
from typing import Literal

from wellworn.formats.conversation import phrases
from wellworn.text.smalltalk import is_acknowledgement
from wellworn.text.words import parts

Feedback = Literal["approves", "complains"]

_HEAD = 600  # a message's intent shows in its first lines
_SHORT_WORDS = 20  # in a longer message, "this" points at something in the message itself
_ANSWER_WORDS = 6
_PASTED_WORDS = 8
_SAME_PASTE = 0.7  # the share of their words that two pastes of one failure have in common
_QUESTION_TAIL = 400
# Unspaced scripts: about two characters make a word.
_WORD = re.compile(r"[\u3040-\u9fff]{1,2}|[^\s\u3040-\u9fff]+")
_ASKS = re.compile(
    r"(?i)[?？](?:\W|$)|\bplease (?:provide|confirm|tell)|\bi(?:'ll| will)? need your"
)


def _normal(text: str) -> str:
    return " ".join(text[:_HEAD].lower().replace("’", "'").split())


def is_delivery(text: str) -> bool:
    """Whether it asks to hand in the work, as "commit this" and "open a PR" do."""
    return phrases.DELIVERY.match(_normal(text)) is not None


def asks_the_user(remark: str) -> bool:
    tail = remark[-_QUESTION_TAIL:]
    return bool(_ASKS.search(tail)) and not phrases.ANYTHING_ELSE.search(tail)


def continues(text: str, *, goal: str, awaited: bool) -> bool:
    """Whether the message follows up on the task with this goal, as "fix them" and "yes" do.

    `awaited` is true if the agent has asked something or was stopped, and waits for an answer.
    """
    if is_acknowledgement(text) or is_delivery(text) or _is_pasted_again(text, goal):
        return True
    whole = _normal(text)
    opening = phrases.PLEASANTRIES.match(whole)
    core = whole[opening.end() if opening else 0 :]
    if phrases.ANSWER.match(core) or phrases.CHOICE.match(core):
        return True
    words = len(_WORD.findall(core))
    if words <= _SHORT_WORDS and _refers_back(core):
        return True
    if phrases.TASK_VERB.match(core) or phrases.TROUBLE.search(core):
        return False
    if phrases.ABOUT_THE_WORK.match(core) or phrases.CLOSED_QUESTION.match(core):
        return True
    if phrases.ONE_NAME.fullmatch(core):  # a branch, a file or a typo
        return True
    return awaited and (words <= _ANSWER_WORDS or bool(phrases.OWN_DETAILS.match(core)))


def _refers_back(core: str) -> bool:
    if phrases.OPEN_QUESTION.match(core) and "you" in parts(core):
        return True
    is_repeat = phrases.BACK_REFERENCE.search(core) or phrases.COMPLAINT.search(core)
    return bool(is_repeat or phrases.ABOUT_THE_WORK.match(core))


def _is_pasted_again(text: str, goal: str) -> bool:
    if "\n" not in text:
        return False
    new, old = ({w for w in parts(each[:_HEAD]) if w[1:].isalpha()} for each in (text, goal))
    fewer = min(len(new), len(old))
    return fewer >= _PASTED_WORDS and len(new & old) >= _SAME_PASTE * fewer


def feedback_in(text: str) -> Feedback | None:
    """What a message says of the work before it. A request to commit is an approval."""
    words = _normal(text)
    if phrases.COMPLAINT.search(words):
        return "complains"
    if phrases.RESERVATION.search(words):
        return None
    return "approves" if phrases.PRAISE.match(words) or is_delivery(text) else None
