"""Turns that steer a conversation and name no task. Cheap to import: hooks ask here first."""

from wellworn.text.patterns import lazy
from wellworn.text.words import STOP_WORDS, stem, words

_LONGEST = 200  # characters; nobody chats at greater length without naming something

_COURTESIES = """
    hi hello hey yo morning afternoon evening night bye goodbye cheers thanks thank thx ty tyvm pls
    plz sorry oops welcome appreciate lol haha wow ah oh eh uh um hm hmm hmmm ugh huh mate
    yes yeah yep yup y aye ok okay k kk sure alright fine right correct exactly indeed agreed agree
    absolutely definitely course no nope nah n not never nevermind nvm mind maybe perhaps
    good great nice cool awesome perfect excellent amazing brilliant lovely wonderful super sweet
    lgtm sgtm wrong bad better best well much lot job love like prefer happy
"""
_STEERING = """
    go ahead proceed continue carry keep resume next stop wait hold pause hang finish done skip
    try retry again redo undo back forget ignore leave let lets start over instead anyway
    look sound seem make sense work worked think thought guess know see got get understand mean
    meant say said tell told ask asked want need help explain elaborate clarify summarize
    summarise summary recap repeat fix change changed happen happened use take pick choose give
    follow recommend bother care careful concise whatever
    don doesn didn isn wasn aren won wouldn shouldn couldn cant dont didnt doesnt thats whats im
"""
_POINTING = """
    all both each either neither none any anything everything nothing something else other another
    same one two three four five first second third last latter former previous above earlier
    before after
    option choice way approach idea plan suggestion answer question message thing stuff step part
    now later today yet still already actually really quite too more less bit little only though
    simple simpler short shorter brief quick quickly detail sec moment minute time far up out off
"""
_FOREIGN = "merci danke gracias grazie oui ja si nein non 好 好的 谢谢 是的 继续 可以 はい 네"
_EMPTY = frozenset(map(stem, f"{_COURTESIES} {_STEERING} {_POINTING} {_FOREIGN}".split()))
_ACKNOWLEDGING = frozenset(map(stem, f"{_COURTESIES} {_FOREIGN} continue proceed go stop".split()))
_REFERRING = frozenset({"it", "that", "this", "those", "them", "same", "again", "too", "also"})
_HOW_IT_STANDS = lazy(
    r"\b(?:(?:any|an|quick) updates?|updates? (?:on|about)|(?:status|progress) (?:of|on|with)"
    r"|(?:any|the) (?:news|status|progress|word)|heard? (?:back|anything)|still waiting|checking in"
    r"|happen(?:ed|ing) (?:to|with)|(?:finished|done) yet|how far|resume|continue with)\b"
)
_AROUND_A_SUBJECT = "latest stand wonder left come along gone through ready complete getting going"
_NO_SUBJECT = _EMPTY.union(map(stem, _AROUND_A_SUBJECT.split()))
_MOST_IN_A_FOLLOW_UP = 2  # words of its own


def _stems(text: str) -> list[str]:
    return [
        stem(word)
        for word in words(text)
        if word not in STOP_WORDS and not (word.isascii() and len(word) <= 2 and word.isdigit())
        if len(word) > 1 or not word.isascii()
    ]


def is_small_talk(text: str) -> bool:
    """Whether the text has no word that could name a task: "thanks", "the second one"."""
    return len(text) <= _LONGEST and _EMPTY.issuperset(_stems(text))


def is_acknowledgement(text: str) -> bool:
    """The plainest small talk, which could not even be the goal of a procedure: "yes, go on"."""
    return len(text) <= _LONGEST and _ACKNOWLEDGING.issuperset(_stems(text))


def subject_of(text: str) -> set[str]:
    """The stems by which a short request names some work: "hi, any news on my *refund*?".

    A single word names it only where the request asks how it stands, or to go on with it.
    """
    if len(text) > _LONGEST:
        return set()
    rest, asks = _HOW_IT_STANDS.subn(" ", text.lower())
    named = {*_stems(rest)} - _NO_SUBJECT
    return named if asks or len(named) > 1 else set()


def is_follow_up(text: str) -> bool:
    """Whether it asks for something but leans on the turn before: "do the same for staging"."""
    if len(text) > _LONGEST or _REFERRING.isdisjoint(words(text)):
        return False
    stems = _stems(text)
    own = [each for each in stems if each not in _EMPTY]
    if not own:
        return bool(stems) and _ACKNOWLEDGING.isdisjoint(stems)
    return len(own) <= _MOST_IN_A_FOLLOW_UP
