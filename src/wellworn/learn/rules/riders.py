"""The instructions that come with a person's requests, such as "…, and merge once CI is green"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from wellworn.learn.rules import wording
from wellworn.learn.rules.typed import messages
from wellworn.model.episode import Episode
from wellworn.text.patterns import lazy
from wellworn.text.sentences import CODE_SPAN, sentence_spans
from wellworn.text.words import has_digit

MAX_RIDER = 140
MAX_OF_AN_EPISODE = 40
_READ_BESIDE, _MAX_BESIDE = 100, 12  # characters, terms

_ASIDE = lazy(r"(?<=\s)(?:\([^()]*\)|\[[^\[\]]*\])")
_JOINT = lazy(
    r"(?i)[,;，；]|\s(?:[-–—+&]+|->|→)\s|:\s|(?<=[ぁ-ん])、|然後|然后|並且|并且"
    r"|\s(?=(?:and|then|but|also|without|using|und|dann|aber|y|pero|et|puis|mais|e|mas|и|но)\s)"
)
_LEAD_IN = lazy(
    r"(?i)(?:[\s*•+,:-]|\d[.)] |(?:ok(?:ay)?|yes|yeah|yep|hey|great|so|now|first|next|and|then|but"
    r"|also|please|just|finally|important|(?:can|could|would) (?:you|we)|you can(?= )|let'?s"
    r"|as (?:always|usual)|i think|maybe|directly|i(?:'d like| would like| want| need) you to"
    r"|(?:we|you) (?:need to|should(?! ?n))|(?:do ?n[o']t forget|remember|make sure|be sure) to"
    r"|after that|for that|und|dann|aber|bitte|y|pero|et|puis|mais|e|mas|и|но)(?![\w'-]))*+"
)
_ASKS = lazy(r"(?i)\b(?:please|you|we|let'?s|to)\b")
"""After a lead-in with such a word, any word is a verb."""
_ASKS_FOR_WORK = lazy(r"(?i)\W*(?:\w+,? )?(?:can|could|would) (?:you|we)\b")
_TAIL = lazy(r"(?i)(?:[\s,]+(?:as well|too|please|thanks))?[\s\\?？,:;-]*$")


@dataclass(frozen=True, slots=True)
class Rider:
    text: str
    """In the person's words."""
    beside: tuple[str, ...] = ()
    """Terms of the request that it rode on. With none, it was the request itself."""
    message: int = 0
    """Tells the messages of an episode apart."""
    joined: bool = False
    """It is two clauses, each of which may be a rider by itself too."""


def riders(episode: Episode) -> list[Rider]:
    """The instructions in all that the person typed."""
    found = (
        rider
        for position, message in messages(episode)
        for rider in _of_message(message, position, episode.goal if position >= 0 else "")
        if not any(rider.text in step.observation for step in episode.steps[: max(position, 0)])
    )
    return list(found)[:MAX_OF_AN_EPISODE]


def _of_message(message: str, position: int, task: str) -> Iterator[Rider]:
    for opening, closing, after in sentence_spans(message):
        sentence = message[opening:closing]
        is_question = message[closing:after].startswith(("?", "？"))
        if not sentence or (is_question and not _ASKS_FOR_WORK.match(sentence)):
            continue
        english = wording.is_english(sentence)
        clauses = _clauses(message, opening, closing, english)
        pairs = [(first[0], second[1]) for first, second in pairwise(clauses)]
        asides = (each.span() for each in _ASIDE.finditer(message, opening, closing))
        clauses += [each for a, b in asides for each in _clauses(message, a + 1, b - 1, english)]
        for start, end in [*clauses, *pairs]:
            text = _TAIL.sub("", _shortened(" ".join(message[start:end].split())), count=1)
            if 0 < len(text) <= MAX_RIDER and wording.could_be_a_rule(text, english):
                beside = _beside(message[:start], message[start:end], message[end:], task)
                yield Rider(text, beside, position, (start, end) in pairs)


def _clauses(message: str, start: int, end: int, english: bool) -> list[tuple[int, int]]:
    """Where each instruction of a sentence stands. In English, one runs on until the next opens."""
    masked = message[:start] + _ASIDE.sub(lambda m: "_" * len(m[0]), message[start:end])
    masked = CODE_SPAN.sub(lambda code: "_" * len(code[0]), masked)
    if wording.NEGATION.search(masked[start:end].partition(" without ")[0]):
        masked = masked.replace(" without ", " _______ ")  # "never push" would be a false quote
    joints = [*_JOINT.finditer(masked, start, end)]
    found: list[tuple[int, int]] = []
    runs_on = is_a_condition = False  # "before you push," needs what follows
    for first, last in zip(
        [start, *(each.end() for each in joints)],
        [*(each.start() for each in joints), end],
        strict=True,
    ):
        lead_in = _LEAD_IN.match(masked, first, last)
        if (first := lead_in.end() if lead_in else first) == last:
            continue
        is_asked = (lead_in and _ASKS.search(lead_in[0])) or (
            message[first:last].endswith(" please") and message[first - 2 : first] in (", ", "; ")
        )
        if is_a_condition or (
            english and not (is_asked or wording.opens_an_order(message[first:end]))
        ):
            # "priority and dependencies" is one thought; "…, it is failing" is another.
            runs_on = runs_on and (is_a_condition or len(masked[first:last].split()) <= 4)
            is_a_condition = False
            if runs_on:
                found[-1] = found[-1][0], last
        else:
            found.append((first, last))
            runs_on = english
            is_a_condition = english and not (
                is_asked or wording.opens_an_order(message[first:last])
            )
    return found


def _shortened(text: str) -> str:
    """Up to an aside, if it is too long with it."""
    return text if len(text) <= MAX_RIDER // 2 else _ASIDE.split(text)[0].strip()


def _beside(before: str, text: str, after: str, task: str) -> tuple[str, ...]:
    """Terms of the request that the text rides on; none if it is the request."""
    before, after = before[:_READ_BESIDE], after[:_READ_BESIDE]
    if wording.topic(before) or has_digit(before):
        request = before
    elif wording.STANDING.search(before + text):
        request = f"{task[:_READ_BESIDE]} {after}"
    elif wording.HOW_TO_WORK.match(text) and after.startswith(("\n", ".\n", "!\n", ". ", "! ")):
        request = after
    elif wording.CONDITION.search(text) or wording.MEANS.search(text):
        request = f"{text} {after}"
    else:
        return ()
    about = {term[:4] for term in wording.topic(request)} | {*re.findall(r"\d+", request)}
    return tuple(sorted(about))[:_MAX_BESIDE]
