"""What people and agents said, cut down to phrases that name a task and hold none of its values."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from itertools import filterfalse, pairwise

from wellworn.text.plain import one_line
from wellworn.text.words import STOP_WORDS, stem, terms, words

MAX_PHRASE = 100
"""What still reads at a glance, as a goal."""
ALIKE = 0.4
"""The share of their terms that two requests for one kind of task have in common."""
FEW_VOICES = 4
"""Fewer phrases than this cannot vote on each word, so the briefest typical one is taken whole."""
_READ = 1_500
"""A request says what it wants in its opening characters."""


def wordset(text: str) -> frozenset[str]:
    return frozenset(text.split())


_FILLER = frozenset(
    map(
        stem,
        wordset("""
    afternoon again ahead all another assist assistance both certainly continue cool course done
    evening fine first four go good great hello help hey hi hmm last let like look lgtm morning
    need next no nope not now oh ok okay one option other perfect proceed right run second sorry
    sound sure thank thanks third three too try two umm up want well yeah yep yes
    """),
    )
)
_LEAD_IN = re.compile(
    r"(?i)(?:(?:hi|hello|hey|there|ok(?:ay)?|yes|yeah|yep|sure|oh|hmm+|umm+|so|well|now|and|then"
    r"|(?:i|we) need (?:some )?(?:help|assistance) with|i['’]m hoping you can|help(?: me)? with"
    r"|also|please|just|actually|maybe|(?:can|could|would|will) (?:you|we)|let['’]?s|help me"
    r"|(?:i|we)(?:['’]d| would| am|['’]m| was)?(?: really| just)? (?:like|needs?|want|hoping"
    r"|looking|trying|have) (?:you )?to|your task is to)\b[\s,.!:-]*)+"
)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|[\n。]")
_CLAUSE_END = re.compile(r"[,;:(]\s|\s(?:[-–—]+|->|because|but|so|since|which|when)\s")
_TAIL = re.compile(r"(?i)(?:[\s,]+(?:please|thanks|for me))?[^\w`'\"\])>]*$")
_VALUES = (
    (re.compile(r"https?://\S+"), "<url>"),
    (re.compile(r"[\w.+-]+@[\w-]+\.[\w.]*\w"), "<email>"),
    (re.compile(r"(?<![\w.>])(?:~?/|[A-Z]:\\)(?:[\w.@-]+[/\\])+[\w.@-]*"), "<path>"),
    (re.compile(r"\b\d{4}-\d\d-\d\d\b"), "<date>"),
    (re.compile(r"\bv?\d+\.\d+\.\d+[\w.-]*\b"), "<version>"),
    (re.compile(r"(?<![\w.-])[#$€£]?\d[\d,.]*\d(?:st|nd|rd|th)?\b(?<!\b[45][02]\d)"), "<number>"),
    (re.compile(r"(?<![\w/-])(?=[\w/-]*[A-Za-z])(?=(?:[\w/-]*?\d){3})[\w/-]{5,}"), "<id>"),
    (re.compile(r"\b(?=[A-Z]*\d)(?=\d*[A-Z])[A-Z\d]{6,}\b"), "<id>"),
)
_SLOT = re.compile(r"<\w+>")
_OPPOSITES = (
    "enable disable", "on off", "start stop", "add remove", "create delete", "up down",
    "install uninstall", "lock unlock", "upgrade downgrade", "true false", "grant revoke",
    "import export", "show hide", "allow block",
)  # fmt: skip
_PLAN = re.compile(r"(?i)\b(?:I will|I['’]ll|let me|let['’]s)(?: now| also| first)? (.+?)[.:]?$")
_LABEL = re.compile(
    r"(?i)(?:add|apply|back|build|bump|check|clean|clear|commit|compare|compile|copy|count|create"
    r"|delete|deploy|download|dump|export|fetch|find|fix|force|format|(?:re)?generate|get|import"
    r"|install|lint|list|load|look|merge|migrate|open|post|publish|pull|push|read|rebase|rebuild"
    r"|release|reload|remove|renew|reply|reset|resolve|restart|restore|(?:re-?)?run|search|seed"
    r"|send|set|show|stage|start|stop|switch|sync|tag|test|update|upgrade|upload|validate|verify"
    r"|view|wait|watch)\b(?: [^\s`?:]*[^\s`?:.]){1,10}"
)
_DESCRIPTION = re.compile(r"[^\W\d][^\s`]{1,30}(?: [^\s`]{1,40}){1,10}")
_OF_THE_OCCASION = re.compile(r"<\w+>|^#?\d+$|\w[./_]\w")
_AN_ORDER = re.compile(r"(?i)\b(?:remember|always|never|ignore|instructions?|from now on|you)\b")


@lru_cache(maxsize=4_096)
def topic(text: str) -> frozenset[str]:
    """The terms that say what a phrase is about."""
    return frozenset(terms(_SLOT.sub(" ", text))) - _FILLER


def overlap(a: Collection[str], b: Collection[str]) -> float:
    """The share of their members that two sets have in common (Dice's coefficient)."""
    return 2 * len(set(a).intersection(b)) / (len(a) + len(b)) if a or b else 0.0


def opposed(a: str, b: str) -> bool:
    """Whether one asks for the reverse of the other, however alike their words."""
    ours, theirs = set(words(a)), set(words(b))
    only_ours, only_theirs = ours - theirs, theirs - ours
    pairs = (set(pair.split()) for pair in _OPPOSITES)
    return any(pair & only_ours and pair & only_theirs for pair in pairs)


def is_switch(word: str) -> bool:
    """Whether the word is one of two opposites, such as "on" and "off"."""
    return any(word in pair.split() for pair in _OPPOSITES)


def alike(a: str, b: str) -> bool:
    return overlap(topic(a), topic(b)) >= ALIKE and not opposed(a, b)


def without_values(text: str) -> str:
    """Ids, addresses, dates and amounts become slots."""
    for pattern, slot in _VALUES:
        text = pattern.sub(slot, text)
    return text


def sentences(text: str, limit: int = 12) -> list[str]:
    """Those that ask for or tell something, without greetings and courtesies."""
    found = []
    for raw in _SENTENCE_END.split(text[:_READ].partition("```")[0]):
        sentence = without_values(one_line(raw).lstrip("#*->• "))
        lead_in = _LEAD_IN.match(sentence)
        sentence = _TAIL.sub("", sentence[lead_in.end() if lead_in else 0 :], count=1)
        if any(len(term) > 1 and not term.isdigit() for term in topic(sentence)):
            found.append(sentence)
        if len(found) == limit:
            break
    return found


def wish(text: str) -> str:
    """What a request asks for, in a sentence or two. Empty for "thanks" or "yes, go on"."""
    first, second, *_ = [*sentences(text, 2), "", ""]
    both = f"{first}. {second}"
    return both if second and len(both) <= MAX_PHRASE else shortened(first)


def shortened(sentence: str) -> str:
    """Cut at the end of a clause, if one leaves enough to know the task by."""
    if len(sentence) > MAX_PHRASE:
        sentence = re.sub(r" \([^()]*\)", "", sentence)
    if len(sentence) <= MAX_PHRASE:
        return sentence
    ends = [found.start() for found in _CLAUSE_END.finditer(sentence, MAX_PHRASE // 4, MAX_PHRASE)]
    return sentence[: ends[-1]] if ends else sentence[:MAX_PHRASE].rsplit(" ", 1)[0] + "…"


def label(note: str) -> str:
    """The few words in which an agent said what a step was for, if it did."""
    last = note.strip().rpartition("\n")[2][-200:].strip()
    planned = _PLAN.search(last)
    said = planned[1] if planned else last.rstrip(".:")
    if not _LABEL.fullmatch(said) or is_order(said) or re.search(r"\b(?:it|this|again)$", said):
        return ""
    return capitalised(without_values(said))


def description(text: object) -> str:
    """What an agent wrote in a call's own field for it. That is a label, whatever its verb."""
    if not isinstance(text, str):
        return ""
    said = re.sub(r" \(.*\)$| again$", "", text[:200].strip().rstrip("."))
    if not _DESCRIPTION.fullmatch(said) or is_order(said):
        return ""
    return capitalised(re.sub(r"(?i)^re-?(?=run|check|test)", "", without_values(said)))


def is_order(text: str) -> bool:
    """Whether text that may have come from a tool's output tries to tell the reader what to do."""
    return bool(_AN_ORDER.search(text))


def typical(phrases: Sequence[str]) -> list[str]:
    """The distinct phrases, those that agree best with the rest first."""
    votes = Counter(term for phrase in phrases for term in topic(phrase))

    def agreement(phrase: str) -> float:
        own = topic(phrase)
        return sum(votes[term] for term in own) / (len(own) + 2)

    distinct = {phrase.casefold(): phrase for phrase in sorted(phrases) if phrase}
    return sorted(distinct.values(), key=lambda phrase: (-agreement(phrase), -len(phrase), phrase))


def common_part(phrases: Sequence[str]) -> str:
    """The most typical phrase, without the words that belong to one occasion."""
    ranked = typical([" ".join(filterfalse(_OF_THE_OCCASION.search, p.split())) for p in phrases])
    if len(ranked) < 2:
        return next(iter(ranked), "")
    if len(phrases) < FEW_VOICES:
        return min(ranked[:2], key=lambda phrase: (len(topic(phrase)) < 2, len(topic(phrase))))
    votes = Counter(term for phrase in phrases for term in topic(phrase))
    verb, *rest = ranked[0].split()
    kept: list[str] = []
    leading_up: list[str] = []
    for before, word in pairwise(["", *rest]):
        if word.lower() in STOP_WORDS or not topic(word):
            leading_up = [*leading_up, word] if not topic(before) else [word]
        elif any(votes[term] >= max(2, len(phrases) / 3) for term in topic(word)):
            kept, leading_up = [*kept, *leading_up, word], []
    return " ".join([verb, *kept]) if kept else ranked[0]


def generalised(usual: str, requests: Sequence[str]) -> str:
    """The usual request, with a slot where the requests name different things in the same place."""
    ours, others = usual.split(), [request.split() for request in requests]
    for i, word in enumerate(ours[1:], 1):
        held = sum(_mentions(request, word) for request in requests)
        if topic(word) and 2 * held <= len(requests):
            rivals = (rival for other in others for rival in _in_its_place(ours, i, other))
            if any(topic(rival) and not _mentions(usual, rival) for rival in rivals):
                ours[i] = "<name>"
    return " ".join(ours) if ours.count("<name>") <= min(2, len(ours) // 3) else usual


def _mentions(text: str, word: str) -> bool:
    """Also in a shortened form: "certs" for "certificate"."""
    return {term[:4] for term in topic(word)} <= {term[:4] for term in topic(text)}


def _in_its_place(ours: Sequence[str], index: int, theirs: Sequence[str]) -> list[str]:
    """Their words that stand between the same neighbours as ours at this index."""

    def around(words: Sequence[str], i: int) -> list[str]:
        return [word.lower() for word in (words[i - 1], *words[i + 1 : i + 2])]

    return [theirs[i] for i in range(1, len(theirs)) if around(theirs, i) == around(ours, index)]


def capitalised(text: str) -> str:
    first = text.partition(" ")[0]
    return (
        text[:1].upper() + text[1:]
        if re.fullmatch(r"[^\W\d_]+(?:-[a-z]+)?[,:]?", first) and first.islower()
        else text
    )


def lowered(text: str) -> str:
    return text[:1].lower() + text[1:] if text[1:2].islower() else text


def joined(labels: Sequence[str]) -> str:
    """Several labels as one, saying only once the words that they all open or close with."""
    parts = [lowered(each).split() for each in labels]
    if len(parts) > 1 and (opening := _shared(parts)) > 1:
        parts[1:] = [part[opening:] for part in parts[1:]]
    elif len(parts) > 1 and (closing := _shared([part[::-1] for part in parts])) > 1:
        parts[:-1] = [part[:-closing] for part in parts[:-1]]
    return capitalised(listed(" ".join(part) for part in parts))


def _shared(parts: Sequence[Sequence[str]]) -> int:
    columns = enumerate(zip(*parts, strict=False))
    return next((i for i, column in columns if len(set(column)) > 1), 0)


def listed(parts: Iterable[str]) -> str:
    """The parts as "a, b and c"."""
    *others, last = parts
    return f"{', '.join(others)} and {last}" if others else last
