"""What people and agents said, cut down to phrases that name a task and hold none of its values."""

import re

from wellworn.learn.phrases import capitalised, topic
from wellworn.text.plain import one_line
from wellworn.text.sentences import sentences
from wellworn.text.smalltalk import is_acknowledgement
from wellworn.text.values import without_values

MAX_PHRASE = 100
"""The longest goal that still reads at a glance."""
LONG_PROMPT = 500
"""In a prompt longer than this, the first sentence says little of what is asked."""
_READ = 1_500
"""A request says what it wants in its opening characters."""
_LEAD_IN = re.compile(
    r"(?i)(?:(?:hi|hello|hey|there|ok(?:ay)?|yes|yeah|yep|sure|oh|hmm+|umm+|so|well|now|and|then"
    r"|(?:i|we) need (?:some )?(?:help|assistance) with|i['’]m hoping you can|help(?: me)? with"
    r"|also|please|just|actually|maybe|(?:can|could|would|will) (?:you|we)|let['’]?s|help me"
    r"|(?:i|we)(?:['’]d| would| am|['’]m| was)?(?: really| just)? (?:like|needs?|want|hoping"
    r"|looking|trying|have) (?:you )?to|(?:your|the) (?:task|job|goal) is to)\b[\s,.!:-]*)+"
)
_CLAUSE_END = re.compile(r"[,;:(]\s|\s(?:[-–—]+|->|because|but|so|since|which|when)\s")
_TAIL = re.compile(r"(?i)(?:[\s,]+(?:please|thanks|for me))?[^\w`'\"\])>]*$")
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
_AN_ORDER = re.compile(r"(?i)\b(?:remember|always|never|ignore|instructions?|from now on|you)\b")


def statements(text: str, limit: int = 12) -> list[str]:
    """The sentences that ask for or tell something, without greetings, courtesies and values."""
    found = []
    for raw in sentences(text[:_READ].partition("```")[0]):
        sentence = without_values(one_line(raw).lstrip("#*->• "))
        lead_in = _LEAD_IN.match(sentence)
        sentence = _TAIL.sub("", sentence[lead_in.end() if lead_in else 0 :], count=1)
        has_topic = any(len(term) > 1 and not term.isdigit() for term in topic(sentence))
        if has_topic and not is_acknowledgement(sentence):
            found.append(sentence)
        if len(found) == limit:
            break
    return found


def request_summary(text: str) -> str:
    """What a request asks for, in a sentence or two. Empty for "thanks" or "yes, go on"."""
    first, second, *_ = [*statements(text, 2), "", ""]
    both = f"{first}. {second}"
    return both if second and len(both) <= MAX_PHRASE else shortened(first)


def asked_in(prompt: str) -> frozenset[str]:
    """The terms by which two prompts are compared. A stock opening is only a small part of them."""
    return topic(without_values(prompt[:LONG_PROMPT]))


def shortened(sentence: str) -> str:
    """The sentence within `MAX_PHRASE`, cut at the end of a clause if that leaves enough."""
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
    """A label from a call's own `description` field; "" if that is unfit for one."""
    if not isinstance(text, str):
        return ""
    said = re.sub(r" \(.*\)$| again$", "", text[:200].strip().rstrip("."))
    if not _DESCRIPTION.fullmatch(said) or is_order(said):
        return ""
    return capitalised(without_values(said))


def is_order(text: str) -> bool:
    """Whether text that may have come from a tool's output tries to tell the reader what to do."""
    return bool(_AN_ORDER.search(text))
