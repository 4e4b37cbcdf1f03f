"""The words for a command: its title, and the requests that call for it. All are quotations."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain

from wellworn.learn.phrases import alike, generalised, topic, typical
from wellworn.learn.routines.forms import Form
from wellworn.text.sets import dice
from wellworn.text.words import STOP_WORDS

AGREED = 0.6
"""When this share of the runs was asked for in like words, they are runs of one task."""
EXPLAINED = 0.3
"""A request led to a command if this share of its words is about that command."""
_ASIDE = re.compile(r" (?=(?:to|for|after|with|in|on|from|via|and|[-–—+]|\(\S+) )|, ")
"""Where a description goes on to the reason or the object of the day."""
_WHY = re.compile(r"(?i)^see | to (?:check|confirm|find|see|verify) ")
"""Why it was run that day, and not what it does."""
_USUAL_TERM = 0.45
_OF_ONE_RUN = re.compile(r"<\w+>|\b(?:\d+|[A-Z]|its|their|this|that|these|again)(?![\w/-])")
_RUN = topic("check get show list")
_STANDS_ALONE = re.compile(
    r"(?i)(?!.*\b(?:it|this|that|these|those|them|again)\b)\w\S* .{1,60}[^…]"
)


def shared_terms(voices: Sequence[Sequence[str]], share: float) -> frozenset[str]:
    """The terms that two conversations use at least, and this share of those with any phrase."""
    heard = [frozenset().union(*map(topic, phrases)) for phrases in voices if phrases]
    votes, needed = Counter(chain.from_iterable(heard)), max(2, share * len(heard))
    return frozenset(term for term, count in votes.items() if count >= needed)


def agreed_label(voices: Sequence[Sequence[str]], form: Form, others: Iterable[Form] = ()) -> str:
    """A description of the command that holds for every run; "" if there is none.

    `voices` has what the agent of each conversation called it. The label names nothing that only
    the `others` have: "Start redis" is no label for a bare `docker compose up`.
    """
    speakers = [said for said in voices if said]
    if len(speakers) < max(2, len(voices) / 4):
        return ""
    typed = topic(" ".join(form))
    shares: dict[str, float] = defaultdict(float)
    for said in speakers:
        for term in chain.from_iterable(map(topic, said)):
            shares[term] += 1 / len(said) / len(speakers)
    general = {term for term in shared_terms(speakers, 0) if shares[term] >= _USUAL_TERM}
    general = general - topic(" ".join({*chain.from_iterable(others)})) | typed
    votes = Counter(chain.from_iterable({*chain(*map(_openings, said))} for said in speakers))
    alike_votes: Counter[frozenset[str]] = Counter()
    for label, count in votes.items():
        alike_votes[topic(label)] += count
    # The verb may be one agent's choice, but what it acts on must be everybody's.
    sound = [
        label
        for label in votes
        if (things := topic(label.partition(" ")[2] or label))
        and things <= general
        and ("rerun" in form or not re.match("Re-?(?:run|check|test)", label))
        and (alike_votes[topic(label)] > 1 or topic(label) <= general | _RUN)
    ]
    return max(
        sound, key=lambda s: (alike_votes[topic(s)] * len(topic(s)), votes[s], s), default=""
    )


@lru_cache(maxsize=4_096)
def _openings(label: str) -> tuple[str, ...]:
    cuts = [label[: found.start()] for found in _ASIDE.finditer(label)]
    return tuple(each for each in (*cuts, label) if _is_whole(each) and not _WHY.search(each))


def _is_whole(label: str) -> bool:
    *_, last = words = label.split()
    if label.isascii() and (len(words) < 2 or last.lower() in STOP_WORDS):
        return False
    return bool(topic(label)) and not _OF_ONE_RUN.search(label)


def agreed_request(requests: Sequence[str], in_conversation: bool) -> tuple[bool, str]:
    """Whether the runs were asked for one task, and a title for it that two of them bear out."""
    ranked = typical(requests)
    like = [each for each in requests if ranked and alike(each, ranked[0])]
    if len(like) < max(2, AGREED * len(requests)):
        return False, ""
    title = next(_titles(typical(like), like), "")
    if not title and stands_alone(ranked[0]):  # the same words, with another value each time
        title = generalised(ranked[0], like)
        title = "" if in_conversation and title == ranked[0] else title
    return True, title


def stands_alone(request: str) -> bool:
    """Whether it is short and whole, and points at nothing that was said before."""
    return bool(_STANDS_ALONE.fullmatch(request))


def _titles(ranked: Sequence[str], requests: Sequence[str]) -> Iterator[str]:
    for request in filter(stands_alone, ranked):
        if sum(dice(topic(request), topic(other)) >= 0.8 for other in requests) > 1:
            yield request


def calls_for(request: str, about: frozenset[str], recurring: frozenset[str]) -> bool:
    """Whether enough of a request names the command, or has led to it again and again."""
    terms = topic(request)
    hinted = terms & recurring - about
    return len(terms & about) + 0.7 * len(hinted) >= EXPLAINED * len(terms) > 0 or len(hinted) > 1
